"""A student's grade: the automatic result, with the instructor's marks and the late penalty."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment, cell_key
from autograder.gradebook.marks import Mark, Marks
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.results import SubmissionStatus
from autograder.roster.lateness import Deadlines


@dataclass
class StepGrade(StepResult):
    pending: float = 0
    marked: bool = False
    comments: list[str] = field(default_factory=list)


@dataclass
class Grade:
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
    roster_id: str
    teammate_of: str
    submitted_at: str
    late_days: int
    raw_score: float
    penalty: float
    steps: dict[str, StepGrade]
    repairs: list[str]
    penalties: Annotated[dict[str, float], Field(exclude=True)]  # By notebook.

    @property
    def is_final(self) -> bool:
        return self.status == "graded" and not self.pending

    @property
    def label(self) -> str:
        return self.name or self.student

    @property
    def reason(self) -> str:
        """Why the grade is not final."""
        open_steps = [name for name, step in self.steps.items() if step.pending]
        unclear = next((name for name in open_steps if self.steps[name].status == "needs_review"), None)
        if unclear and not self.teammate_of:
            message = self.steps[unclear].message
            return message if self.status == "unreadable" else f"{unclear}: {message}"
        if self.status == "graded":
            return f"{', '.join(open_steps)} to mark"
        return next(iter(self.notes), "a step needs review")


def grade_of(assignment: Assignment, submission: StoredSubmission, marks: Marks, deadlines: Deadlines) -> Grade:
    origin, result, late = submission.origin, submission.result, submission.enrolment.lateness
    if result is None:
        raise ValueError(f"{origin.student} has not been graded")
    steps = {name: _marked(assignment, name, step, marks) for name, step in result.steps.items()}
    placed = {key for name in steps for key in _keys(assignment, name)}
    status = "needs_review" if origin.teammate_of and result.status == "graded" else result.status
    # A mark given to this very student shows that the instructor has looked.
    was_seen = any(mark.score is not None and not mark.is_teams for mark in marks.values())
    if was_seen and all(step.status != "needs_review" for step in steps.values()):
        status = "graded"
    raw, most = round(sum(step.score for step in steps.values()), 2), assignment.max_score
    scores = {notebook.name: 0.0 for notebook in assignment.notebooks}
    for name, step in steps.items():
        scores[assignment.part_of(name).notebook] += step.score
    penalties = deadlines.penalties(origin.student, late, scores, most)
    penalty = round(sum(penalties.values()), 2)
    notes = [*origin.notes, *result.notes] if origin.teammate_of else [*result.notes, *origin.notes]
    return Grade(
        student=origin.student,
        name=submission.enrolment.name,
        source=result.source,
        status=status,
        score=round(raw - penalty, 2),
        max_score=most,
        pending=round(sum(step.pending for step in steps.values()), 2),
        notes=[*notes, *submission.notes, *filter(None, [late.note])],
        comments=[mark.comment for id, mark in marks.items() if mark.comment and id not in placed],
        roster_id=submission.enrolment.roster_id,
        teammate_of=origin.teammate_of,
        submitted_at=late.submitted_at,
        late_days=late.days,
        raw_score=raw,
        penalty=penalty,
        steps=steps,
        repairs=result.repairs,
        penalties=penalties,
    )


def _marked(assignment: Assignment, name: str, result: StepResult, marks: Marks) -> StepGrade:
    step = StepGrade(**vars(result))
    parts = [(part, marks.get(part.key, Mark())) for part in assignment.parts if part.step == name]
    given = [mark.score for _, mark in parts if mark.score is not None]
    if result.status in ("pending", "needs_review") and len(given) < len(parts):
        step.pending = round(sum(part.points for part, mark in parts if mark.score is None) - result.score, 2)
    if given:
        step.score, step.marked = sum(given), True
        if not step.pending:
            step.status = "passed" if step.score >= step.max_score else "failed"
    step.score = round(step.score + sum(mark.extra for _, mark in parts), 2)
    step.comments = [marks[key].comment for key in _keys(assignment, name) if key in marks and marks[key].comment]
    return step


def _keys(assignment: Assignment, step: str) -> list[str]:
    """Of the cells whose comments belong to a step: its parts, and an answer cell of its name."""
    parts = [part for part in assignment.parts if part.step == step]
    return list(dict.fromkeys([cell_key(parts[0].notebook, step), *(part.key for part in parts)]))
