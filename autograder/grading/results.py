"""The result of grading one submission."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.checks.results import StepResult

SubmissionStatus = Literal["graded", "needs_review", "unreadable"]


@dataclass
class Verdict:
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
