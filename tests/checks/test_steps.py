"""An instructor's own checks, from checks.py to the result."""

from contextlib import closing

import pytest

from autograder.course.discovery import find_course
from autograder.course.scaffold import new_assignment
from autograder.errors import CourseError
from autograder.grading.grader import Grader
from tests.support import edit


@pytest.fixture
def solution_result(course):
    """Adds lines to a new assignment's checks.py, and gives the solution's result for its one step."""
    folder = new_assignment(find_course(course), "dice")

    def result(lines):
        with (folder / "checks.py").open("a", encoding="utf-8") as file:
            file.write(f"from autograder.checks import Failure\n{lines}")
        with closing(Grader(find_course(course).assignment("dice"))) as grader:
            return grader.grade({"dice.ipynb": (folder / "dice.ipynb").read_bytes()}).steps["add_up"]

    return result


def test_infinity_and_nan_can_be_expected(solution_result):
    lines = "".join(f"add_up.example([float('{x}'), 1], returns=float('{x}'))\n" for x in ("inf", "-inf", "nan"))
    assert solution_result(lines).status == "passed"


def test_two_checks_with_one_title_both_count(solution_result):
    check = "@add_up.check\ndef {}(student):\n    'Is tidy.'\n    {}\n".format
    result = solution_result(check("first", "raise Failure('No.')") + check("second", "pass"))
    assert [group.status for group in result.groups if group.title == "Is tidy"] == ["failed", "passed"]
    assert result.score == 1.5


def test_two_steps_with_one_name_are_refused(solution_result):
    with pytest.raises(CourseError, match="checks.py: two steps are called add_up"):
        solution_result("again = Step('add_up')")


def test_the_solution_never_runs_outside_its_scratch_folder(course, solution_result, tmp_path, monkeypatch):
    source = course / "solutions/dice/dice.ipynb"
    edit(source, '"def add_up(', """"open('left.txt', 'w').close()\\ndef add_up(""")
    monkeypatch.chdir(tmp_path)
    assert solution_result("").status == "passed"
    assert list(tmp_path.rglob("left.txt")) == []
