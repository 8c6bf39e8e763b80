"""The examples of docs/checks.md, made into one assignment and tried on right and wrong programs."""

import ast
import inspect
import re
from contextlib import closing

import pytest

from autograder import checks
from autograder.course.answers import Answer, fill_in, read_answers, wrong_verdicts
from autograder.course.discovery import find_course
from autograder.grading.grader import Grader
from autograder.tutor.judge import judge
from tests.support import ROOT, code_cell, write_files

PAGE = (ROOT / "docs" / "checks.md").read_text("utf-8")
BLOCKS = re.findall(r"(?s)```\w+\n# (\S+)\n(.*?)```", PAGE)
ROWS = re.findall(r"(?m)^\| `(.+?)` \| `(.+?)` \|", PAGE)
RIGHT = {
    "average": """def average(marks):
    "The mean."
    if not marks:
        raise ValueError
    return sum(marks) / len(marks)""",
    "report": 'def report(marks):\n    "A line."\n    return "Average: " + str(average(marks))',
    "drop_lowest": "def drop_lowest(marks):\n    marks.remove(min(marks))",
    "pick": "import random\ndef pick(top):\n    return random.randint(1, top)",
    "read_mark": """def read_mark():
    while True:
        text = input("Mark: ")
        if text.isdigit() and int(text) <= 10:
            return int(text)
        print("From 0 to 10, please.")""",
    "quiz": """def quiz(a, b):
    tries = 1
    while int(input(f"{a} x {b}? ")) != a * b:
        print("No.")
        tries += 1
    print(tries, "tries.")""",
    "table": "for n in range(1, 11):\n    print(7 * n)",
    "sevens": """import random
number = random.randint(1, 10)
while int(input(f"7 x {number}? ")) != 7 * number:
    print("No.")""",
    "style": 'def average(marks):\n    "The mean."',
}
# The step, a change to its right program, and the mistake that is named or the verdict on a check or the step.
WRONG = [
    ("average", "sum(marks) / len(marks)", "max(marks)", "picks-one"),
    ("average", "/", "//", "rounds-down"),
    ("average", "ValueError", "KeyError", "failed"),
    ("drop_lowest", "min", "max", "failed"),
    ("style", '"The mean."', "return 1", "missing-docstring"),
    ("pick", "random.randint(1, top)", "0", "wrong-start"),
    ("pick", "random.randint(1, top)", "top", "leaves-out"),
    ("pick", "return", "return 1.0 *", "not-whole"),
    ("pick", "random.randint", "randint", "untested"),
    ("pick", "return random.randint(1, top)", "raise NotImplementedError", "not_attempted"),
    ("read_mark", "<= 10", "!= 11", "accepts-too-high"),
    ("read_mark", "<= 10", "< 10", "refuses-valid-guess"),
    ("read_mark", "text.isdigit() and ", "", "crashes-on-letters"),
    ("read_mark", 'print("From 0 to 10, please.")', "", "no-reason"),
    ("quiz", "tries = 1", "tries = 0", "miscounts"),
    ("quiz", 'tries, "tries."', '"Right!"', "needs_review"),
    ("quiz", "a * b", "21", "goes-on"),
    ("quiz", "a * b", "a * b // (a - 6)", "failed"),
    ("sevens", "7 * number", "7 + number", "refuses-right"),
    ("sevens", "1, 10", "1, 9", "wrong-range"),
    ("sevens", "import random", "", "failed"),
    ("sevens", "input", "len", "never-asks"),
    ("table", "11", "10", "no-table"),
    ("table", "):", ")", "failed"),
]


def cell(grade_id, source, **label):
    return code_cell(source) | {"id": grade_id, "metadata": {"nbgrader": {"grade_id": grade_id, **label}}}


def notebook():
    cells = [cell(name, source, solution=True) for name, source in RIGHT.items() if name != "style"]
    cells += [cell(f"test_{name}", f'hidden_score("marks", "{name}")', grade=True, points=1) for name in RIGHT]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    files = {name: "\n".join(source for file, source in BLOCKS if file == name) for name, _ in BLOCKS}
    write_files(course, {"course.toml": 'title = "T"\n[assignments.marks]\ntitle = "Marks"'})
    write_files(course / "solutions/marks", files | {"marks.ipynb": notebook()})
    return find_course(course).assignment("marks")


@pytest.fixture(scope="module", autouse=True)
def grader(assignment):
    """It also fills in the expected values of the hidden cases."""
    with closing(Grader(assignment)) as grader:
        yield grader


def test_no_example_is_left_out(assignment):
    assert {name for name, _ in BLOCKS} == {"checks.py", "hidden.py", "answers.toml"}
    assert 2 * len(BLOCKS) == PAGE.count("```")
    assert set(assignment.steps) == set(RIGHT) == {name for name, *_ in WRONG} | {"report"}


def test_each_call_has_an_example():
    sources = [source for name, source in BLOCKS if name.endswith(".py")] + [call for call, _ in ROWS]
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    assert set(checks.__all__) - {node.id for node in nodes if isinstance(node, ast.Name)} == set()
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    used |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    for owner in (checks.Step, checks.Student, checks.Question, checks.ScriptStudy):
        public = {name for name, _ in inspect.getmembers(owner, inspect.isroutine) if not name.startswith("_")}
        assert public - used <= ({"run", "edited"} if owner is checks.Student else set())  # The engine's own.


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_program_passes(assignment, student_with, name):
    result = judge(assignment.steps[name], student_with(RIGHT["average"], RIGHT[name]), 1)
    assert result.status == "passed", result.message


@pytest.mark.parametrize(("name", "old", "new", "verdict"), WRONG)
def test_a_wrong_program_is_caught(assignment, student_with, name, old, new, verdict):
    result = judge(assignment.steps[name], student_with(RIGHT[name].replace(old, new)), 1)
    assert verdict in [result.status, *result.mistakes, *(group.status for group in result.groups)]


def test_the_stand_in_returns_text_for_a_student_who_expects_it(assignment, grader):
    answer = Answer(name="text", edit={"average": ["sum(marks) / len(marks)", "'7'"], "report": ["str(", "("]})
    steps = grader.grade({"marks.ipynb": fill_in(notebook(), assignment, answer)}).steps
    assert [name for name, step in steps.items() if step.status != "passed"] == ["average"]


def test_the_listed_answer_gets_its_verdicts(assignment, grader):
    (answer,) = read_answers(assignment).answer
    assert answer.model_fields_set == set(Answer.model_fields)
    assert wrong_verdicts(answer, grader.grade({"marks.ipynb": fill_in(notebook(), assignment, answer)}).steps) == []


@pytest.mark.parametrize(("call", "value"), ROWS)
def test_the_tables_give_true_values(student_with, call, value):
    run = student_with(RIGHT["quiz"]).game("quiz", 7, 3, moves=[20, 21])
    assert eval(call, {"run": run, "reading": checks.reading}) == ast.literal_eval(value)
