"""Each assignment's solution and blank notebook. The audit tries all their other answers."""

import pytest

from tests.support import IDS, assignment, filled, released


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
