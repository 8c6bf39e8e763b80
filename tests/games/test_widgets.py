"""The widgets from the kernel's side, in released notebooks and without this package."""

import pytest

from autograder.release.packing import unpacked
from tests.kernels import kernel, run_all
from tests.support import labelled, released, solution_cells

HELPERS = """
def walk(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from walk(child)

def press(root, *labels):
    for label in labels:
        next(w for w in walk(root) if getattr(w, "description", "") == label and hasattr(w, "click")).click()

def shown(root):
    return " ".join(w.value for w in walk(root) if type(w).__name__ == "HTML" and "<style>" not in w.value)
"""


@pytest.mark.parametrize("versions", ["newest", "colab"])
def test_the_play_notebook_runs_on_its_own(versions, tmp_path):
    with kernel(versions, tmp_path) as run:
        (output,) = run_all(run, released("play"))
        assert output.startswith("VBox")
        run(HELPERS)
        assert run("import ipywidgets; print(ipywidgets.__version__[0])") == {"colab": "7\n", "newest": "8\n"}[versions]
        # Callbacks print nothing: all that they have to say is in a widget.
        assert run("app.coach.switch.value = True; press(app.widget, *app.board.round.secret, 'Guess')") == ""
        said = run("print(shown(app.widget))")
        assert "You win in 1 guess." in said and "Won 1" in said and "log scale" in said
        run("app.settings.preset.value = 'classic'; app.settings._length.value = 9")
        run("press(app.widget, 'Use these rules', 'Computer guesses')")
        said = run("print(shown(app.widget))")
        assert "The coach is off: 3,628,800 codes" in said and "too many for me" in said
        run("app.settings.preset.value = ''; app.settings._symbols.value = '<b>'; press(app.widget, 'Use these rules')")
        assert "3 symbols can&#x27;t fill 9 places" in run("print(shown(app.widget))")


@pytest.mark.parametrize("versions", ["newest", "colab"])
def test_the_own_game_uses_the_students_response_and_says_what_is_wrong(versions, tmp_path):
    bodies = {
        "return 1 / 0": "stopped with ZeroDivisionError",
        "return 'XBCB'": "can&#x27;t be the feedback",
        "print('BBCX')": "gave None",
        "return input()": "asks for input",
        "while True: pass": "does not finish",
    }
    guess = (
        "_course_board.keypad.text.value = '6543'; press(_course_board.widget, "
        "'Guess'); print(shown(_course_board.widget))"
    )
    with kernel(versions, tmp_path) as run:
        for cell in ("setup", "board"):
            run(labelled(released(), cell)["source"])
        run(HELPERS + "_course_board.round.secret = '1326'")
        assert "Your response function is missing" in run("print(shown(_course_board.widget))")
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
