"""The result of grading one submission."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field

from autograder.checks.failures import Unclear
from autograder.checks.results import StepResult
from autograder.notebooks.cells import Cell
from autograder.text import clean

SubmissionStatus = Literal["graded", "needs_review", "unreadable"]
NO_RESPONSE = "No response."  # What nbgrader says of a written answer that is as it was released.


@dataclass
class Result:
    """The automatic result, before any mark by hand or late penalty. `faults` are the course's, for the instructor.

    `doubts` are the notes that say why the submission as a whole needs review, whatever its steps say.
    `repairs` are the notes that say what was mended before grading. `notebooks` are those that were run cell by cell,
    with their outputs and without hidden tests. They are large, and are stored in a file of their own.
    """

    status: SubmissionStatus
    steps: dict[str, StepResult]
    source: str = ""
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    left_open: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # The file that was graded for each notebook.
    repairs: list[str] = field(default_factory=list)
    # The keys of answer cells as released, with no answer beside them.
    unanswered: list[str] = field(default_factory=list)
    missing_modules: list[str] = field(default_factory=list)  # Those whose import failed, and cost a step.
    doubts: list[str] = field(default_factory=list)
    hit_clock: bool = False  # Whether a wall or CPU clock stopped any cell, statement or call.
    # Code without its writer's names, for borrowing within the class: see pipeline/borrowing.py.
    right_answers: dict[str, str] = field(default_factory=dict)  # By the name of the step or function.
    without_line: dict[str, tuple[str, str]] = field(default_factory=dict)  # By step, that name and the failed code.
    notebooks: Annotated[dict[str, list[Cell]], Field(exclude=True)] = field(default_factory=dict)
    # Adds the tutor's help to the failed plain tests, and returns its faults. The Grader calls it and drops it.
    add_help: Annotated[Callable[..., list[str]] | None, Field(exclude=True)] = None

    @property
    def score(self) -> float:
        return round(sum(step.score for step in self.steps.values()), 2)


def out_of_time(points: float) -> StepResult:
    message = "The notebook used up all that grading allows it before this step could be judged."
    return StepResult("needs_review", 0, points, message=message, hit_clock=True)


def ask_for_review(step: StepResult, reason: str) -> None:
    """Puts a step before the instructor, with its score as it is and the reason first."""
    step.status, step.message = "needs_review", reason
    step.findings.insert(0, Unclear(reason).finding)


def shortened(name: str) -> str:
    """A student's file name or path, fit to quote in a note."""
    name = clean(name).replace("`", "'")
    return name if len(name) <= 80 else f"{name[:50]}…{name[-25:]}"


def left_out_notes(names: list[str]) -> list[str]:
    """The notes on files that could not be put in the working folder."""
    reason = "since its name cannot be used here or clashes with another file's"
    return [f"The file `{shortened(name)}` was left out, {reason}." for name in names[:10]]


def fitted(step: StepResult, points: float) -> StepResult:
    """The same result, for a step that is now worth other points."""
    if step.max_score == points:
        return step
    share = step.score / step.max_score if step.max_score else float(step.status == "passed")
    return replace(step, score=round(share * points, 6), max_score=points)
