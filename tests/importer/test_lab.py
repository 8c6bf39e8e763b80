"""An imported lab with given code, variables, a program and a written answer, as students change it."""

import json
import re
from contextlib import closing
from types import SimpleNamespace

import pytest

from autograder.course.answers import Answer, fill_in
from autograder.gradebook.answers import GradedNotebooks, written_answer
from autograder.gradebook.case_rulings import _about_case
from autograder.grading.grader import Grader
from autograder.notebooks.alignment import align
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import read_document
from autograder.notebooks.regions import is_signature
from tests.importer.notebooks import imported
from tests.support import plain

pytestmark = pytest.mark.slow
LAB = """
-- text
# The bike shop

Name:
-- code
# Provided
rides, RATE = [12.5, 3.0, 20.0], 0.25
-- text
## Q1 (2 points)
Write `cost(minutes)`, at `RATE` a minute. `cost(8)` gives `2.0`.
-- code
def cost(minutes):
    return minutes * RATE
-- text
## Q2 (5 points)
Set `average` to the mean of `rides`, and `longest` to the largest.
-- code
average = sum(rides) / len(rides)
longest = max(rides)
-- text
## Q3 (4 points)
Ask for an age. Print `child` under 16, `senior` from 65, and `adult` otherwise.
-- code
age = int(input('Age? '))
if age < 16:
    print('child')
elif age >= 65:
    print('senior')
else:
    print('adult')
-- text
## Q4 (3 points)
Why is a mean no ride's length?
-- text
It lies between them.
"""


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with closing(Grader(imported(tmp_path_factory.mktemp("lab"), LAB)[1])) as grader:
        yield grader


def handed_in(grader, **answers):
    """Returns the model answers as a student's notebook, with these in their place."""
    return json.loads(
        fill_in(grader.assignment.notebooks[0].document, grader.assignment, Answer(name="a", cells=answers))
    )


def graded(grader, notebook):
    return grader.grade({"a.ipynb": json.dumps(notebook).encode()})


ASK = "age = int(input())\n"
TWO_VERDICTS = "if age < 16:\n    print('child')\nelif age >= 65:\n    print('senior')\n"


@pytest.mark.parametrize(
    ("source", "is_right"),
    [
        (f"print('Child, adult or senior?')\n{ASK}{TWO_VERDICTS}else:\n    print('adult')", True),
        (f"{ASK}{TWO_VERDICTS}print('adult')", False),
        (f"print('Adult tickets')\n{ASK}{TWO_VERDICTS}", False),
    ],
)
def test_a_line_that_is_always_printed_is_free_unless_it_is_a_verdict(grader, source, is_right):
    step = graded(grader, handed_in(grader, q3=source)).steps["q3"]
    assert (step.status == "passed") == is_right, step.message


def test_a_program_that_prints_no_verdict_is_told_so(grader):
    step = graded(grader, handed_in(grader, q3=ASK + TWO_VERDICTS)).steps["q3"]
    assert "prints nothing here" in step.message


def with_given(notebook, source):
    """Changes the given cell, or with None deletes it."""
    place = next(n for n, cell in enumerate(notebook["cells"]) if "# Provided" in "".join(cell["source"]))
    notebook["cells"][place : place + 1] = [] if source is None else [notebook["cells"][place] | {"source": source}]
    return notebook


@pytest.mark.parametrize("given", ["rides = [12.5, 3.0]\nRATE = 0.5", "rides = [12.5,", "", None])
def test_given_code_that_differs_is_put_back(grader, given):
    result = graded(grader, with_given(handed_in(grader), given))
    assert result.score == 11
    assert "The given code that sets `RATE`, `rides` is missing here or differs" in " ".join(result.notes)


@pytest.mark.parametrize("given", ["rides = [12.5, 3.0]\nRATE = 0.5", ""])
def test_given_code_is_put_back_in_a_notebook_without_labels(grader, given):
    answers = "def cost(minutes):\n    return RATE * minutes", "average = sum(rides) / len(rides)\nlongest = max(rides)"
    result = graded(grader, plain(given, *answers))
    assert [result.steps[name].status for name in ("cost", "q2")] == ["passed", "passed"]


def test_a_students_copy_of_earlier_data_is_passed_over(grader):
    answers = "rides = list([12.5,\n 3.0])\nRATE = 0.5\ndef cost(minutes):\n    return RATE * minutes\n"
    result = grader.grade({"a.py": f"{answers}average = sum(rides) / len(rides)\nlongest = max(rides)".encode()})
    assert [result.steps[name].status for name in ("cost", "q2")] == ["passed", "passed"]


def test_what_a_student_added_to_given_code_still_runs(grader):
    notebook = handed_in(grader, q2="average = mean(rides)\nlongest = max(rides)")
    result = graded(grader, with_given(notebook, "from statistics import mean\nrides = [1]\nRATE = 0.25"))
    assert result.score == 11


def test_nothing_is_said_of_given_code_that_changes_no_mark(grader):
    notebook = handed_in(grader, cost="def cost(minutes):\n    return minutes")
    result = graded(grader, with_given(notebook, "rides = [12.5, 3.0, 20.0]\nRATE = 0.25\nprint(rides)"))
    assert result.score == 9
    assert "given code" not in " ".join(result.notes)


def test_a_variable_with_a_near_name_is_a_slip(grader):
    step = graded(grader, handed_in(grader, q2="Average = sum(rides) / 3\nlongest = max(rides)")).steps["q2"]
    assert step.score == 4
    assert step.message.startswith("Your code does not set `average`. Spell it exactly so. Yours is called `Average`.")


def test_a_near_name_with_a_wrong_value_earns_nothing(grader):
    step = graded(grader, handed_in(grader, q2="Average = sum(rides)\nlongest = max(rides)")).steps["q2"]
    assert step.score == 2.5


@pytest.mark.parametrize(
    ("written", "is_blank"),
    [("Name: Ana Li", True), ("Name: Ana\nStudent number: 7", True), ("Name: Ana\n\nIt lies between them.", False)],
)
def test_a_name_is_not_taken_for_a_misplaced_answer(grader, written, is_blank):
    notebook, source = handed_in(grader, q4="YOUR ANSWER HERE"), grader.assignment.notebooks[0]
    notebook["cells"][0]["source"] = f"# The bike shop\n\n{written}"
    aligned = align(read_document("a.ipynb", json.dumps(notebook).encode()), source.cells)
    question = next(cell for cell in source.cells if cell.is_manual)

    found = written_answer(question, source, GradedNotebooks(aligned))

    assert (found == ([], True)) == is_blank


def test_a_ruling_is_asked_with_each_students_own_outcome(grader):
    sources = {"ana": "print('child' if input() < 16 else 'adult')", "bo": f"{ASK}print('I think', 'senior')"}
    steps = {name: graded(grader, handed_in(grader, q3=source)).steps["q3"] for name, source in sources.items()}
    grades = [SimpleNamespace(student=name, steps={"q3": step}) for name, step in steps.items()]

    doubt = _about_case(grader.assignment, "q3", next(iter(steps["bo"].unconfirmed)), grades)

    assert re.search(r"Theirs: `TypeError: .*`, `I think senior`\.", doubt.text)


def test_an_added_cell_that_looks_like_a_name_line_may_be_an_answer():
    assert not is_signature(Cell("ID: it is the only column whose values are unique.", "markdown"))


def test_another_variable_of_the_question_is_no_near_name(tmp_path):
    code = "min_ride = min([3, 8])\nmax_ride = max([3, 8])"
    _, assignment = imported(tmp_path, f"-- text\n## Q1\nSet `min_ride` and `max_ride`.\n-- code\n{code}")
    with closing(Grader(assignment)) as grader:
        step = graded(grader, handed_in(grader, q1="min_ride = 3")).steps["q1"]
    assert step.message == "Your code does not set `max_ride`. Spell it exactly so."


def test_putting_given_code_back_keeps_an_answer_that_gives_its_name_a_new_value(tmp_path):
    given = "-- text\n# Lab\n-- code\n# Provided\nRATE = 0.25\nLIMIT = 10\n"
    cost = "-- text\n## Q1\nWrite `cost(n)`. Try `cost(8)`.\n-- code\ndef cost(n):\n    return n * RATE\n"
    _, assignment = imported(tmp_path, f"{given}{cost}-- text\n## Q2\nDouble `LIMIT`.\n-- code\nLIMIT = LIMIT * 2")
    with closing(Grader(assignment)) as grader:
        result = graded(grader, with_given(handed_in(grader, q2="LIMIT = 20"), "RATE = 0.5\nLIMIT = 10"))
    assert result.score == 2
