"""The result of grading one submission."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.checks.results import StepResult

SubmissionStatus = Literal["graded", "needs_review", "unreadable"]


@dataclass
class Result:
    """The automatic result, before any mark by hand or late penalty. `faults` are the course's, for the instructor."""

    status: SubmissionStatus
    steps: dict[str, StepResult]
    source: str = ""
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    left_open: list[str] = field(default_factory=list)
    team: list[str] = field(default_factory=list)

    @property
    def score(self) -> float:
        return round(sum(step.score for step in self.steps.values()), 2)


def out_of_time(points: float) -> StepResult:
    message = "The notebook used up all that grading allows it before this step could be judged."
    return StepResult("needs_review", 0, points, message=message, hit_clock=True)
