"""A student's standing: the automatic verdict with the instructor's marks laid over it."""

from dataclasses import dataclass, field

from autograder.checks.outcomes import StepResult
from autograder.course.assignment import Assignment
from autograder.grading.results import SubmissionStatus, Verdict
from autograder.intake.submissions import Sender


@dataclass
class Mark:
    """What the instructor entered for one cell in the formgrader."""

    score: float | None = None
    extra: float = 0
    comment: str = ""


Marks = dict[str, Mark]


@dataclass
class MarkedStep(StepResult):
    pending: float = 0
    marked: bool = False
    comments: list[str] = field(default_factory=list)


@dataclass
class Standing:
    """One entry of results.json."""

    student: str
    name: str
    source: str
    status: SubmissionStatus
    score: float
    max_score: float
    pending: float
    notes: list[str]
    comments: list[str]
    steps: dict[str, MarkedStep]

    @property
    def is_final(self) -> bool:
        return self.status == "graded" and not self.pending

    @property
    def label(self) -> str:
        return self.name or self.student


def standing(assignment: Assignment, sender: Sender, verdict: Verdict, marks: Marks, notes: list[str]) -> Standing:
    steps = {name: _marked(assignment, name, result, marks) for name, result in verdict.steps.items()}
    placed = {part.cell.grade_id for part in assignment.parts} | set(steps)
    status = verdict.status
    if any(step.marked for step in steps.values()) and all(step.status != "needs_review" for step in steps.values()):
        status = "graded"
    return Standing(
        student=sender.student,
        name=sender.name,
        source=verdict.source,
        status=status,
        score=round(sum(step.score for step in steps.values()), 2),
        max_score=round(sum(step.max_score for step in steps.values()), 2),
        pending=round(sum(step.pending for step in steps.values()), 2),
        notes=[*sender.notes, *notes, *verdict.notes],
        comments=[mark.comment for id, mark in marks.items() if mark.comment and id not in placed],
        steps=steps,
    )


def _marked(assignment: Assignment, name: str, result: StepResult, marks: Marks) -> MarkedStep:
    step = MarkedStep(**vars(result))
    parts = [(part, marks.get(part.cell.grade_id, Mark())) for part in assignment.parts if part.step == name]
    given = [mark.score for _, mark in parts if mark.score is not None]
    if result.status in ("pending", "needs_review") and len(given) < len(parts):
        step.pending = round(sum(part.points for part, mark in parts if mark.score is None) - result.score, 2)
    if given:
        step.score, step.marked = sum(given), True
        if not step.pending:
            step.status = "passed" if step.score >= step.max_score else "failed"
    step.score = round(step.score + sum(mark.extra for _, mark in parts), 2)
    ids = dict.fromkeys([name, *(part.cell.grade_id for part, _ in parts)])
    step.comments = [marks[id].comment for id in ids if id in marks and marks[id].comment]
    return step
