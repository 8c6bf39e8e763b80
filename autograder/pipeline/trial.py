"""Moved."""

from collections.abc import Callable

from autograder.grading.files import Files
from autograder.grading.preflight import preflight_warnings
from autograder.grading.results import Result
from autograder.pipeline.jobs import Jobs


def trial_warnings(jobs: Jobs, handed_in: list[str], grade: Callable[[list[Files]], list[Result]]) -> list[str]:  # SHIM
    return preflight_warnings(jobs.assignment, jobs.folder.results / "trial.json", jobs.key, handed_in, grade)
