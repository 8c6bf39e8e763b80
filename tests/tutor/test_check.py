"""check() tells the whole truth, and changes nothing."""

from autograder.checks import Step
from autograder.tutor.lesson import Lesson

RIGHT = "def total(items):\n    return sum(items)"


def test_the_students_lists_are_left_alone(notebook):
    book = notebook().run("seen = {'all': []}\ndef total(items):\n    seen['all'].append(1)\n    return 0")
    book.check("total")
    assert book.user_ns["seen"] == {"all": []}


def test_a_starter_line_that_is_never_reached_is_still_mentioned(notebook):
    said = notebook().run(RIGHT + "\n    raise NotImplementedError()").check("total")
    assert said.startswith("✓")
    assert "is still at cell [1], line 3" in said


def test_a_trial_that_rebinds_the_name_is_mentioned(notebook):
    said = notebook().run(RIGHT).run("total = total([1, 2])").check()
    assert "1 of 1" in said
    assert "`total` has been given the value `3` at `total = total([1, 2])`" in said


def test_a_name_with_the_word_starter_in_it_is_mentioned_beside_a_starter_line(notebook):
    step = Step("starter")
    step.example(returns=1)
    book = notebook(step).run("def starter():\n    n = 1\n    raise NotImplementedError()").run("starter = 3")
    said = book.check("starter")
    assert "`starter` has been given the value `3`" in said
    assert said.count("The starter line") == 1


def test_a_function_that_is_in_no_cell_any_more_does_not_pass(notebook):
    said = notebook().run(RIGHT, id="a").run("# gone", id="a").check("total")
    assert "not attempted" in said


def test_the_bonus_is_labelled_and_the_written_work_is_named(notebook):
    plain, extra = Step("total"), Step("extra", bonus=True)
    plain.example([1], returns=1)
    extra.example(returns=1)
    said = notebook(plain, extra, lesson=Lesson(by_hand=["Reflection"], has_team=True)).run(RIGHT).check()
    assert "1 of 1 steps passed" in said
    assert "extra (bonus)" in said
    assert "Reflection: marked by hand" in said
    assert "your team's names" in said


def test_the_stop_button_is_no_failure_even_past_a_bare_except(notebook):
    stop = "signal.raise_signal(signal.SIGINT)"
    book = notebook().run(f"import signal\ndef total(items):\n    try:\n        {stop}\n    except:\n        return 0")
    said = book.check("total")
    assert said == "You stopped the check, so nothing was judged."


def test_a_draw_that_the_student_has_fixed_is_real_in_a_check_and_theirs_afterwards(notebook, monkeypatch):
    monkeypatch.setattr("random.choice", lambda items: "fixed")
    book = notebook().run("import random\ndef pick():\n    return random.choice(['real'])")
    said = book.trace("pick")
    assert "It returns `'real'`" in said
    assert book.user_ns["pick"]() == "fixed"


def test_a_step_whose_helper_fails_is_not_called_wrong(notebook):
    total, double = Step("total"), Step("double", uses=["total"])
    total.example([1], returns=1)
    double.example([1], returns=2)
    book = notebook(total, double).run("def total(x):\n    return 0\ndef double(x):\n    return 2 * total(x)")
    said = book.check()
    assert "○ double: waits for an earlier step" in said


def test_a_default_list_that_remembers_is_named(notebook):
    said = notebook().run("def total(items, seen=[]):\n    seen.extend(items)\n    return sum(seen)").check("total")
    assert "The default of `seen` is made only once" in said


def test_the_word_step_lists_the_steps(notebook):
    said = notebook(Step("style"), Step("secret")).check("step")
    assert said.endswith('`"style"`, `"secret"`.')


def test_a_hint_is_held_back_once_from_a_step_that_has_just_passed(notebook):
    book = notebook().run(RIGHT)
    book.check("total")
    first, second = book.hint("total"), book.hint("total")
    assert "need no hint" in first
    assert "need no hint" not in second


def test_a_table_that_a_loop_has_filled_stays_filled(notebook):
    source = "SIGNS = []\nfor n in range(2):\n    SIGNS.append(n)\ndef total(items):\n    return sum(items) * SIGNS[1]"
    said = notebook().run(source).check("total")
    assert said.startswith("✓")


WRONG = "def total(items):\n    return len(items)"
WITH_ANSWER_CELL = Lesson(answers={"a": "total"})


def test_an_old_draft_below_a_right_answer_passes_as_in_grading_and_is_named(notebook):
    said = notebook(lesson=WITH_ANSWER_CELL).run(RIGHT, id="a").run(WRONG, id="trial").check("total")
    assert said.startswith("✓")
    assert "Cell [2] replaces it" in said


def test_a_right_copy_does_not_hide_a_broken_answer_cell(notebook):
    said = notebook(lesson=WITH_ANSWER_CELL).run(WRONG, id="a").run(RIGHT, id="trial").check("total")
    assert "not the one in your answer cell [1]" in said


def test_a_second_return_is_named(notebook):
    step = Step("ends")
    step.example([1, 2, 3], returns=(1, 3))
    said = notebook(step).run("def ends(items):\n    return items[0]\n    return items[-1]").check("ends")
    assert "`return items[-1]` never runs" in said


def test_no_guess_is_run_that_could_touch_the_students_files(notebook, tmp_path):
    (kept := tmp_path / "scores.txt").touch()
    book = notebook().run(f"import os\ndef wipe():\n    os.remove({str(kept)!r})")
    book.run("def total(items):\n    cleanup = wipe\n    return 0").check("total")
    assert kept.exists()
