"""A search for a checked line is done once for identical code, and its line is checked for each student."""

from contextlib import closing

import pytest

from autograder.course.answers import Answer
from autograder.grading.borrowing import help
from autograder.grading.borrowing.search_cache import SearchOutcome
from autograder.grading.grader import Grader
from tests.support import as_bytes, assignment, filled

WRONG = """def count_bulls(first, second):
    '''Counts the bulls.'''
    bulls = START
    for place in range(len(first)):
        if first[place] != second[place]:COMMENT
            bulls += 1
    return bulls"""


@pytest.fixture(scope="module")
def graders(tmp_path_factory):
    """Two graders, as two processes of one run have."""
    folder = tmp_path_factory.mktemp("searches")
    one, other = (Grader(assignment(), search_folder=folder) for _ in range(2))
    with closing(one), closing(other):
        yield one, other


@pytest.fixture
def searches(monkeypatch):
    done, search = [], help._search
    monkeypatch.setattr(help, "_search", lambda finder, *rest: done.append(finder.step.name) or search(finder, *rest))
    return done


def graded(grader, start="0", comment="", above=""):
    source = above + WRONG.replace("START", start).replace("COMMENT", comment)
    notebook = filled(answer=Answer(name="wrong", cells={"count_bulls": source}))
    return grader.grade({"bulls_cows.ipynb": as_bytes(notebook)}).steps["count_bulls"]


def test_identical_code_is_searched_once_and_each_student_is_quoted(graders, searches):
    graded(graders[0], comment="  # Ana")
    step = graded(graders[1], comment="  # Ben")
    assert searches == ["count_bulls"]
    assert "Line 5 is `if first[place] != second[place]:  # Ben`" in step.message


def test_code_on_other_lines_gets_its_own_line_number(graders):
    graded(graders[0])
    step = graded(graders[1], above="# My answer\n")
    assert step.repair.line == 6


def test_a_line_that_does_not_work_for_the_next_student_is_not_said(graders):
    """The two fail alike, and differ only in a statement that the key does not cover."""
    start = "offset[0] * (len(first) == 12)"
    first = graded(graders[0], start, above="offset = [0]\noffset.sort()\n")
    second = graded(graders[1], start, above="offset = [0]\noffset.insert(0, 1)\n")
    assert "One small change" in first.message
    assert "One small change" not in second.message


def test_a_search_that_hit_the_clock_is_not_shared(graders, monkeypatch):
    def cut_short(finder, *_):
        finder.student.hit_clock = True
        return SearchOutcome()

    with monkeypatch.context() as patch:
        patch.setattr(help, "_search", cut_short)
        graded(graders[0], start="0 + 0")
    step = graded(graders[1], start="0 + 0")
    assert step.repair
