"""Looks up the journal's entries, and what course.toml has decided, by whom or what they are about."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from autograder.gradebook.histories import History
from autograder.gradebook.journal import Entry
from autograder.roster.people import Person
from autograder.roster.words import name_key


class Decisions:
    def __init__(self, entries: Iterable[Entry], aliases: dict[str, str]) -> None:
        self.aliases = aliases
        self.last_number = 0
        self._by_attempt: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._by_person: dict[str, list[Entry]] = defaultdict(list)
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
            elif entry.attempt:
                self._by_attempt[entry.attempt, entry.teammate].append(entry)
            elif entry.person:
                self._by_person[name_key(entry.person)].append(entry)
            else:
                self._general[entry.kind, entry.question] = entry

    def on_attempts(self, ids: Iterable[str], teammate: str = "") -> list[Entry]:
        found = (
            entry
            for id in ids
            for entry in self._by_attempt.get((id, teammate), [])
            if entry.number not in self._undone
        )
        return sorted(found, key=lambda entry: entry.number)

    def on_person(self, person: Person | None) -> list[Entry]:
        keys = set(map(name_key, [*person.ids, person.reference])) if person else set()
        return sorted((entry for key in keys for entry in self._by_person.get(key, [])), key=lambda entry: entry.number)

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
