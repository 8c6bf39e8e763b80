"""Students who fail only on made-up cases wait together, and one ruling settles them."""

from urllib.request import HTTPCookieProcessor, build_opener

import pytest

from tests.importer.notebooks import write
from tests.servers import serving
from tests.support import cli, edit, page, results, write_files

pytestmark = pytest.mark.slow
SOURCE = """
-- text
## Largest
Write `largest(numbers)`.
-- code
def largest(numbers):
    ### BEGIN SOLUTION
    return max(numbers, default=0)
    ### END SOLUTION
-- code
# Question: largest
# Points: 2
# Examples
largest([1, 5]) == 5
# Hidden cases
# Made up
largest([]) == 0
largest([-3, -2]) == -2
"""
CLASS = {
    "class/ana.py": "def largest(xs):\n    return max(xs)",
    "class/bo.py": "def largest(xs):\n    return sorted(xs)[-1]",
    "class/cy.py": "def largest(xs):\n    return max([0, *xs])",
    "class/di.py": "def largest(xs):\n    return xs[0]",
}


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """The grades, and what was printed, after each of an instructor's commands."""
    settings = 'title = "Mine"\ntime_zone = "Europe/Paris"\n[assignments.hw]\ntitle = "One"\ndue = 2030-01-31\n'
    root = write_files(tmp_path_factory.mktemp("course"), CLASS | {"course.toml": settings})
    source, seen = write(root / "solutions/hw/hw.ipynb", SOURCE), {}

    def note(name, *command):
        done = cli(*command, cwd=root)
        steps = {student: row["steps"]["largest"] for student, row in results(root / "grading", "hw").items()}
        seen[name] = {student: (step["status"], step["score"]) for student, step in steps.items()}
        seen[name, "said"] = done.stdout + done.stderr

    note("graded", "grade", "hw", "class")
    with serving(["autograder", "mark", "--no-browser", "--port", 0], root) as link:
        browser = build_opener(HTTPCookieProcessor())
        browser.open(link).close()
        with browser.open(f"{link.partition('/?')[0]}/class/hw/") as response:
            seen["site"] = response.read().decode()
    note("unfair", "decide", "hw", "largest", "unfair", "largest([ ])")
    note("fair", "decide", "hw", "largest", "fair", "all")
    seen["page"] = page(root / "grading", "cy", "hw")
    note("undone", "decide", "hw", "largest", "unfair", "--undo")
    edit(source, "# Made up", "")
    note("confirmed", "grade", "hw")
    seen["release"] = (root / "grading/release/hw/hw.ipynb").read_text("utf-8")
    return seen


WAITS, PASSED, FAILED = ("needs_review", 0), ("passed", 2), ("failed", 0)


@pytest.mark.parametrize(
    ("moment", "verdicts"),
    [
        ("graded", [WAITS, WAITS, WAITS, FAILED]),
        ("unfair", [PASSED, PASSED, WAITS, FAILED]),
        ("fair", [PASSED, PASSED, FAILED, FAILED]),
        ("undone", [WAITS, WAITS, FAILED, FAILED]),
        ("confirmed", [FAILED] * 4),
    ],
)
def test_each_ruling_settles_those_who_wait_on_it(story, moment, verdicts):
    assert list(story[moment].values()) == verdicts


def test_those_who_wait_are_grouped_by_the_call(story):
    assert "`largest([])` holds up 2 students (ana, bo)" in story["graded", "said"]


@pytest.mark.parametrize("words", ["It is unfair", "ValueError", "IndexError"])
def test_the_site_offers_the_ruling_beside_each_way_of_failing(story, words):
    assert words in story["site"]


def test_a_ruling_is_named_as_the_reason_for_a_change(story):
    assert "a ruling on a made-up case" in story["unfair", "said"]


def test_a_student_who_loses_by_a_ruling_is_shown_the_call(story):
    assert "largest([-3, -2])" in story["page"]


def test_the_notebook_shows_its_due_date(story):
    assert "2030-01-31 23:59 (Europe/Paris)" in story["release"]
