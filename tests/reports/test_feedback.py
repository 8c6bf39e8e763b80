"""The page and the notebook for Canvas say the same."""

import re
from dataclasses import replace
from html import unescape

import pytest

from autograder.reports.feedback import feedback_page
from autograder.reports.feedback_notebook import feedback_notebook
from tests.reports.marked_course import marked_course

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return marked_course(tmp_path_factory.mktemp("marked") / "course")


def as_page(*about):
    return unescape(re.sub(r"<[^>]*>", "", feedback_page(*about, False).partition("</style>")[2]))


def as_notebook(*about):
    cells = feedback_notebook(*about)["cells"]
    outputs = [output.get("data", {}).get("text/plain", "") for cell in cells for output in cell.get("outputs", [])]
    return "\n".join([*("".join(cell["source"]) for cell in cells), *outputs])


def told(form, course, student="ana", step=None, **changes):
    """Returns one form of a student's feedback as text, after changes to the grade and to its first step."""
    book = course.results.book
    grade = next(each for each in course.results.grades if each.student == student)
    name, first = next(iter(grade.steps.items()))
    grade = replace(grade, steps=grade.steps | {name: replace(first, **step or {})}, **changes)
    return form(book.assignment, "one", grade, book.folder.graded_notebooks(book.submission(student), book.assignment))


both_forms = pytest.mark.parametrize("form", [as_page, as_notebook])


@both_forms
@pytest.mark.parametrize(
    "words",
    [
        *("Squares", "Your instructor changed this from 0 to 3.", "3 / 4"),
        *("Minimise", "2 / 3", "−1", "has an inverse", "What if"),
        *("A plot", "1 / 2", "The axes have no labels."),
    ],
)
def test_each_question_has_its_title_mark_and_reasons(course, form, words):
    text = told(form, course)
    assert words in text


@both_forms
@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"excused": True}, "You are excused"),
        ({"whole_score": 7.5}, "gave 7.5 for the whole submission"),
        ({"whole_score": 7.5, "step": {"status": "pending", "marked": False}}, "part of the whole score"),
        ({"penalty": 2, "late_days": 1}, "less 2 for being 1 day late"),
        ({"comments": ["Well done."]}, "Well done."),
        ({"step": {"accepted": True, "automatic_score": None}}, "looked at this, and the score stands"),
    ],
)
def test_a_decision_is_explained(course, form, changes, words):
    text = told(form, course, **changes)
    assert words in text


def test_a_comment_keeps_its_formula_for_jupyter(course):
    text = told(as_notebook, course)
    assert r"What if $\det(X^\top X) = 0$?" in text


def test_a_questions_heading_is_not_repeated_under_its_title(course):
    verdicts = told(as_notebook, course).partition("## Your work")[0]
    assert verdicts.count("A plot") == 1


@both_forms
@pytest.mark.parametrize(("student", "words"), [("ana", "saved in the notebook"), ("ben", "no saved run")])
def test_a_program_that_asks_for_input_says_whose_run_is_shown(course, form, student, words):
    text = told(form, course, student)
    assert words in text
