"""Each assignment's solution and blank notebook. The audit tries all their other answers."""

import pytest

from autograder.course.answers import read_answers
from autograder.grading import kernel
from autograder.notebooks.documents import read_document
from tests.support import IDS, as_bytes, assignment, filled, released


@pytest.mark.parametrize("id", IDS)
def test_solution_scores_all_automatic_points(grade, id):
    verdict = grade(filled(id), id)
    assert verdict.score == sum(part.points for part in assignment(id).parts if part.kind != "manual")
    assert verdict.status == "graded"
    assert [note for note in verdict.notes if not note.startswith("Graded cell")] == []


@pytest.mark.parametrize("id", IDS)
def test_blank_notebook_is_not_attempted(grade, id):
    verdict = grade(released(id), id)
    assert (verdict.status, verdict.score, verdict.notes) == ("graded", 0, [])
    assert {step.status for step in verdict.steps.values()} == {"not_attempted"}


def test_hidden_cells_score_every_listed_answer_as_the_runner_does(grade):
    """The same rules, but in this process, as under stock nbgrader."""
    differing = []
    for answer in read_answers(assignment()).answer:
        notebook = as_bytes(filled(answer=answer))
        if kernel._grade(assignment(), read_document("a.ipynb", notebook)).score != grade(notebook).score:
            differing.append(answer.name)
    assert differing == []
