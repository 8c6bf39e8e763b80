"""Grading cells by playing them."""

import pytest

from tests.kernels import kernel
from tests.support import code_cell, filled, labelled, listed, plain, released, solution_cells

ID = "warmer_colder"
SECRET, INTRO, HISTORY, GAME = solution_cells(ID)
TEACHING = [
    "import random\nroll = random.randint(1, 100)\nprint('The die has landed on the side with', roll, 'spots')",
    "degrees = 25\nif degrees > 30:\n    print('It is hot')\nelif degrees > 15:\n    print('It is warm outside')",
    "while True:\n    age = int(input('How old are you? '))\n    if age >= 0:\n        break\n    print('Nice try.')",
    "print(7 > 3)\nprint(7 < 3)\nprint(7 == 3)",
]
PRACTICE = "while True:\n    guess = int(input())\n    if 1 <= guess <= 100:\n        break\n    print('OUT OF BOUNDS')"


def with_cells(notebook, *sources):
    """The notebook with more cells, above the game."""
    at = notebook["cells"].index(labelled(notebook, "game"))
    notebook["cells"][at:at] = map(code_cell, sources)
    return notebook


def test_the_graded_cells_are_named(grade):
    result = grade(plain(SECRET, INTRO, HISTORY, "n = input('practice')", GAME, "x = input()"), ID)
    assert result.score == 10
    assert "Graded cell 5, after running cells 1, 2, 3." in result.notes


def test_empty_starter_loops_are_not_attempted(grade):
    result = grade(plain("", "while True:\n    \n    pass", "while True:\n    # later\n    pass"), ID)
    assert (result.status, {step.status for step in result.steps.values()}) == ("graded", {"not_attempted"})


def test_one_crash_is_reported_once(grade):
    result = grade(filled(ID, listed(ID, "the previous guess is read before there is one")), ID)
    assert [name for name, step in result.steps.items() if step.findings] == ["bounds"]
    assert "shown under `bounds`" in result.steps["win"].message


@pytest.mark.parametrize("notebook", [with_cells(released(ID), *TEACHING, PRACTICE), plain(*TEACHING)])
def test_teaching_cells_earn_nothing(grade, notebook):
    assert {step.status for step in grade(notebook, ID).steps.values()} == {"not_attempted"}


def test_teaching_cells_are_not_played_with_the_game(grade):
    result = grade(plain(SECRET, *TEACHING, HISTORY, PRACTICE, GAME), ID)
    assert [name for name, step in result.steps.items() if step.status != "passed"] == ["intro"]
    assert "Graded cell 8, after running cells 1, 5, 6." in result.notes


def test_trials_do_not_change_what_the_answer_cells_do(grade):
    assert grade(with_cells(filled(ID), "secret = 50", "guesses.append(7)", "random.seed(1)"), ID).score == 10


def test_the_answer_cell_is_judged_though_a_draft_does_better(grade):
    notebook = with_cells(filled(ID, edit={"game": ["abs(guess -", "abs(gess -"]}), GAME.replace("<= 10", "< 10"))
    assert grade(notebook, ID).steps["bounds"].mistakes == ["undefined-name"]


def test_a_broken_copy_does_not_cost_a_nearly_right_game(grade):
    assert grade(plain(SECRET, INTRO, HISTORY, GAME.replace("<= 10", "< 10"), GAME + "\nif"), ID).score == 9.33


def test_a_cell_that_is_played_in_part_is_named_so(grade):
    result = grade(plain(SECRET, INTRO, HISTORY, f"{PRACTICE}\n{GAME}"), ID)
    assert "Graded cell 4 (in part), after running cells 1, 2, 3." in result.notes


@pytest.mark.parametrize(
    ("step", "old", "with_evidence", "without", "advice"),
    [
        ("bounds", "guess < 1 or guess > 100", "guess < 1 and guess > 100", "guess > 100", "at once"),
        ("bounds", "guess > 100", "guess >= 100", "guess > 99", "true for the end itself"),
        ("bounds", "continue", "break", "exit()", "`break`"),
        ("first_hint", "distance <= 10", "distance < 10", "distance <= 9", "`< 10`"),
        ("win", "len(guesses))", "'{len(guesses)}')", "'many')", "`f`"),
    ],
)
def test_advice_is_given_only_with_evidence(grade, step, old, with_evidence, without, advice):
    results = [grade(filled(ID, edit={"game": [old, new]}), ID).steps[step] for new in (with_evidence, without)]
    assert [(result.status, advice in result.message) for result in results] == [("failed", True), ("failed", False)]


def test_unknown_wording_comes_with_its_transcript(grade):
    result = grade(filled(ID, listed(ID, "hotter")), ID)
    assert result.status == "needs_review"
    assert "Hotter!" in [line.text for line in result.steps["later_hints"].findings[0].transcript]


def test_a_script_is_played_too(grade):
    assert grade("\n".join([SECRET, INTRO, HISTORY, "int(input('practice'))", GAME]), ID, "game.py").score == 10


def test_another_assignment_goes_to_the_instructor(grade):
    assert grade(filled("bulls_cows"), ID).status == "needs_review"


def test_a_colab_download_with_leftover_lines_is_graded(grade):
    make, score, read, play = solution_cells("classic")
    commented = "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n"
    commented += "".join(f"# {line}\n" for line in score.splitlines())
    setup = "".join(labelled(released("classic"), "setup")["source"])
    parts = ['# -*- coding: utf-8 -*-\n"""classic.ipynb\n\n## Rules\ndef is a keyword\n"""', setup, "!pip install rich"]
    parts += [make, 'check("make_secret")', '"""Step 2: it\'s easy"""', commented, read, "!ls -l", play, "play()"]
    result = grade("\n\n".join(parts), "classic", "classic.py")
    assert result.score == 11
    assert [note for note in result.notes if "Skipped" in note and "asks for input" not in note] == []


def test_check_plays_the_game_that_was_run_last(tmp_path):
    with kernel("newest", tmp_path) as run:
        run(labelled(released(ID), "setup")["source"])
        assert "not attempted" in run('check("secret")')
        run(SECRET.replace("1, 100", "0, 100"))
        assert "runs from 0 to 100" in run('check("secret")')
        for source in (HISTORY, GAME, SECRET, "hint = 'WARM'"):
            run(source)
        assert run('check("secret")').startswith("✓")
        assert run('check("first_hint")').startswith("✓")
        run(GAME.replace("<= 10", "< 10"))
        assert "Exactly 10 away" in run('check("first_hint")')
        run(GAME.replace("True:", "True"))
        assert "Python can't read" in run('check("win")')
        run(GAME)
        assert run('check("win")').startswith("✓")
