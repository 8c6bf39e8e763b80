"""Which of a notebook's scripts is graded."""

import pytest

from autograder.checks import Failure, ScriptStudy, Step, Student, scripts
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.tutor import crashes
from autograder.tutor.judge import judge

RIGHT, WRONG, PRACTICE = "print('Hello', input())", "input()\nprint('Hello')", "name = input()"


class Greeting(ScriptStudy):
    absent = "No cell asks for a name yet."

    def is_one_program(self):
        return not self.script.lead

    def is_on_topic(self):
        return "Hello" in self.script.source

    def require_start(self):
        if (run := self.script.play([[]])[0]).crashed:
            raise self.student.crash(run)


greet = Step("greet", function=False)


@Greeting.check(greet)
def uses_the_name(greeting):
    """Greets by name."""
    if "Ada" not in greeting.script.play([["Ada"]])[0].printed:
        raise Failure("Print the name.", "no-name")


@pytest.mark.parametrize(
    ("cells", "graded", "mistakes"),
    [
        ([RIGHT, WRONG], 1, []),
        ([WRONG, WRONG], 2, ["no-name"]),
        ([WRONG, PRACTICE], 1, ["no-name"]),
        (["1 / 0\n" + RIGHT, "nothing\n" + RIGHT], 2, ["undefined-name"]),
        ([PRACTICE, "print('Hello', input()"], 1, ["syntax-error"]),
    ],
)
def test_the_best_script_is_graded(student_with, cells, graded, mistakes):
    student = student_with(*cells)
    result = judge(greet, student, 1)
    assert (result.mistakes, result.groups[0].title) == (mistakes, "Greets by name")
    assert Greeting.best(student) is Greeting.best(student)
    assert student.notes == [f"Graded cell {graded}."]


def test_a_notebook_that_asks_for_nothing_is_not_attempted(student_with):
    result = judge(greet, student_with("print('Hello')"), 1)
    assert (result.status, result.message) == ("not_attempted", Greeting.absent)


def test_each_subclass_has_its_own_checks(student_with):
    class Other(ScriptStudy):
        pass

    student = student_with(RIGHT, WRONG)
    Other.best(student)
    assert student.notes == ["Graded cell 2."]


def test_in_a_kernel_a_cell_is_named_by_its_label_or_a_line():
    label = {"solution": True, "grade_id": "greet"}
    cells = [Cell(RIGHT, id="a", label=label, number=4), Cell("import math\npi = 3", id="b", number=9)]
    student = Student(Code(cells, is_history=True), lambda requests, edit: [], crashes)
    next(scripts(student)).report()
    (note,) = student.notes
    assert note.startswith("Played cell [") and note.endswith("with `pi = 3`.")


def test_cells_are_joined_only_where_one_uses_the_other(student_with):
    assert not any(script.lead for script in scripts(student_with(PRACTICE, "name = input()\nprint(name)")))
    assert any(script.lead for script in scripts(student_with(PRACTICE, "print(name, input())")))
