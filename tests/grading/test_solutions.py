"""Each assignment's solution and blank notebook. The audit tries all their other answers."""

import pytest

from autograder.course.answers import read_answers
from autograder.grading import kernel
from autograder.notebooks.documents import read_document
from tests.support import IDS, as_bytes, assignment, filled, released


@pytest.mark.parametrize("id", IDS)
def test_solution_scores_all_automatic_points(grade, id):
    result = grade(filled(id), id)
    assert result.score == sum(part.points for part in assignment(id).parts if part.kind != "manual")
    assert result.status == "graded"
    assert [note for note in result.notes if not note.startswith("Graded cell")] == []


@pytest.mark.parametrize("id", IDS)
def test_blank_notebook_is_not_attempted(grade, id):
    result = grade(released(id), id)
    assert (result.status, result.score, result.notes) == ("graded", 0, [])
    assert {step.status for step in result.steps.values()} == {"not_attempted"}


@pytest.mark.slow
def test_hidden_cells_score_listed_answers_as_the_runner_does(grade):
    """The same rules, but in this process, as under stock nbgrader."""
    differing = []
    for answer in read_answers(assignment()).answer[::3]:
        notebook = as_bytes(filled(answer=answer))
        if kernel._grade("bulls_cows", read_document("a.ipynb", notebook)).score != grade(notebook).score:
            differing.append(answer.name)
    assert differing == []
