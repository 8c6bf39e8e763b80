"""A student's grade, as results.json gives it."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment
from autograder.gradebook.doubts import Doubt
from autograder.gradebook.marks import Marks, Previous
from autograder.gradebook.rubric import Item
from autograder.grading.results import SubmissionStatus


@dataclass
class PartGrade:
    """One cell of a step. Its `score` is the one given by hand, if any."""

    id: str
    score: float | None
    extra: float
    max_score: float
    comment: str
    rubric: list[Item]
    marked_by: str


@dataclass
class StepGrade(StepResult):
    """`decided` is "dropped" or "credited" if the question was that for the whole class."""

    pending: float = 0
    marked: bool = False
    comments: list[str] = field(default_factory=list)
    previous: list[Previous] = field(default_factory=list)
    decided: str = ""
    accepted: bool = False  # It needed review, and the instructor let the automatic score stand.
    automatic_score: float | None = None  # Set if the instructor has overridden it.
    parts: list[PartGrade] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return self.status in ("pending", "needs_review")


@dataclass
class AttemptLine:
    submitted_at: str
    files: list[str]
    counts: bool


@dataclass
class Grade:
    student: str
    name: str
    source: str
    status: SubmissionStatus
    score: float
    max_score: float
    pending: float
    notes: list[str]
    comments: list[str]
    roster_id: str
    teammate_of: str
    submitted_at: str
    late_days: int
    raw_score: float
    penalty: float
    steps: dict[str, StepGrade]
    repairs: list[str]
    attempts: list[AttemptLine]
    excused: bool
    ignored: bool
    whole_score: float | None  # If the instructor gave one, it is the `raw_score`, whatever the steps say.
    penalties: Annotated[dict[str, float], Field(exclude=True)]  # By notebook.
    marks: Annotated[Marks, Field(exclude=True)]
    doubts: Annotated[list[Doubt], Field(exclude=True)] = field(default_factory=list)
    has_namesake: Annotated[bool, Field(exclude=True)] = False

    @cached_property
    def json(self) -> bytes:
        """This grade's entry in results.json, on one line."""
        return _GRADE.dump_json(self)

    @cached_property
    def digest(self) -> str:
        """A hash of all that results.json and the pages can show of this grade."""
        return hashlib.sha256(self.json).hexdigest()

    @property
    def is_final(self) -> bool:
        is_scored = self.whole_score is not None or not any(step.is_open for step in self.steps.values())
        return self.excused or (self.status == "graded" and is_scored)

    @property
    def standing(self) -> SubmissionStatus | Literal["ignored", "excused"]:
        """The status as tables show it, where a decision to ignore or excuse the student comes first."""
        return "ignored" if self.ignored else "excused" if self.excused else self.status

    @property
    def label(self) -> str:
        """What tells the student from the others in a list."""
        return f"{self.name} ({self.student})" if self.has_namesake else self.name or self.student

    @property
    def reason(self) -> str:
        """Why the grade is not final."""
        open_steps = [name for name, step in self.steps.items() if step.is_open]
        if reopened := [name for name in open_steps if self.steps[name].previous]:
            return f"{', '.join(reopened)} to mark again. {self.steps[reopened[0]].previous[0].reason}"
        unclear = next((name for name in open_steps if self.steps[name].status == "needs_review"), None)
        if unclear and not self.teammate_of:
            message = self.steps[unclear].message
            return message if self.status == "unreadable" else f"{unclear}: {message}"
        if self.status == "graded":
            return f"{', '.join(open_steps)} to mark"
        return next(iter(self.notes), "a step needs review")


_GRADE = TypeAdapter(Grade)


def points_on_offer(assignment: Assignment, grades: list[Grade]) -> float:
    """Returns the class's maximum score, without any question that was dropped."""
    return max((grade.max_score for grade in grades), default=assignment.max_score)
