"""A lesson's own cells are not the student's work, whichever release they are from, and with or without their ids."""

import pytest

from autograder.notebooks.alignment import align
from autograder.notebooks.cells import Cell
from autograder.notebooks.regions import text_digest
from tests.support import IDS, released


@pytest.mark.parametrize("id", IDS)
@pytest.mark.parametrize("keeps_ids", [True, False])
def test_changed_examples_alone_are_a_blank_notebook(grade, id, keeps_ids):
    notebook = released(id)
    for cell in notebook["cells"]:
        if "".join(cell["source"]).startswith("# Example"):
            cell["source"].append("\nprint('Can you guess my number, from 1 to 100? I say warmer or colder.')")
        if not keeps_ids:
            cell["id"], cell["metadata"] = f"other-{cell['id']}", {}
    result = grade(notebook, id)
    assert (result.score, result.status) == (0, "graded")


@pytest.mark.parametrize("id", ["ask", "lost"])
def test_an_earlier_text_of_a_question_still_leads_to_its_answer(id):
    question = Cell("Why?", "markdown", "ask", released="Why?", earlier=[text_digest("Say why.")])
    answer = Cell("", "markdown", "why", {"grade_id": "why", "solution": True, "grade": True})
    notebook = align([Cell("Say why.", "markdown", id), Cell("Because.", "markdown")], [question, answer])
    assert [(cell.grade_id, cell.source) for cell in notebook.own_cells] == [("why", "Because.")]


def test_a_file_of_many_comments_is_graded(grade):
    assert (
        grade(
            {"cells": [{"cell_type": "code", "source": "# \n" * 60 + "x = (", "metadata": {}}], "nbformat": 4},
            "warmer_colder",
        ).score
        == 0
    )
