"""Imported programs and classes: which cases are made up, and what counts of their output."""

from contextlib import closing

import pytest

from autograder.grading.grader import Grader
from tests.importer.notebooks import imported
from tests.importer.test_kinds import graded

pytestmark = pytest.mark.slow
SHEET = """
-- text
## Q1
Ask for prices until the user types 0. Then print their mean.
-- code
prices = []
while (price := float(input("Price? "))) != 0:
    prices.append(price)
print(f"Mean: {sum(prices) / max(len(prices), 1):.2f}")
-- text
## Q2
Write `countdown(n)`, which prints n down to 1, and then `Action!`. Try `countdown(3)`.
-- code
def countdown(n):
    for i in range(n, 0, -1):
        print(i)
    print("Action!")
-- text
## Q3
Ask for an age. Print `Child` under 13, `Senior` from 65, and `Adult` otherwise.
-- code
age = int(input("Age? "))
print("Child" if age < 13 else "Senior" if age >= 65 else "Adult")
-- text
## Q4
Ask for the number of seats and the size of a group, and say whether it fits.
-- code
seats, group = int(input("Seats? ")), int(input("Group? "))
print("The group fits" if group <= seats else "The group is too large")
-- text
## Q5
Write a class `Screen`. `book(n)` takes n seats if so many are free, and says whether it did. `free()` counts the rest.
-- code
class Screen:
    def __init__(self, seats):
        self.seats = seats
    def book(self, n):
        if n > self.seats:
            return False
        self.seats -= n
        return True
    def free(self):
        return self.seats
-- code
s = Screen(10)
s.book(4)
s.free()
"""
PRICES = "prices = []\nwhile (price := float(input())) != 0:\n    prices.append(price)\n"
MEAN = "print(sum(prices) / max(len(prices), 1))"


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    with closing(Grader(imported(tmp_path_factory.mktemp("sheet"), SHEET)[1])) as grader:
        yield lambda step, source: graded(grader, step, source).steps[step]


def test_a_number_may_be_printed_with_all_its_decimals(judged):
    step = judged("q1", PRICES + MEAN)
    assert step.status == "passed", step.message


def test_a_unit_with_a_power_is_no_number(judged):
    step = judged("q1", PRICES + MEAN.replace("1))", "1), 'per m²')"))
    assert step.status == "passed", step.message


def test_a_program_that_prints_only_in_its_loop_is_told_where_nothing_comes(judged):
    step = judged("q1", f"{PRICES}    {MEAN}")
    assert step.message.startswith("Your code prints nothing after the last line that is typed.")


FITS = "seats, group = int(input()), int(input())\nif group {} seats:\n    print({!r})\nelse:\n    print({!r})"


def test_other_words_for_a_verdict_get_no_checked_line(judged):
    step = judged("q4", FITS.format(">", "No room", "Come in"))
    assert "If they mean the same, your instructor can accept them" in step.message
    assert step.repair is None


def test_the_solutions_words_for_the_opposite_verdict_are_not_offered_as_other_wording(judged):
    step = judged("q4", FITS.format(">", "The group fits", "The group is too large"))
    assert "not the ones that belong here" in step.message
    assert not any(case.startswith("the words") for case in step.unconfirmed)


COUNT = "def countdown(n):\n    {}\n    for i in range(n):\n        print(n - i){}\n    {}"


@pytest.mark.parametrize(
    ("parts", "waits_on"),
    [
        (("", "", "print('...and action')"), []),
        (("print('Ready for action')", "", "print('Action!')"), []),
        (("", "", ""), ["printing 'Action!'"]),
        (("", "; print('Action!')", ""), ["printing 'Action!'"]),
        (("print('Action!')", "", ""), ["printing 'Action!'"]),
    ],
)
def test_a_line_that_the_task_quotes_has_to_be_in_its_place(judged, parts, waits_on):
    step = judged("countdown", COUNT.format(*parts))
    assert list(step.unconfirmed) == waits_on


AGES = "age = int(input())\nprint('Child' if age < {} else 'Senior' if age >= {} else 'Adult')"


@pytest.mark.parametrize(
    ("step", "source"),
    [
        *(("q3", AGES.format(*limits)) for limits in [(12, 65), (14, 65), (13, 64), (13, 66)]),
        ("q4", FITS.format("<", "The group fits", "The group is too large")),
    ],
)
def test_made_up_dialogues_find_a_wrong_boundary(judged, step, source):
    assert judged(step, source).status == "needs_review"


SCREEN = """class Screen:
    def __init__(self, seats):
        self.total = {left} = seats
    def book(self, n):
        if n > {limit}:
            return False
        {left} = {start} - n
        return True
    def free(self):
        return {left}"""


@pytest.mark.parametrize(
    ("left", "limit", "start", "status"),
    [
        ("self.left", "self.left", "self.left", "passed"),
        ("self.left", "self.left", "self.total", "needs_review"),
        ("self.left", "self.total", "self.left", "needs_review"),
        ("Screen.left", "Screen.left", "Screen.left", "needs_review"),
    ],
)
def test_made_up_cases_use_an_object_twice_and_beside_another(judged, left, limit, start, status):
    assert judged("Screen", SCREEN.format(left=left, limit=limit, start=start)).status == status


def test_a_misspelt_init_is_named(judged):
    step = judged("Screen", "class Screen:\n    def _init_(self, seats):\n        self.seats = seats")
    assert "two underscores on each side" in step.message


def test_a_limit_is_also_typed_twice(tmp_path):
    code = "dry = 0\nwhile (mm := input('Rain? ')) != 'stop':\n    if float(mm) == 0:\n        dry += 1\nprint(dry)"
    _, assignment = imported(tmp_path, f"-- text\n## Q1\nCount the dry days until `stop` is typed.\n-- code\n{code}")
    assert any(trial.typed.count("0") > 1 for trial in assignment.questions["q1"].trials)


def test_cases_that_end_alike_are_ruled_on_apart(judged):
    step = judged("Screen", SCREEN.format(left="self.left", limit="self.left", start="self.total"))
    assert "s = Screen(10); s.book(4); s.book(4); s.free()" in step.unconfirmed


TWO_RESULTS = """
-- text
## Q1
Write `report(n)`, which prints its double and its square. Try `report(5)`.
-- code
def report(n):
    print("Double:", 2 * n)
    print("Square:", n * n)
-- text
## Q2
Write `bed(rows, plants)`, which prints that many rows of stars. `bed(2, 3)` prints `***` twice.
-- code
def bed(rows, plants):
    for _ in range(rows):
        print("*" * plants)
"""


@pytest.mark.parametrize(
    ("step", "body", "waits_on"),
    [
        ("report", "(n):\n    print('Square:', n * n)\n    print('Double:', 2 * n)", ["the order 'square double'"]),
        ("report", "(n):\n    print('Double:', n * n)\n    print('Square:', 2 * n)", ["the order 'double square'"]),
        ("bed", "(rows, plants):\n    print(('* ' * plants + '\\n') * rows)", ["the spaces"]),
    ],
)
def test_other_layouts_wait_apart(tmp_path, step, body, waits_on):
    with closing(Grader(imported(tmp_path, TWO_RESULTS)[1])) as grader:
        result = graded(grader, step, f"def {step}{body}").steps[step]
    assert list(result.unconfirmed) == waits_on
