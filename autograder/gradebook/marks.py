"""Which of a student's marks stand. A mark belongs to the work that it was given for."""

from dataclasses import dataclass, field, replace
from typing import Annotated

from pydantic import Field

from autograder.course.assignment import Assignment, Part
from autograder.files import digest
from autograder.gradebook.attempts import History
from autograder.gradebook.events import (
    CellMark,
    Comment,
    ExtraCredit,
    MarkedCell,
    NewPoints,
    Score,
    WholeComment,
    WholeScore,
)
from autograder.gradebook.record import Record, latest, value_of
from autograder.gradebook.rubric import Item, Rubrics, score_for


@dataclass
class Previous:
    """A mark that no longer stands, to be offered again."""

    reason: str
    score: float | None = None
    extra: float = 0
    comment: str = ""
    out_of: float = 0
    rubric: list[Item] = field(default_factory=list)
    attempt: Annotated[str, Field(exclude=True)] = ""


@dataclass
class Mark:
    """What stands for one cell. `out_of` is what the cell was worth when the score was given."""

    score: float | None = None
    extra: float = 0
    comment: str = ""
    out_of: float = 0
    is_offered: bool = False  # It is a team's, for a teammate who has not been confirmed.
    is_reopened: bool = False
    rubric: list[Item] = field(default_factory=list)
    who: str = ""
    previous: Previous | None = None


_NONE = Mark()


@dataclass
class Marks:
    """`by_key` is by cell. `unplaced` are the keys that have marks, but are no longer in the assignment."""

    by_key: dict[str, Mark] = field(default_factory=dict)
    unplaced: set[str] = field(default_factory=set)
    comment: str = ""  # On the whole submission.
    stale_total: float | None = None  # One score for a whole submission that has since changed.

    def get(self, key: str) -> Mark:
        return self.by_key.get(key, _NONE)


def standing_marks(assignment: Assignment, history: History, answers: dict[str, str], rubrics: Rubrics) -> Marks:
    """The marks that count for a student's work as it is now. `answers` has a digest for each cell, by its key."""
    record = rubrics.record
    own, content = record.on_student(history), history.counted.content
    confirmed = record.confirmed_teams(history)
    teams = confirmed or [team for team in history.teams if team.student == history.origin.teammate_of]
    shared = [event for team in teams for event in record.on_attempts(team.attempt_ids)]
    former = [
        event
        for event in record.on_attempts(history.former_ids)
        if isinstance(event, CellMark) and event.subject.answer == answers.get(event.subject.question)
    ]
    finder = MarkFinder(assignment, rubrics, answers, content, {event.number for event in shared})
    marks = Marks(comment=value_of(own, WholeComment, content) or value_of(shared, WholeComment, content) or "")
    by_key: dict[str, list[CellMark]] = {}
    # A student's own mark beats their team's, whichever came first.
    for event in (event for event in [*former, *shared, *own] if isinstance(event, CellMark)):
        if (key := finder.key_of(event.subject)) is not None:
            by_key.setdefault(key, []).append(_with_todays_rubric(event, rubrics))
        elif isinstance(event, Score):
            (marks.unplaced.discard if event.value is None else marks.unplaced.add)(event.subject.question)
    marks.by_key = {key: finder.mark(key, events) for key, events in by_key.items()}
    total = latest(own, WholeScore) or latest(shared, WholeScore)
    if total and (total.subject.content == content or (answers and total.subject.answer == digest(answers))):
        _share_out(total, assignment, marks, by_key, record)
    elif total:
        marks.stale_total = total.value
    for mark in marks.by_key.values():
        mark.is_offered = bool(history.origin.teammate_of) and not confirmed
    return marks


def _with_todays_rubric(event: CellMark, rubrics: Rubrics) -> CellMark:
    if isinstance(event, Score) and (items := rubrics.applied(event.subject.question, event.items)):
        return replace(event, value=score_for(items, event.subject.out_of))
    return event


@dataclass
class MarkFinder:
    """Works out one student's marks, cell by cell. `shared` has the numbers of their team's events."""

    assignment: Assignment
    rubrics: Rubrics
    answers: dict[str, str]
    content: str
    shared: set[int]

    def key_of(self, cell: MarkedCell) -> str | None:
        """Today's key for a cell that was marked, or None. If its id has changed, it is known by its answer."""
        parts, key = self.assignment.parts_by_key, cell.question
        exists = key in self.assignment.markable_keys
        is_written = key in parts and parts[key].kind == "manual"
        if exists and not (is_written and cell.content == self.content and cell.answer != self.answers.get(key)):
            return key
        same = [other for other, answer in self.answers.items() if answer == cell.answer and other in parts]
        return same[0] if len(same) == 1 else key if exists else None

    def _is_for_this_work(self, cell: MarkedCell, key: str) -> bool:
        return cell.content == self.content or (bool(cell.answer) and cell.answer == self.answers.get(key))

    def mark(self, key: str, events: list[CellMark]) -> Mark:
        current = [event for event in events if self._is_for_this_work(event.subject, key)]
        teams = [event for event in current if event.number in self.shared]
        score = latest(current, Score) or latest(teams, Score)
        extra = latest(current, ExtraCredit) or latest(teams, ExtraCredit)
        comment = value_of(current, Comment) or value_of(teams, Comment)
        mark = Mark(score.value if score else None, (extra and extra.value) or 0, comment or "")
        if score and (part := self.assignment.parts_by_key.get(key)):
            mark.rubric, mark.who = self.rubrics.applied(score.subject.question, score.items), score.who
            return self._for_todays_points(mark, score, part)
        stale = [event for event in events if not self._is_for_this_work(event.subject, key)]
        mark.previous = self._previous(stale)
        old_points = [event.number for event in (latest(stale, Score), latest(stale, ExtraCredit)) if event]
        new_points = [event.number for event in current if not isinstance(event, Comment)]
        mark.is_reopened = max(old_points, default=0) > max(new_points, default=0)
        return mark

    def _previous(self, stale: list[CellMark]) -> Previous | None:
        score, extra, comment = latest(stale, Score), latest(stale, ExtraCredit), latest(stale, Comment)
        if (event := score or extra or comment) is None:
            return None
        previous = Previous("The work has changed since it was marked.", attempt=event.subject.attempt)
        previous.extra, previous.comment = value_of(stale, ExtraCredit) or 0, value_of(stale, Comment) or ""
        if score:
            previous.score, previous.out_of = score.value, score.subject.out_of
            previous.rubric = self.rubrics.applied(score.subject.question, score.items)
        return previous

    def _for_todays_points(self, mark: Mark, score: Score, part: Part) -> Mark:
        mark.out_of, was_worth = part.points, score.subject.out_of
        if not score.value or not was_worth or was_worth == part.points:
            return mark
        decision = self.rubrics.record.on_question(NewPoints, part.step)
        is_for_this = (
            decision and decision.number > score.number and decision.subject.out_of == self.assignment.points[part.step]
        )
        decided = decision.value if decision and is_for_this else None
        if decided == "rescaled":
            return replace(mark, score=round(score.value * part.points / was_worth, 4))
        if decided == "kept" and score.value <= part.points:
            return mark
        if part.points > was_worth:
            return replace(mark, out_of=was_worth)
        reason = f"It was marked out of {was_worth:g}, and is now worth {part.points:g}."
        return replace(
            mark,
            score=None,
            rubric=[],
            out_of=was_worth,
            is_reopened=True,
            previous=Previous(reason, score.value, mark.extra, mark.comment, was_worth),
        )


def _share_out(
    total: WholeScore, assignment: Assignment, marks: Marks, events: dict[str, list[CellMark]], record: Record
) -> None:
    """One score for a whole submission fills its cells in order. A cell that was marked later keeps that mark."""
    decided = {part.key: ruling for part in assignment.parts if (ruling := record.ruling_on(part.step))}
    left = max(
        0, (total.value or 0) - sum(part.points for part in assignment.parts if decided.get(part.key) == "credited")
    )
    for part in (part for part in assignment.parts if part.key not in decided):
        share = 0 if part.step in assignment.bonuses else min(left, part.points)
        left = round(left - share, 6)
        if not any(isinstance(event, Score) and event.number > total.number for event in events.get(part.key, [])):
            marks.by_key[part.key] = Mark(share, comment=marks.get(part.key).comment, out_of=part.points, who=total.who)
