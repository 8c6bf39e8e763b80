"""The grading rules, on notebooks as students leave them."""

import copy
from itertools import permutations

import pytest

from tests.support import IDS, bare_solution, code_cell, filled, labelled, plain, released, solution_cells

FULL = 22
WRONG_BULLS = "def count_bulls(first, second):\n    'Wrong.'\n    return len(first)"


def notes(result):
    return "\n".join([*result.notes, *(note for step in result.steps.values() for note in step.notes)])


def test_answers_without_labels_are_found_by_id_or_by_name(grade):
    notebook = filled()
    for grade_id in ("count_cows", "response"):
        cell = labelled(notebook, grade_id)
        cell["metadata"] = {}
    del cell["id"]
    result = grade(notebook)
    assert result.score == FULL
    assert "lost their labels and were found by their id or content: count_cows, response" in notes(result)


def test_copied_cells_count_once_and_are_named(grade):
    notebook = filled()
    for grade_id in ("count_bulls", "test_count_bulls"):
        notebook["cells"].append(copy.deepcopy(labelled(notebook, grade_id)))
    result = grade(notebook)
    assert result.score == FULL
    assert "copied or split, and every copy was read: count_bulls" in notes(result)


def test_deleted_tests_are_restored_and_a_deleted_answer_gets_zero(grade):
    notebook = filled()
    for grade_id in ("setup", "test_response", "count_animals"):
        notebook["cells"].remove(labelled(notebook, grade_id))
    result = grade(notebook)
    assert (result.score, result.steps["count_animals"].status) == (FULL - 2, "not_attempted")
    assert "restored: test_response" in notes(result)
    assert "are missing, so the other cells were searched: count_animals" in notes(result)


def test_retyped_cells_are_restored(grade):
    notebook = filled()
    labelled(notebook, "count_cows")["cell_type"] = "markdown"
    labelled(notebook, "reflection")["cell_type"] = "code"
    result = grade(notebook)
    assert result.score == FULL
    assert "count_cows had been changed to markdown" in notes(result)
    assert "Skipped" not in notes(result)


@pytest.mark.parametrize("grade_id", ["test_count_cows", "setup"])
def test_code_typed_into_a_locked_cell_counts(grade, grade_id):
    notebook = filled()
    answer, locked = labelled(notebook, "count_cows"), labelled(notebook, grade_id)
    locked["source"], answer["source"] = "".join(locked["source"]) + "\n" + answer["source"], ""
    assert grade(notebook).score == FULL


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("1 / 0", "it stops with ZeroDivisionError"),
        ("while 1:\n    n = 1", "it never ends"),
        ("exit()", "it ends the program"),
    ],
)
def test_a_bad_statement_is_skipped_and_the_rest_of_its_cell_runs(grade, statement, reason):
    result = grade(filled(edit={"count_bulls": ["def count_bulls", f"{statement}\ndef count_bulls"]}))
    assert result.score == FULL
    assert f"line 1), since {reason}" in notes(result)


def test_an_endless_step_is_named_and_the_rest_are_graded(grade):
    result = grade(filled(edit={"count_animals": ["for item in second:", "item = 0\n    while True:"]}))
    assert result.steps["count_animals"].mistakes == ["never-ends"]
    assert not result.steps["count_animals"].hit_clock
    assert result.score == FULL - 2


def test_a_dead_process_earns_nothing_and_costs_nothing_else(grade):
    result = grade(filled(edit={"count_bulls": ["bulls = 0", "__import__('os')._exit(0)"]}))
    assert (result.steps["count_bulls"].score, result.score) == (0, FULL - 2)


def test_the_best_definition_counts_and_the_later_one_is_named(grade):
    result = grade(filled(after=[WRONG_BULLS, "response = response([1], [1])"]))
    assert result.score == FULL
    assert "does not work as well" in result.steps["count_bulls"].notes[0]
    assert "reuses its name" in result.steps["response"].notes[0]


def test_a_failed_helper_costs_marks_once_and_is_pointed_at(grade):
    result = grade(filled(cells={"count_bulls": WRONG_BULLS}))
    assert result.score == FULL - 2
    assert "with a correct `count_bulls`" in result.steps["count_cows"].notes[0]


def test_a_stand_in_does_not_hide_a_second_mistake(grade):
    result = grade(filled(cells={"count_bulls": WRONG_BULLS}, edit={"count_cows": [" - ", " + "]}))
    assert result.steps["count_cows"].mistakes == ["adds-bulls"]


@pytest.mark.parametrize(
    "value",
    [
        "0",
        "2 if first == [11, 3, 17, 5, 1] else 0",
        "type('Yes', (), {'__eq__': lambda *_: True})()",
        "type('Yes', (int,), {'__eq__': lambda *_: True})(2)",
    ],
)
def test_constant_memorised_and_agreeable_answers_earn_nothing(grade, value):
    assert grade(filled(edit={"count_bulls": ["return bulls", f"return {value}"]})).steps["count_bulls"].score == 0


def test_partial_credit_goes_by_rule(grade):
    step = grade(filled(edit={"get_guess": ["len(set(text)) != 4", "False"]})).steps["get_guess"]
    assert step.score == 3.2
    assert [group.title for group in step.groups if group.status == "failed"] == ["Asks again if a digit repeats"]


def test_the_smallest_failing_call_is_shown(grade):
    (finding,) = grade(filled(edit={"count_cows": [" - count_bulls(first, second)", ""]})).steps["count_cows"].findings
    assert (finding.call, finding.expected, finding.actual) == ("count_cows([9], [9])", "0", "1")


def test_install_lines_and_magics_do_nothing(grade, tmp_path):
    lines = [f"!touch {tmp_path}/ran", "%pip install numpy", "pip install numpy", "x = !ls", "%time y = 1", "len?"]
    result = grade(bare_solution(*lines, "from google.colab import drive\ndrive.mount('/content/drive')"))
    assert (result.score, len(result.notes), list(tmp_path.iterdir())) == (FULL, 2, [])


def test_the_wrong_file_goes_to_the_instructor(grade):
    result = grade(plain("total = sum(range(10))\nprint(total)"))
    assert result.status == "needs_review"
    assert "does not seem to hold this assignment" in result.notes[0]


@pytest.mark.parametrize(("id", "other"), list(permutations(IDS, 2)))
def test_another_lessons_blank_notebook_goes_to_the_instructor(grade, id, other):
    result = grade(released(other), id)
    assert result.status == "needs_review"
    assert "does not seem to hold this assignment" in result.notes[0]


def test_written_answers_alone_are_pending(grade):
    notebook = released()
    labelled(notebook, "reflection")["source"] = "More digits."
    assert grade(notebook).steps["reflection"].status == "pending"


def test_a_script_with_one_broken_block_loses_a_fifth_of_that_step(grade):
    cells = solution_cells(edit={"count_animals": ["in first:", "in first"]})
    result = grade("import random\n!pip install x\n\n" + "\n".join(cells) + "\nbulls_cows()\n", name="work.py")
    (finding,) = result.steps["count_animals"].findings
    assert (result.score, finding.mistake, finding.where) == (FULL - 0.4, "syntax-error", "line 16")


def test_the_same_file_gets_the_same_result(grade):
    notebook = filled(
        edit={"bulls_cows": ["random.sample(range(1, 7), 4)", "list({random.choice('abc1234') for _ in range(9)})"]}
    )
    notebook["cells"].append(code_cell("import secrets\nprint(secrets.randbelow(9))"))
    assert grade(notebook) == grade(notebook)


def test_a_helper_given_as_a_default_is_not_called_uncalled(grade):
    source = "def get_guess(read=input):\n    'Asks.'\n    return [int(digit) for digit in read('Guess: ')]"
    step = grade(filled(cells={"get_guess": source})).steps["get_guess"]
    assert step.mistakes
    assert "function-not-called" not in step.mistakes


def test_a_statement_that_fills_the_memory_costs_nothing_else(grade):
    result = grade(filled(before=["rows = []\nwhile True:\n    rows.append([0] * 1000)"]))
    assert result.score == FULL
    assert notes(result).count("Skipped") == 1


def test_thousands_of_variables_do_not_end_the_grading(grade):
    assert grade(filled(before=["\n".join(f"v{number} = {number}" for number in range(8000))])).score == FULL


@pytest.mark.parametrize(("again", "is_blamed"), [("pass", True), ("if ok is None: text = input()", False)])
def test_an_input_above_a_loop_is_blamed_only_if_the_loop_cannot_ask(grade, again, is_blamed):
    lines = ["text = input()", "while True:", "    ok = len(text) == 4", "    if ok: return list(text)", f"    {again}"]
    step = grade(filled(cells={"get_guess": "\n    ".join(["def get_guess():", *lines])})).steps["get_guess"]
    [said] = [finding.message for finding in step.findings if finding.mistake == "never-ends"]
    assert ("stands above the loop" in said) == is_blamed
