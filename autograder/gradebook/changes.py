"""Lists each score that has changed since the instructor last saw it: whose, from what, to what, and why."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from autograder.course.assignment import Assignment, cell_key
from autograder.course.nbgrader.database import rows
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.gradebook.book import Book
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.grades import Grade, StepGrade
from autograder.gradebook.nbgrader.edits import FOR_ASSIGNMENT
from autograder.gradebook.submissions import Inputs

_MOST_KEPT = 2000
_IN_GRADEBOOK = f"""SELECT student_id, notebook.name, cell.name, late_submission_penalty, manual_score,
    coalesce(manual_score, auto_score) + coalesce(extra_credit, 0) FROM grade entry {FOR_ASSIGNMENT}"""


@dataclass
class SeenStep:
    score: float = 0
    marked: bool = False
    decided: str = ""
    is_pending: bool = False
    waits_on_a_case: bool = False


@dataclass
class Seen:
    """One student's grade as the instructor last saw it. A `max_score` of None is one that was not recorded."""

    score: float = 0
    max_score: float | None = None
    steps: dict[str, SeenStep] = field(default_factory=dict)
    penalty: float = 0
    whole_score: float | None = None
    excused: bool = False
    ignored: bool = False
    roster_id: str = ""
    teammate_of: str = ""
    content: str = ""
    inputs: Inputs | None = None  # None if nbgrader or an earlier release gave the score.

    def __str__(self) -> str:
        if self.ignored or self.excused:
            return "left out" if self.ignored else "excused"
        return f"{self.score:g}" + ("" if self.max_score is None else f" of {self.max_score:g}")


@dataclass
class Change:
    student: str
    name: str
    before: str
    after: str
    reason: str
    time: str
    is_first_marking: bool = False  # Nothing happened but that written answers got their first marks.

    def __str__(self) -> str:
        who = f"{self.name} ({self.student})" if self.name else self.student
        return f"{who}: {self.before} -> {self.after}: {self.reason}"


@dataclass
class SeenGrades:
    """The content of results/ID/seen.json: the grades as they were last listed, and the changes listed so far."""

    students: dict[str, Seen] = field(default_factory=dict)
    listed: list[Change] = field(default_factory=list)


_FILE = TypeAdapter(SeenGrades)


def start_tracking(folder: OutputFolder, assignment: Assignment) -> None:
    """Takes the scores that are already there for seen, before a first run can overwrite them."""
    if not _path(folder).exists():
        _write(folder, SeenGrades(_in_results(folder) or _in_gradebook(folder, assignment)))


class ScoreChanges:
    """How a class's grades differ from those that were last seen: the `new` changes, and those listed `earlier`."""

    def __init__(self, book: Book, grades: list[Grade]) -> None:
        self._book, self._stored = book, _read(book.folder)
        graded = [grade for grade in grades if book.submission(grade.student).result]
        self._now = {grade.student: _seen(book, grade) for grade in graded}
        self.new, self.earlier = list(self._differences(graded)), self._stored.listed

    def _differences(self, grades: list[Grade]) -> Iterator[Change]:
        seen, now = self._stored.students, datetime.now(UTC).isoformat(timespec="seconds")
        # A student's id can change, as when a file is found to be theirs.
        gone = {student: each for student, each in seen.items() if student not in self._book.histories and each.content}
        by_roster_id = {each.roster_id: student for student, each in gone.items() if each.roster_id}
        for grade in grades:
            after = self._now[grade.student]
            before = seen.get(grade.student) or gone.pop(by_roster_id.get(grade.roster_id, ""), None)
            if before and str(before) != str(replace(after, max_score=before.max_score and after.max_score)):
                reason = "; ".join(_reasons(before, after, grade)) or "the class was graded again"
                is_first = _is_first_marking(before, after)
                yield Change(grade.student, grade.name, str(before), str(after), reason, now, is_first)
        for student, before in gone.items():
            yield Change(
                student, "", str(before), "no grade", "its work now counts under another id, or for nobody", now
            )

    def mark_as_seen(self, is_listed: bool) -> None:
        """Stores the grades as seen. Unless the changes were listed, only those of new students are stored."""
        before, histories = self._stored.students, self._book.histories
        if is_listed:  # Those who have yet to be graded here keep what was seen of them.
            waiting = {student: each for student, each in before.items() if not each.content or student in histories}
            seen = SeenGrades(waiting | self._now, [*self.earlier, *self.new][-_MOST_KEPT:])
        else:
            seen = SeenGrades(self._now | before, self.earlier)
        _write(self._book.folder, seen)


def _seen(book: Book, grade: Grade) -> Seen:
    steps = {
        name: SeenStep(step.score, step.marked, step.decided, step.status == "pending", bool(step.unconfirmed))
        for name, step in grade.steps.items()
    }
    content, inputs = book.histories[grade.student].counted.content, book.submission(grade.student).inputs
    return Seen(
        score=grade.score,
        max_score=grade.max_score,
        steps=steps,
        penalty=grade.penalty,
        whole_score=grade.whole_score,
        excused=grade.excused,
        ignored=grade.ignored,
        roster_id=grade.roster_id,
        teammate_of=grade.teammate_of,
        content=content,
        inputs=inputs,
    )


def _is_first_marking(before: Seen, after: Seen) -> bool:
    marked = {name: step for name, step in after.steps.items() if before.steps.get(name, step).is_pending}
    return replace(before, steps=before.steps | marked, score=after.score) == after


def _reasons(before: Seen, after: Seen, grade: Grade) -> Iterator[str]:
    if (before.ignored, before.excused) != (after.ignored, after.excused):
        yield "that was decided" if after.ignored or after.excused else "that decision no longer holds"
        return
    if before.whole_score != after.whole_score:
        yield "the whole score no longer counts" if after.whole_score is None else "one whole score was given"
    elif after.whole_score is None:
        by_reason: dict[str, list[str]] = {}
        for name in before.steps | after.steps:
            old, new = before.steps.get(name, SeenStep()), after.steps.get(name, SeenStep())
            if round(old.score - new.score, 2) or old.decided != new.decided:
                is_same_result = (before.content, before.inputs) == (after.content, after.inputs)
                reason = _step_reason(old, grade.steps.get(name), is_same_result) or _regrading_reason(before, after)
                by_reason.setdefault(reason, []).append(f"{name} {old.score:g} -> {new.score:g}")
        yield from (f"{reason} ({', '.join(steps)})" for reason, steps in by_reason.items())
    if before.max_score not in (None, after.max_score):
        yield f"the assignment is now out of {after.max_score:g}"
    if before.penalty != after.penalty:
        yield f"the late penalty went from {before.penalty:g} to {after.penalty:g}"


def _step_reason(old: SeenStep, step: StepGrade | None, is_same_result: bool) -> str:
    """Returns why a step's score changed, or "" if it is the automatic result that did."""
    if step is None:
        return "a question was removed"
    if old.decided != step.decided:
        return f"{step.decided} for everybody" if step.decided else f"no longer {old.decided}"
    if old.marked and step.previous:
        return "a mark was reopened"
    if markers := sorted({part.marked_by for part in step.parts} - {""}):
        return f"a mark by {' and '.join(markers)} counts now"
    if old.waits_on_a_case != bool(step.unconfirmed) and is_same_result:
        return "a ruling on a made-up case"
    if any(part.extra for part in step.parts):
        return "extra credit was given"
    return "a mark was taken back" if old.marked and not step.marked else ""


def _regrading_reason(before: Seen, after: Seen) -> str:
    if before.inputs is None or after.inputs is None:
        return "graded here differently from the score that was stored"
    if before.content != after.content:
        return "another attempt counts now"
    if changed := before.inputs.outdated_by(after.inputs):
        return f"{changed} changed"
    if before.inputs.assignment != after.inputs.assignment or before.max_score != after.max_score:
        return "the assignment changed"
    return "autograder was upgraded" if before.inputs.grader != after.inputs.grader else "graded again"


def _in_results(folder: OutputFolder) -> dict[str, Seen]:
    """Returns the grades that an earlier release wrote, whose fields in results.json have the same names."""
    try:
        submissions = json.loads((folder.results / "results.json").read_bytes())["submissions"]
        return TypeAdapter(dict[str, Seen]).validate_python({row["student"]: row for row in submissions})
    except (OSError, ValueError, LookupError):
        return {}


def _in_gradebook(folder: OutputFolder, assignment: Assignment) -> dict[str, Seen]:
    """Returns the scores that nbgrader has given."""
    students: dict[str, Seen] = {}
    penalties = {}
    for student, notebook, name, penalty, manual, score in rows(folder.gradebook, _IN_GRADEBOOK, folder.id):
        if isinstance(score, int | float):
            part = assignment.parts_by_key.get(cell_key(notebook, name))
            step = students.setdefault(student, Seen()).steps.setdefault(part.step if part else name, SeenStep())
            step.score, step.marked = step.score + score, manual is not None
            penalties[student, notebook] = penalty or 0
    for (student, _), penalty in penalties.items():
        students[student].penalty += penalty
    for seen in students.values():
        seen.score = round(sum(step.score for step in seen.steps.values()) - seen.penalty, 2)
    return students


def _path(folder: OutputFolder) -> Path:
    return folder.results / "seen.json"


def _read(folder: OutputFolder) -> SeenGrades:
    try:
        return _FILE.validate_json(_path(folder).read_bytes())
    except ValidationError:
        raise UserError(f"{_path(folder)} is damaged. Delete it, and changes are listed from now on.") from None


def _write(folder: OutputFolder, seen: SeenGrades) -> None:
    write_whole(_path(folder), _FILE.dump_json(seen, exclude_defaults=True))
