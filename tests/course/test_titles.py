import pytest

from autograder.course.titles import titles_in
from autograder.notebooks.cells import Cell
from tests.support import assignment


def titles(text, *ids):
    cells = [Cell(text, "markdown", released=text), *(Cell("", label={"grade_id": id}) for id in ids)]
    return list(titles_in({"cells": []}, cells, list(ids)).values())


@pytest.mark.parametrize(
    "text",
    [
        "## Question 1 (5 points)\nAdd.",
        "<h3>Question <b>1</b></h3>",
        "**Question 1.** Add.",
        "# Lab\n## Question 1:\n### Tests\n",
    ],
)
def test_a_question_is_called_by_its_heading(text):
    assert titles(text, "q1") == ["Question 1"]


def test_a_bold_sentence_is_no_heading():
    assert assignment().step_titles["count_bulls"] == "Step 1. Count the bulls"


def test_questions_under_one_heading_are_told_apart():
    assert titles("## Sums", "test_small", "test_large") == ["Sums: small", "Sums: large"]


def test_a_question_without_a_heading_is_called_by_its_id():
    assert titles("```\n# A comment\n```", "test_mean_value") == ["Mean value"]


def test_a_cells_own_title_comes_first():
    assert assignment().titles["bulls_cows/types-1"] == "The type of the secret"
