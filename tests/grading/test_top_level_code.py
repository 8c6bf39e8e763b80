"""Grading cells by playing them."""

from tests.kernels import kernel
from tests.support import filled, labelled, listed, plain, released, solution_cells

ID = "warmer_colder"
SECRET, INTRO, HISTORY, GAME = solution_cells(ID)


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
        assert run('check("secret")').startswith("✓") and run('check("first_hint")').startswith("✓")
        run(GAME.replace("<= 10", "< 10"))
        assert "Exactly 10 away" in run('check("first_hint")')
        run(GAME.replace("True:", "True"))
        assert "Python can't read" in run('check("win")')
