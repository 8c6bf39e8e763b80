"""The solution's worker lives as long as the grading, and no student pays for what happens to it."""

import math
from contextlib import closing

from autograder.grading.grader import Grader
from tests.support import as_bytes, assignment, filled


def test_it_has_no_deadline_while_idle_and_its_loss_costs_no_marks():
    with closing(Grader(assignment())) as grader:
        worker = grader._checks._solution._harness._worker
        assert worker.deadline == math.inf
        worker.kill()
        wrong_helper = filled(cells={"count_bulls": "def count_bulls(secret, guess):\n    return -1"})
        steps = grader.grade({"a.ipynb": as_bytes(wrong_helper)}).steps
    assert (steps["count_bulls"].status, steps["count_cows"].status) == ("failed", "passed")
