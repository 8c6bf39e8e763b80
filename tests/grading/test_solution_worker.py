"""The solution's worker lives as long as the grading, and no student pays for what happens to it."""

import math
from contextlib import closing

import pytest

from autograder.errors import UserError
from autograder.grading.grader import Grader
from autograder.sandbox.harness_client import ConfinedHarness
from tests.support import as_bytes, assignment, filled

WRONG_HELPER = {"a.ipynb": as_bytes(filled(cells={"count_bulls": "def count_bulls(secret, guess):\n    return -1"}))}


@pytest.fixture
def grader():
    with closing(Grader(assignment())) as grader:
        yield grader


def lose_the_worker(grader, monkeypatch, replacements=0):
    """Each replacement is lost too, as it comes to define the helper."""
    solution, receive, losses = grader.assignment.solution, ConfinedHarness._receive, [None] * replacements
    helper = solution.functions["count_bulls"][-1][0].number

    def receive_or_lose(harness):
        message = receive(harness)
        if harness._code is solution and message == ["at", helper] and losses:
            losses.pop()
            harness._worker.kill()
            harness._worker.reader.read()
        return message

    monkeypatch.setattr(ConfinedHarness, "_receive", receive_or_lose)
    grader._checks._solution._harness._worker.kill()


def test_it_has_no_deadline_while_idle(grader):
    assert grader._checks._solution._harness._worker.deadline == math.inf


@pytest.mark.parametrize("replacements", [0, 1, 2])
def test_its_loss_costs_no_marks(grader, monkeypatch, replacements):
    lose_the_worker(grader, monkeypatch, replacements)
    steps = grader.grade(WRONG_HELPER).steps
    assert [name for name, step in steps.items() if step.status == "failed"] == ["count_bulls", "style"]


def test_grading_stops_if_it_cannot_be_replaced(grader, monkeypatch):
    lose_the_worker(grader, monkeypatch, replacements=3)
    with pytest.raises(UserError, match="the solution ran at first, but no longer does"):
        grader.grade(WRONG_HELPER)
