"""The widgets from the kernel's side, in released notebooks and without this package."""

import pytest

from autograder.release.packed_cell import unpacked
from tests.kernels import kernel, run_all
from tests.support import labelled, released, solution_cells

# Makes moves as the browser does, and gives the board that it would be sent.
HELPERS = """
import gc, itertools, json
numbers = itertools.count(1)

def move(board, verb, **fields):
    (page,) = [each for each in gc.get_objects() if type(each).__name__ == "Page"]
    moves = [{"number": next(numbers), "board": board, "verb": verb, "fields": fields}]
    page.outbox.value = json.dumps({"player": "test", "moves": moves})
    return page.mail.value
"""


@pytest.mark.parametrize("versions", ["newest", "colab"])
def test_the_play_notebook_runs_on_its_own(versions, tmp_path):
    with kernel(versions, tmp_path) as run:
        (output,) = run_all(run, released("play"))
        assert output.startswith("VBox")
        run(HELPERS)
        assert run("import ipywidgets; print(ipywidgets.__version__[0])") == {"colab": "7\n", "newest": "8\n"}[versions]
        # Callbacks print nothing: all that they have to say is in a widget.
        assert (
            run("move('app', 'coach', value='on'); said = move('guess', 'submit', text=app.board.round.secret)") == ""
        )
        said = run("print(said)")
        assert "You win in 1 guess." in said and "Won 1" in said and "log scale" in said and "with the coach" in said
        said = run("move('app', 'preset', value='classic'); print(move('app', 'rules', length='9', limit=''))")
        assert "The coach is off: 3,628,800 codes" in said and "too many for me" in said
        run("move('app', 'preset', value='own')")
        assert "3 symbols can&#x27;t fill 9" in run("print(move('app', 'rules', symbols='<b>', length='9', limit='0'))")
        said = run("print(move('app', 'rules', symbols='<b>\"', length='2', limit='0'))")
        assert "&lt;, B, &gt;, &quot;" in said and "<B>" not in said


@pytest.mark.parametrize("versions", ["newest", "colab"])
def test_the_own_game_uses_the_students_response_and_says_what_is_wrong(versions, tmp_path):
    bodies = {
        "return 1 / 0": "stopped with ZeroDivisionError",
        "return 'XBCB'": "can&#x27;t be the feedback",
        "print('BBCX')": "gave None",
        "return input()": "asks for input",
        "while True: pass": "does not finish",
    }
    guess = "print(move('guess', 'submit', text='6543'))"
    with kernel(versions, tmp_path) as run:
        for cell in ("setup", "board"):
            run(labelled(released(), cell)["source"])
        run(HELPERS + "_course_board.round.secret = '1326'")
        assert "Your response function has not been run yet" in run("print(_course_board.html())")
        for body, message in bodies.items():
            run(f"def response(first, second):\n    {body}")
            said = run(guess)
            assert message in said and "step 5" in said and "6 guesses left" in said
        run("\n".join(solution_cells()[:5]))
        assert "6543 has 0 bulls and 2 cows" in run(guess)


def test_lessons_never_pair_clear_output_with_input_and_tell_how_to_recover():
    for id in ("warmer_colder", "bulls_cows", "classic"):
        text = "".join(unpacked("".join(cell["source"])) for cell in released(id)["cells"])
        assert "clear_output" not in text and "the box to type in disappears" in text
