"""Which of a student's marks stand. A mark belongs to the work that it was given for."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Annotated

from pydantic import Field

from autograder.course.assignment import Assignment, Part
from autograder.files import digest
from autograder.gradebook.answers import NO_ANSWER
from autograder.gradebook.attempts import History
from autograder.gradebook.events import (
    CellMark,
    Comment,
    ExtraCredit,
    MarkedCell,
    NewData,
    NewPoints,
    Score,
    StudentEvent,
    WholeComment,
    WholeScore,
    Work,
)
from autograder.gradebook.marked_work import WorkComparer
from autograder.gradebook.record import latest, value_of
from autograder.gradebook.rubric import Item, Rubrics, score_for
from autograder.gradebook.submissions import StoredSubmission


class Cause(Enum):
    """What has changed, so that a mark no longer stands."""

    WORK = auto()
    DATA = auto()
    POINTS = auto()


_REASONS = {
    Cause.WORK: "The work has changed since it was marked.",
    Cause.DATA: "Data or given code that this answer uses has changed since it was marked.",
}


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
    cause: Annotated[Cause, Field(exclude=True)] = Cause.POINTS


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

    @property
    def typed_score(self) -> float | None:
        """The score, unless it is what the rubric items add up to."""
        return None if self.rubric and self.score == score_for(self.rubric, self.out_of) else self.score


_NONE = Mark()


@dataclass
class Marks:
    """All that stands for one student. `unplaced` has the keys of marked cells that the assignment has lost."""

    by_key: dict[str, Mark] = field(default_factory=dict)
    unplaced: set[str] = field(default_factory=set)
    comments: list[str] = field(default_factory=list)  # On the whole submission.
    whole_score: float | None = None
    is_marked_since_whole_score: bool = False
    stale_whole_score: float | None = None  # One that was given for work which has since changed.

    def get(self, key: str) -> Mark:
        return self.by_key.get(key, _NONE)


@dataclass
class CurrentWork:
    """A student's attempt that counts, against which an event's subject is compared."""

    assignment: Assignment
    content: str
    submission: StoredSubmission
    comparer: WorkComparer

    def is_same(self, key: str, marked: Work) -> bool:
        """Whether a cell's work is as it was when it was `marked`."""
        if marked.content == self.content:
            return True
        is_same_answer = bool(marked.answer) and marked.answer == self.submission.answers.get(key)
        if (part := self.assignment.parts_by_key.get(key)) is None:
            return is_same_answer
        file = self.submission.result.source if self.submission.result else ""
        if self.comparer.was_another_question(key, marked, file) if part.kind == "manual" else not is_same_answer:
            return False
        is_same_work = self.comparer.is_same(key, marked, self.content, file)
        return is_same_answer if is_same_work is None else is_same_work

    def is_all_same(self, work: Work) -> bool:
        answers = self.submission.answers
        if work.content == self.content or not answers or work.answer != digest(answers):
            return work.content == self.content
        return all(self.is_same(key, replace(work, answer=answer)) for key, answer in answers.items())


def standing_marks(history: History, work: CurrentWork, rubrics: Rubrics) -> Marks:
    """Returns the marks that count for a student's work as it is now."""
    record = rubrics.record
    own, content, answers = record.on_student(history), work.content, work.submission.answers
    confirmed = record.confirmed_teams(history)
    teams = confirmed or [team for team in history.teams if team.student == history.origin.teammate_of]
    shared = [event for team in teams for event in record.on_attempts(team.attempt_ids)]
    former = [event for event in record.on_attempts(history.former_ids) if isinstance(event, CellMark)]
    former = [event for event in former if event.subject.answer == answers.get(event.subject.question)]
    finder = MarkFinder(work, rubrics, {event.number for event in shared})
    marks = Marks(comments=[event.value for event in whole_comments([*shared, *own], content) if event.value])
    by_key: dict[str, list[CellMark]] = {}
    # A student's own mark beats their team's, whichever came first.
    for event in (event for event in [*former, *shared, *own] if isinstance(event, CellMark)):
        if (key := finder.key_of(event.subject)) is not None:
            by_key.setdefault(key, []).append(_with_todays_rubric(event, rubrics))
        elif isinstance(event, Score):
            (marks.unplaced.discard if event.value is None else marks.unplaced.add)(event.subject.question)
    marks.by_key = {key: finder.mark(key, events) for key, events in by_key.items()}
    total = latest(own, WholeScore) or latest(shared, WholeScore)
    if total and work.is_all_same(total.subject):
        marks.whole_score = total.value
        later = [each for events in by_key.values() for each in events if each.number > total.number]
        marks.is_marked_since_whole_score = any(not isinstance(each, Comment) for each in later)
    elif total:
        marks.stale_whole_score = total.value
    for mark in marks.by_key.values():
        mark.is_offered = bool(history.origin.teammate_of) and not confirmed
    return marks


def whole_comments(events: list[StudentEvent], content: str) -> list[WholeComment]:
    """Returns each marker's latest comment on these files. A take-back from somebody who has none clears them all."""
    standing: dict[tuple[str, str], WholeComment] = {}
    for event in (event for event in events if isinstance(event, WholeComment) and event.subject.content == content):
        author = event.who, event.subject.teammate
        if event.value is not None:
            standing[author] = event
        elif not standing.pop(author, None):
            standing = {key: each for key, each in standing.items() if key[1] != event.subject.teammate}
    return list(standing.values())


def _with_todays_rubric(event: CellMark, rubrics: Rubrics) -> CellMark:
    if not isinstance(event, Score) or event.is_typed:
        return event
    items = rubrics.applied(event.subject.question, event.items)
    return replace(event, value=score_for(items, event.subject.out_of)) if items else event


@dataclass
class MarkFinder:
    """Works out one student's marks, cell by cell. `shared` has the numbers of their team's events."""

    work: CurrentWork
    rubrics: Rubrics
    shared: set[int]

    def key_of(self, cell: MarkedCell) -> str | None:
        """Today's key for a cell that was marked, or None. If its id has changed, it is known by its answer."""
        parts, key = self.work.assignment.parts_by_key, cell.question
        answers = self.work.submission.answers
        exists = key in self.work.assignment.markable_keys
        is_written = key in parts and parts[key].kind == "manual"
        if exists and not (is_written and cell.content == self.work.content and cell.answer != answers.get(key)):
            return key
        if exists and cell.answer == NO_ANSWER:
            return key
        same = [other for other, answer in answers.items() if answer == cell.answer and other in parts]
        return same[0] if len(same) == 1 else key if exists else None

    def _why_stale(self, event: CellMark, key: str) -> Cause | None:
        cell, assignment = event.subject, self.work.assignment
        if not self.work.is_same(key, cell):
            return Cause.WORK
        if not cell.data or cell.data == self.work.submission.data.get(key, cell.data) or isinstance(event, Comment):
            return None
        decision = self.rubrics.record.on_question(NewData, assignment.parts_by_key[key].step)
        is_kept = decision and decision.number > event.number and self.work.submission.data[key] in decision.data
        return None if is_kept else Cause.DATA

    def mark(self, key: str, events: list[CellMark]) -> Mark:
        current = [event for event in events if not self._why_stale(event, key)]
        teams = [event for event in current if event.number in self.shared]
        score = latest(current, Score) or latest(teams, Score)
        extra = latest(current, ExtraCredit) or latest(teams, ExtraCredit)
        comment = value_of(current, Comment) or value_of(teams, Comment)
        mark = Mark(score.value if score else None, (extra and extra.value) or 0, comment or "")
        if score and (part := self.work.assignment.parts_by_key.get(key)):
            mark.rubric, mark.who = self.rubrics.applied(score.subject.question, score.items), score.who
            return self._for_todays_points(mark, score, part)
        stale = [event for event in events if event not in current]
        mark.previous = self._previous(stale, key)
        old_points = [event.number for event in (latest(stale, Score), latest(stale, ExtraCredit)) if event]
        new_points = [event.number for event in current if not isinstance(event, Comment)]
        mark.is_reopened = max(old_points, default=0) > max(new_points, default=0)
        return mark

    def _previous(self, stale: list[CellMark], key: str) -> Previous | None:
        score, extra, comment = latest(stale, Score), latest(stale, ExtraCredit), latest(stale, Comment)
        if (event := score or extra or comment) is None:
            return None
        cause = self._why_stale(event, key) or Cause.WORK
        previous = Previous(_REASONS[cause], attempt=event.subject.attempt if cause is Cause.WORK else "", cause=cause)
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
        is_for_today = decision and decision.subject.out_of == self.work.assignment.points[part.step]
        decided = decision.value if decision and is_for_today and decision.number > score.number else None
        if decided == "rescaled":
            return replace(mark, score=round(score.value * part.points / was_worth, 4))
        if decided == "kept" and score.value <= part.points:
            return mark
        if part.points > was_worth:
            return replace(mark, out_of=was_worth)
        reason = f"It was marked out of {was_worth:g}, and is now worth {part.points:g}."
        previous = Previous(reason, score.value, mark.extra, mark.comment, was_worth)
        return replace(mark, score=None, rubric=[], out_of=was_worth, is_reopened=True, previous=previous)
