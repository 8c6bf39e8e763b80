"""Which of a student's marks stand. A mark belongs to the work that it was given for."""

from dataclasses import dataclass, field, replace
from typing import Annotated

from pydantic import Field

from autograder.course.assignment import Assignment, Part
from autograder.files import digest
from autograder.gradebook.decisions import Decisions, latest
from autograder.gradebook.histories import History
from autograder.gradebook.journal import Entry
from autograder.gradebook.rubric import Item, Rubrics, score_for

FIELDS = ("score", "extra", "comment")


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
    stale_total: float | None = None  # One score for a whole submission that has since changed.

    def get(self, key: str) -> Mark:
        return self.by_key.get(key, _NONE)


def standing_marks(assignment: Assignment, history: History, answers: dict[str, str], rubrics: Rubrics) -> Marks:
    decisions = rubrics.decisions
    own, content = decisions.on_student(history), history.counted.content
    confirmed = decisions.confirmed_teams(history)
    teams = confirmed or [team for team in history.teams if team.student == history.origin.teammate_of]
    shared = [entry for team in teams for entry in decisions.on_attempts(team.attempt_ids)]
    former = [each for each in decisions.on_attempts(history.former_ids) if each.answer == answers.get(each.question)]
    finder = MarkFinder(assignment, rubrics, answers, content)
    marks = Marks()
    by_key: dict[str, list[Entry]] = {}
    # A student's own entry beats their team's, whichever came first.
    for entry in (entry for entry in [*former, *shared, *own] if entry.kind in FIELDS):
        if (key := finder.key_of(entry)) is not None:
            items = rubrics.applied(entry.question, entry.items)
            by_key.setdefault(key, []).append(replace(entry, value=score_for(items, entry.out_of)) if items else entry)
        elif entry.kind == "score":
            (marks.unplaced.discard if entry.value is None else marks.unplaced.add)(entry.question)
    for key, entries in by_key.items():
        marks.by_key[key] = finder.mark(key, entries, {entry.number for entry in shared})
    total = latest(own, "total") or latest(shared, "total")
    if total and (total.content == content or (answers and total.answer == digest(answers))):
        _share_out(total, assignment, marks, by_key, decisions)
    elif total:
        marks.stale_total = total.value
    for mark in marks.by_key.values():
        mark.is_offered = bool(history.origin.teammate_of) and not confirmed
    return marks


@dataclass
class MarkFinder:
    assignment: Assignment
    rubrics: Rubrics
    answers: dict[str, str]
    content: str

    def key_of(self, entry: Entry) -> str | None:
        """A question whose id has changed is known by its answer, even if another has taken the id."""
        parts, key = self.assignment.parts_by_key, entry.question
        exists = not key or key in self.assignment.markable_keys
        is_written = key in parts and parts[key].kind == "manual"
        if exists and not (is_written and entry.content == self.content and entry.answer != self.answers.get(key)):
            return key
        same = [other for other, answer in self.answers.items() if answer == entry.answer and other in parts]
        return same[0] if len(same) == 1 else key if exists else None

    def _fits(self, entry: Entry, key: str) -> bool:
        return entry.content == self.content or (bool(entry.answer) and entry.answer == self.answers.get(key))

    def mark(self, key: str, entries: list[Entry], shared: set[int]) -> Mark:
        """`shared` are the numbers of the entries that are a team's."""
        current = [entry for entry in entries if self._fits(entry, key)]
        score, extra, comment = (
            latest(current, name) or latest([e for e in current if e.number in shared], name) for name in FIELDS
        )
        mark = Mark(score.value if score else None, extra.value if extra else 0, comment.value if comment else "")
        if score and (part := self.assignment.parts_by_key.get(key)):
            mark.rubric, mark.who = self.rubrics.applied(score.question, score.items), score.who
            return self._for_todays_points(mark, score, part)
        stale = [entry for entry in entries if not self._fits(entry, key)]
        old = [latest(stale, name) for name in FIELDS]
        if any(old):
            values = [entry.value if entry else None for entry in old]
            out_of = old[0].out_of if old[0] else 0
            mark.previous = Previous(
                "The work has changed since it was marked.", values[0], values[1] or 0, values[2] or "", out_of
            )
            mark.previous.attempt = next(entry.attempt for entry in old if entry)
            mark.previous.rubric = self.rubrics.applied(old[0].question, old[0].items) if old[0] else []
            last_given = max((entry.number for entry in old[:2] if entry), default=0)
            mark.is_reopened = last_given > max(
                (entry.number for entry in current if entry.kind != "comment"), default=0
            )
        return mark

    def _for_todays_points(self, mark: Mark, score: Entry, part: Part) -> Mark:
        mark.out_of = part.points
        if not score.value or not score.out_of or score.out_of == part.points:
            return mark
        decision = self.rubrics.decisions.on_question("points", part.step)
        is_for_this = (
            decision and decision.number > score.number and decision.out_of == self.assignment.points[part.step]
        )
        decided = decision.value if decision and is_for_this else None
        if decided == "rescaled":
            return replace(mark, score=round(score.value * part.points / score.out_of, 4))
        if decided == "kept" and score.value <= part.points:
            return mark
        if part.points > score.out_of:
            return replace(mark, out_of=score.out_of)
        reason = f"It was marked out of {score.out_of:g}, and is now worth {part.points:g}."
        return replace(
            mark,
            score=None,
            rubric=[],
            out_of=score.out_of,
            is_reopened=True,
            previous=Previous(reason, score.value, mark.extra, mark.comment, score.out_of),
        )


def _share_out(
    total: Entry, assignment: Assignment, marks: Marks, entries: dict[str, list[Entry]], decisions: Decisions
) -> None:
    """One score for a whole submission fills its cells in order. A cell that was marked later keeps that mark."""
    decided = {
        part.key: entry.value for part in assignment.parts if (entry := decisions.on_question("question", part.step))
    }
    left = max(0, total.value - sum(part.points for part in assignment.parts if decided.get(part.key) == "credited"))
    for part in (part for part in assignment.parts if part.key not in decided):
        share = 0 if part.step in assignment.bonuses else min(left, part.points)
        left = round(left - share, 6)
        if not any(entry.kind == "score" and entry.number > total.number for entry in entries.get(part.key, [])):
            marks.by_key[part.key] = Mark(share, comment=marks.get(part.key).comment, out_of=part.points, who=total.who)
