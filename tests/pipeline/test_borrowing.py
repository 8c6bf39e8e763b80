"""Checked lines that are borrowed from the class's right answers."""

import pytest

from tests.exercises import write_course
from tests.support import cli, plain, results, write_files

pytestmark = pytest.mark.slow

EXERCISE = {
    "name": "longest_run",
    "solution": "def longest_run(text):\n    import itertools\n"
    "    return max([len(list(run)) for _, run in itertools.groupby(text)], default=0)",
    "examples": ["('aab',)", "('',)", "('abbb',)"],
    "hidden": ["('x',)", "('aabbbc',)", "('abab',)", "('zzzzy',)", "('mnnmmm',)", "('ppqpp',)"],
}
RIGHT = """def longest_run(word):
    # Ada's own remark.
    record, streak, before = 0, 0, None
    for adas_letter in word:
        streak = streak + 1 if adas_letter == before else 1
        before = adas_letter
        record = max(record, streak)
    return record"""
WRONG = """def longest_run(text):
    best, count, last = 0, 0, None
    for letter in text:
        count = text.count(letter)
        last = letter
        best = max(best, count)
    return best"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Gives Bob's step alone and after Ada has handed in, and the output folder."""
    course, steps = write_course(tmp_path_factory.mktemp("course"), [EXERCISE]), []
    for files in ({"bob.ipynb": plain(WRONG)}, {"ada.ipynb": plain(RIGHT)}):
        cli("grade", "drills", write_files(course / "in", files), "--out", "out", cwd=course)
        steps.append(results(course / "out", "drills")["bob"]["steps"]["longest_run"])
    return *steps, course / "out"


def test_a_classmates_answer_lends_a_line_that_the_solution_cannot(graded):
    alone, with_ada, _ = graded

    assert alone["repair"] is None
    assert with_ada["repair"]["line"] == 4
    assert "One small change on line 4" in with_ada["message"]


def test_no_mark_depends_on_a_classmate(graded):
    alone, with_ada, _ = graded

    assert (alone["score"], alone["groups"]) == (with_ada["score"], with_ada["groups"])


def test_the_order_of_grading_changes_no_line(graded):
    _, with_ada, out = graded

    cli("grade", "drills", "in", "--out", "together", cwd=out.parent)

    assert results(out.parent / "together", "drills")["bob"]["steps"]["longest_run"] == with_ada


def test_the_borrower_is_shown_nothing_of_the_lenders(graded):
    given = [path.read_text("utf-8") for path in graded[2].glob("*/bob/drills/*") if path.is_file()]

    assert any("One small change on line 4" in text for text in given)
    assert not any(sign in text for text in given for sign in ("Ada", "adas_letter", "streak", "else 1"))


def test_a_line_goes_when_its_lender_does(graded):
    alone, _, out = graded
    cli("grade", "drills", "in", "--out", "later", cwd=out.parent)
    resubmitted = write_files(out.parent / "again", {"ada.ipynb": plain(RIGHT.replace("max(", "min("))})

    cli("grade", "drills", resubmitted, "--out", "later", cwd=out.parent)

    assert results(out.parent / "later", "drills")["bob"]["steps"]["longest_run"] == alone
