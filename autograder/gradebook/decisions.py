"""Looks up the journal's entries, and what course.toml has decided, by whom or what they are about."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from autograder.gradebook.attempts import Attempt
from autograder.gradebook.histories import History
from autograder.gradebook.journal import Entry
from autograder.roster.directory import Directory
from autograder.roster.people import Person


class Decisions:
    def __init__(self, entries: Iterable[Entry], aliases: dict[str, str], directory: Directory | None) -> None:
        self.aliases, self._directory = aliases, directory
        self.about_nobody: dict[tuple[str, str], Entry] = {}  # Those for a person who is not on today's roster.
        self.last_number = 0
        self._by_attempt: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._by_person: dict[int, list[Entry]] = defaultdict(list)
        self._general: dict[tuple[str, str], Entry] = {}
        self._items: dict[str, dict[str, Entry]] = defaultdict(dict)
        self._undone: set[int] = set()
        self.add(entries)

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.last_number = entry.number
            if entry.kind == "undo":
                self._undone.update(entry.value)
            elif entry.kind in ("item", "item copy"):
                self._items[entry.question][entry.items[0]] = entry
            elif entry.attempt or entry.person:
                self._by_attempt[entry.attempt, entry.teammate].append(entry)
                self._add_for_person(entry)
            else:
                self._general[entry.kind, entry.question] = entry

    @property
    def about_students(self) -> list[Entry]:
        every = (
            entry for entries in self._by_attempt.values() for entry in entries if entry.number not in self._undone
        )
        return sorted(every, key=lambda entry: entry.number)

    def _add_for_person(self, entry: Entry) -> None:
        found = self._directory.labelled(entry.person) if self._directory and entry.person else []
        if len(found) == 1:
            self._by_person[found[0].row].append(entry)
        elif not entry.attempt:
            self.about_nobody[entry.person, entry.kind] = entry

    def on_attempt(self, attempt: Attempt) -> list[Entry]:
        """On this copy of it, or on it in whatever download."""
        return self.on_attempts([attempt.id, attempt.handing_in])

    def on_attempts(self, ids: Iterable[str], teammate: str = "") -> list[Entry]:
        found = (
            entry
            for id in ids
            for entry in self._by_attempt.get((id, teammate), [])
            if entry.number not in self._undone
        )
        return sorted(found, key=lambda entry: entry.number)

    def on_person(self, person: Person | None) -> list[Entry]:
        return self._by_person.get(person.row, []) if person else []

    def on_student(self, history: History) -> list[Entry]:
        """Oldest first. What was entered for a teammate stays theirs when they hand in work of their own."""
        entries = [] if history.origin.teammate_of else self.on_attempts(history.attempt_ids)
        entries += [
            entry for team in history.teams for entry in self.on_attempts(team.attempt_ids, history.teammate_key)
        ]
        return sorted(entries + self.on_person(history.person), key=lambda entry: entry.number)

    def on_question(self, kind: str, question: str) -> Entry | None:
        entry = self._general.get((kind, question))
        return entry if entry and entry.value is not None else None

    def who_marked_since(self, numbers: list[int]) -> str:
        """Whoever has made a later entry for the work and the question that these were for, if anybody has."""
        every = self.about_students
        marked = {(entry.attempt, entry.teammate, entry.question) for entry in every if entry.number in numbers}
        later = (each for each in every if each.number > max(numbers))
        return next((each.who for each in later if (each.attempt, each.teammate, each.question) in marked), "")

    def rubric_items(self, key: str) -> dict[str, Entry]:
        """The latest entry for each, by its id."""
        return self._items.get(key, {})

    def confirmed_teams(self, history: History) -> list[History]:
        """Those whose marks the instructor has said are this student's too, if only by marking their copy."""
        confirmed = []
        for team in history.teams:
            own = self.on_attempts(team.attempt_ids, history.teammate_key)
            was_marked = any(entry.kind == "score" and entry.value is not None for entry in own)
            if was_marked or value_of(own, "accepted") or value_of(self.on_attempts(team.attempt_ids), "team"):
                confirmed.append(team)
        return confirmed


def latest(entries: list[Entry], kind: str, content: str | None = None) -> Entry | None:
    """The entry that stands, if one does. With a `content`, only those that were made for these very files count."""
    fitting = (entry for entry in reversed(entries) if entry.kind == kind and content in (None, entry.content))
    entry = next(fitting, None)
    return entry if entry and entry.value is not None else None


def value_of(entries: list[Entry], kind: str, content: str | None = None) -> Any:
    entry = latest(entries, kind, content)
    return entry.value if entry else None
