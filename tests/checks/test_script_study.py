"""Which of a notebook's scripts is graded."""

import pytest

from autograder.checks import Failure, ScriptStudy, Step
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
