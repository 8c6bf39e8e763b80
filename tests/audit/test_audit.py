import json
import re

import pytest

from autograder.audit.audit import Auditor, audit_assignment
from autograder.audit.check_faults import slips
from autograder.course.discovery import find_course
from autograder.course.scaffold import new_assignment
from autograder.errors import CourseError, UserError
from autograder.grading.grader import Grader
from autograder.release.notebooks import release
from autograder.release.packed_cell import unpacked
from tests.support import IDS, cli, edit, labelled


@pytest.mark.slow
@pytest.mark.parametrize("id", IDS)
def test_the_course_passes_its_audit(id):
    audit = cli("audit", id)
    assert audit.stdout.count("  ok  ") == 8


@pytest.fixture
def dice(course):
    folder = new_assignment(find_course(course), "dice")
    release(find_course(course), ["dice"], None)
    return folder


def problems(course, question):
    grader = Grader(find_course(course).assignment("dice"))
    try:
        return "\n".join(getattr(Auditor(find_course(course), grader), question)().problems)
    finally:
        grader.close()


def test_a_weak_test_shows_the_survivor_until_it_is_explained(course, dice):
    edit(dice / "dice.ipynb", "    return total", "    return min(total, 99)")
    said = problems(course, "mutations")
    assert "-    return min(total, 99)\n  +    return min(total, 98)" in said
    with (dice / "answers.toml").open("a", encoding="utf-8") as file:
        for new in (98, 100, 5):
            file.write(
                '[[equivalent]]\ncell = "add_up"\nold = "return min(total, 99)"\nnew '
                f'= "return min(total, {new})"\nreason = "Totals are small."\n'
            )
    assert (
        problems(course, "mutations")
        == "answers.toml calls 'return min(total, 5)' in 'add_up' equivalent, but no such change survives. Remove it."
    )


def test_a_mistake_that_passes_or_is_misnamed_fails(course, dice):
    edit(dice / "hidden.py", "len(numbers)", "sum(numbers)")
    edit(dice / "answers.toml", "prints-instead-of-returning", "wrong-type")
    said = problems(course, "mistakes")
    assert "'counts-instead-of-adding' (counts) passes" in said
    assert "should name wrong-type" in said


@pytest.mark.parametrize(
    ("condition", "branch", "fault"),
    [
        ("value != 2", "raise Failure(value.upper())", "a check has a fault: .*hidden.py, line 20: AttributeError"),
        ("value == 'never'", "raise Falure('No.')", "hidden.py, line 20: `Falure` is not defined"),
        ("value == 'never'", "Failure('No.')", "hidden.py, line 20: this Failure does nothing"),
        ("value != 2", "raise Failure('No.', 'f(2)', 2, value)", "line 20: TypeError: a Failure's third argument"),
        ("value != 2", "raise Failure('not-two', 'It is not 2.')", "line 20: TypeError: a Failure takes the message"),
    ],
)
def test_a_typo_in_a_failure_branch_fails(course, dice, condition, branch, fault):
    with (dice / "hidden.py").open("a", encoding="utf-8") as file:
        file.write(
            "from autograder.checks import Failure\n@add_up.check\ndef two(student):\n    'Two.'\n"
            f"    value = student.call('add_up', [2]).value\n    if {condition}:\n        {branch}\n"
        )
    assert re.search(fault, "\n".join([*slips(find_course(course).assignment("dice")), problems(course, "mutations")]))


def test_a_failure_that_is_returned_earns_nothing(course, dice):
    with (dice / "hidden.py").open("a", encoding="utf-8") as file:
        file.write(
            "from autograder.checks import Failure\n@add_up.check\ndef no(_):\n 'No.'\n return Failure('Not so.')"
        )
    with pytest.raises(CourseError, match="does not pass add_up.*Not so"):
        release(find_course(course), ["dice"], None)


def test_a_copied_test_cell_and_a_misspelled_marker_are_named(course, dice):
    edit(dice / "dice.ipynb", 'hidden_score(\\"dice\\", \\"add_up', 'hidden_score(\\"dice\\", \\"other')
    assert "the cell 'test_add_up' names other" in slips(find_course(course).assignment("dice"))[0]
    edit(dice / "dice.ipynb", "BEGIN SOLUTION", "BEGIN SOLUTON")
    with pytest.raises(CourseError, match="the solution in 'add_up' never begins"):
        release(find_course(course), ["dice"], None)


def test_a_built_in_can_be_a_mistake(course, dice):
    with (dice / "hidden.py").open("a", encoding="utf-8") as file:
        file.write('add_up.mistake("takes-last", "You take only the last number.", list.pop)')
    notebook = json.loads(release(find_course(course), ["dice"], None)[0].read_bytes())
    assert "You take only the last" in unpacked("".join(labelled(notebook, "setup")["source"]))


def test_a_leak_fails(course, dice):
    edit(dice / "checks.py", "Keep a running total", "total = 0  for number in numbers: total += number  return total")
    release(find_course(course), ["dice"], None)
    (course / "assignments" / "dice" / "hidden.py").touch()
    said = problems(course, "release")
    assert "from the cell 'add_up', can be read in it" in said
    assert "hidden.py would be handed out" in said


def test_a_stale_release_fails(course, dice):
    edit(dice / "checks.py", "running total", "total")
    assert "is stale. Run `autograder release dice`" in problems(course, "release")


def test_an_answer_left_in_the_release_fails(course, dice):
    notebook = json.loads((dice / "dice.ipynb").read_bytes())
    next(cell for cell in notebook["cells"] if cell["id"].endswith("trials"))["source"] = "add_up = sum"
    (dice / "dice.ipynb").write_bytes(json.dumps(notebook).encode())
    assert "add_up gives it 2" in problems(course, "blank")


def test_a_wrong_solution_fails_with_status_1(course, dice):
    edit(dice / "dice.ipynb", "total = 0", "total = 1")
    audit = cli("audit", "dice", cwd=course, status=1)
    assert "the solution does not pass add_up (add_up([3, 4]))" in audit.stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("checks.py", "returns=7", "", "checks.py, line 6: TypeError: an example needs either returns= or raises="),
        ("checks.py", 'Step("add_up")', 'Step("add_up", uses=[Step("a")])', "line 5: TypeError: uses takes the names"),
        ("checks.py", ".hints(", ".hint(", "checks.py, line 8: AttributeError.*Check the spelling"),
        ("checks.py", "returns=9)", "returns=9", "checks.py, line 7: SyntaxError.*Correct the Python"),
        ("checks.py", 'Step("add_up")', 'Step("addup")', "dice.ipynb.*must be test_ and then the name of a Step"),
        ("hidden.py", "([4],), ([],)", "[4], []", "hidden.py, line 7: TypeError: hidden takes a title and tuples"),
        ("hidden.py", "([4],)", "(4,)", r"the solution fails on add_up\(4\).*Correct the solution or the case"),
        ("hidden.py", '"""You count', '#"""You count', "hidden.py, line 10: TypeError: counts needs a docstring"),
    ],
)
def test_an_error_in_the_checks_names_the_file_the_line_and_the_fix(course, file, old, new, message):
    edit(new_assignment(find_course(course), "dice") / file, old, new)
    with pytest.raises(CourseError, match=message):
        Grader(find_course(course).assignment("dice"))
    assert next(audit_assignment(find_course(course), "dice")).problems


@pytest.mark.parametrize("id", ["classic", "../up", "My Dice"])
def test_new_refuses_a_taken_or_unsafe_id(course, id):
    with pytest.raises(UserError, match=id):
        new_assignment(find_course(course), id)


def test_the_bundled_course_is_never_changed_by_accident(tmp_path):
    refusal = cli("new", "dice", cwd=tmp_path, status=2)
    assert "autograder init" in refusal.stderr
