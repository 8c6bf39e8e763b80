"""The journal's events in memory, indexed by the attempt, person or question that they are about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, Protocol, TypeVar

from autograder.gradebook.attempts import Attempt, History
from autograder.gradebook.events import (
    Accepted,
    CaseRuling,
    CellMark,
    Event,
    ItemEdit,
    QuestionEvent,
    Ruling,
    Score,
    StudentEvent,
    Team,
    Undo,
)
from autograder.platforms.people import Person
from autograder.roster.matcher import Directory

AboutStudent = TypeVar("AboutStudent", bound=StudentEvent)
AboutQuestion = TypeVar("AboutQuestion", bound=QuestionEvent)
Value = TypeVar("Value", covariant=True)


class Record:
    """Every look-up returns events oldest first, without those that were undone. `aliases` are course.toml's."""

    def __init__(self, events: Iterable[Event], aliases: dict[str, str], directory: Directory | None) -> None:
        self.aliases, self._directory = aliases, directory
        self.last_number = 0
        self.for_unknown_people: dict[tuple[str, type[Event]], StudentEvent] = {}  # Not on today's roster.
        self._by_attempt: dict[tuple[str, str], list[StudentEvent]] = defaultdict(list)
        self._by_person: dict[int, list[StudentEvent]] = defaultdict(list)
        self._by_question: dict[tuple[type[Event], str], QuestionEvent] = {}
        self._by_case: dict[str, dict[str, CaseRuling]] = defaultdict(dict)
        self._items: dict[str, dict[str, ItemEdit]] = defaultdict(dict)
        self._undone: set[int] = set()
        self.add(events)

    def add(self, events: Iterable[Event]) -> None:
        for event in events:
            self.last_number = event.number
            match event:
                case Undo(numbers):
                    self._undone.update(numbers)
                case ItemEdit(slot):
                    self._items[slot.question][slot.items[0]] = event
                case CaseRuling(subject, _, case):
                    self._by_case[subject.question][case] = event
                case QuestionEvent(subject):
                    self._by_question[type(event), subject.question] = event
                case StudentEvent(work):
                    self._by_attempt[work.attempt, work.teammate].append(event)
                    self._add_for_person(event)

    def _add_for_person(self, event: StudentEvent) -> None:
        label = event.subject.person
        found = self._directory.labelled(label) if self._directory and label else []
        if len(found) == 1:
            self._by_person[found[0].row].append(event)
        elif not event.subject.attempt:
            self.for_unknown_people[label, type(event)] = event

    def _in_order(self, events: Iterable[StudentEvent]) -> list[StudentEvent]:
        return sorted((event for event in events if event.number not in self._undone), key=lambda event: event.number)

    def on_all_students(self) -> list[StudentEvent]:
        return self._in_order(event for events in self._by_attempt.values() for event in events)

    def on_attempt(self, attempt: Attempt) -> list[StudentEvent]:
        """The events about this attempt, or about a copy of it in another download."""
        return self.on_attempts([attempt.id, attempt.handing_in])

    def on_attempts(self, ids: Iterable[str], teammate: str = "") -> list[StudentEvent]:
        return self._in_order(event for id in ids for event in self._by_attempt.get((id, teammate), []))

    def on_person(self, person: Person | None) -> list[StudentEvent]:
        return self._by_person.get(person.row, []) if person else []

    def on_student(self, history: History) -> list[StudentEvent]:
        """A student's events, with those from when they were only named as somebody's teammate."""
        events = [] if history.origin.teammate_of else self.on_attempts(history.attempt_ids)
        for team in history.teams:
            events += self.on_attempts(team.attempt_ids, history.teammate_key)
        return self._in_order(events + self.on_person(history.person))

    def on_question(self, kind: type[AboutQuestion], step: str) -> AboutQuestion | None:
        """The decision of this kind that is in force for a step."""
        event = self._by_question.get((kind, step))
        return event if isinstance(event, kind) and event.value is not None else None

    def ruling_on(self, step: str) -> Literal["dropped", "credited"] | None:
        ruling = self.on_question(Ruling, step)
        return ruling.value if ruling else None

    def case_rulings(self, step: str) -> dict[str, CaseRuling]:
        """The rulings that are in force on a step's unconfirmed cases, by case."""
        return {case: event for case, event in self._by_case.get(step, {}).items() if event.value}

    def rubric_items(self, key: str) -> dict[str, ItemEdit]:
        """The latest event for each item of a cell's rubric, by the item's id."""
        return self._items.get(key, {})

    def who_marked_since(self, numbers: list[int]) -> str:
        """The name of whoever has marked the same cells after the events with these numbers, or ""."""
        marks = [event for event in self.on_all_students() if isinstance(event, CellMark)]
        cells = {_cell_of(mark) for mark in marks if mark.number in numbers}
        return next((mark.who for mark in marks if mark.number > max(numbers) and _cell_of(mark) in cells), "")

    def confirmed_teams(self, history: History) -> list[History]:
        """The teams whose grade the instructor has confirmed for this student. Marking their copy confirms it too."""
        confirmed = []
        for team in history.teams:
            own = self.on_attempts(team.attempt_ids, history.teammate_key)
            was_marked = any(isinstance(event, Score) and event.value is not None for event in own)
            if was_marked or latest(own, Accepted) or value_of(self.on_attempts(team.attempt_ids), Team):
                confirmed.append(team)
        return confirmed


def _cell_of(mark: CellMark) -> tuple[str, str, str]:
    return mark.subject.attempt, mark.subject.teammate, mark.subject.question


def latest(events: Sequence[StudentEvent], kind: type[AboutStudent], content: str | None = None) -> AboutStudent | None:
    """The last event of this kind, unless it takes a decision back. With `content`, only those for such files count."""
    for event in reversed(events):
        if isinstance(event, kind) and content in (None, event.subject.content):
            return event if event.value is not None else None
    return None


class _WithValue(Protocol[Value]):
    @property
    def value(self) -> Value | None: ...


def value_of(events: Sequence[StudentEvent], kind: type[_WithValue[Value]], content: str | None = None) -> Value | None:
    """The value of the event that `latest` finds, or None."""
    assert issubclass(kind, StudentEvent)
    event = latest(events, kind, content)
    return event.value if event else None
