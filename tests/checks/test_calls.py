"""Calls that fail a check by themselves, and the evidence that a failure shows."""

import pytest

from autograder.checks import Failure, Run

INVERSE = "def inverse(n):\n    return 1 / n"
ECHO = "def echo():\n    while True:\n        print(int(input('Number: ')))"


def finding_of(function, *arguments, **keywords):
    with pytest.raises(Failure) as raised:
        function(*arguments, **keywords)
    return raised.value.finding


def test_values_come_back_plain(student_with):
    student = student_with(INVERSE, "def ask():\n    return input()")
    assert student.value("inverse", 2) == 0.5
    assert student.value("ask", inputs=[7]) == "7"
    assert student.values("inverse", ((n,) for n in (1, 4))) == [1, 0.25]


def test_a_crash_is_explained_with_its_call_and_its_line(student_with):
    student = student_with(INVERSE)
    for finding in (finding_of(student.value, "inverse", 0), finding_of(student.values, "inverse", [(1,), (0,)])):
        assert (finding.message, finding.call, finding.line) == (
            "This line divides by `n`, which is 0 here.",
            "inverse(0)",
            2,
        )


@pytest.mark.parametrize(("body", "mistake"), [("input()", "asks-for-input"), ("while True: pass", "never-ends")])
def test_a_call_that_does_not_return_has_no_value(student_with, body, mistake):
    assert finding_of(student_with(f"def f():\n    {body}").value, "f").mistake == mistake


def test_a_game_may_be_left_waiting_but_may_not_crash(student_with):
    student = student_with(ECHO)
    assert student.game("echo", moves=[1, 2]).ending == "waiting"
    assert finding_of(student.game, "echo", moves=[1, "two"]).error.startswith("ValueError")


def test_a_failure_shows_only_the_values_that_it_is_given():
    finding = Failure("No.", call="f(1)", expected="1", actual=None).finding
    assert (finding.call, finding.expected, finding.actual) == ("f(1)", "'1'", "None")
    finding = Failure("No.", actual="x" * 999).finding
    assert (finding.expected, len(finding.actual)) == ("", 200)


def test_turn_minus_one_marks_the_reply_to_the_last_answer():
    run = Run(screens=["Hello", "Cold", "Warm"], prompts=["?", "?"], typed=["1", "2"])
    assert [line.text for line in Failure("No.", run=run, turn=-1).finding.transcript if line.marked] == ["Warm"]
