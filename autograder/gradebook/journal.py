"""The record of every attempt, mark and decision. It is only ever added to."""

import getpass
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import TypeAdapter

from autograder.course.nbgrader.database import transaction
from autograder.errors import UserError
from autograder.gradebook.attempts import Attempt
from autograder.gradebook.events import Comment, Event, Undo, WholeComment

FORMAT = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS attempts (number INTEGER PRIMARY KEY, assignment TEXT NOT NULL, json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS entries (number INTEGER PRIMARY KEY, assignment TEXT NOT NULL, json TEXT NOT NULL);
"""


_COPIED = "CREATE TABLE IF NOT EXISTS copied (assignment TEXT PRIMARY KEY, events INTEGER NOT NULL)"
_ATTEMPT = TypeAdapter(Attempt)
Row = TypeVar("Row")
Table = Literal["attempts", "entries"]
TABLES: tuple[Table, ...] = ("attempts", "entries")


@dataclass(frozen=True)
class Journal:
    """One assignment's part of the file."""

    path: Path
    id: str

    def events(self, after: int = 0) -> list[Event]:
        """The events whose number is above `after`, oldest first."""
        return self._read("entries", _parse_event, after)

    def add(self, events: Sequence[Event], who: str = "") -> list[int]:
        """Writes all of the events to disk or none, and returns their numbers."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        stamped = [replace(event, time=now, who=event.who or who or user_name(), number=0) for event in events]
        return self._append("entries", list(map(_event_json, stamped)))

    def attempts(self) -> list[Attempt]:
        """The latest version of each attempt."""
        every = self._read("attempts", lambda _, text: _ATTEMPT.validate_json(text), after=0)
        return list({attempt.id: attempt for attempt in every}.values())

    def add_attempts(self, attempts: Sequence[Attempt]) -> None:
        self._append("attempts", [_ATTEMPT.dump_json(each, exclude_defaults=True).decode() for each in attempts])

    def rows(self, table: Table, after: int = 0) -> list[tuple[int, str]]:
        """The number and the JSON of each row as it is stored."""
        with self._open() as database:
            query = f"SELECT number, json FROM {table} WHERE assignment = ? AND number > ? ORDER BY number"
            return database.execute(query, [self.id, after]).fetchall()

    def add_missing(self, table: Table, copied: list[tuple[int, str]]) -> None:
        """Adds the rows of a copy that the journal lacks. They get new numbers, so each `Undo` is made to match."""
        present: dict[str, list[int]] = {}
        for number, text in self.rows(table):
            present.setdefault(text, []).append(number)
        renumbered = {}
        with self._open() as database:
            for number, text in copied:
                if present.get(text):
                    renumbered[number] = present[text].pop(0)
                    continue
                if table == "entries" and isinstance(event := _parse_event(0, text), Undo):
                    text = _event_json(replace(event, value=[renumbered[n] for n in event.value if n in renumbered]))
                renumbered[number] = self._insert(database, table, text)

    @property
    def copied(self) -> int | None:
        """How many events gradebook.db had a copy of when we last wrote to it, or None if that is not known."""
        with self._open() as database:
            database.execute(_COPIED)
            row = database.execute("SELECT events FROM copied WHERE assignment = ?", [self.id]).fetchone()
        return row[0] if row else None

    def set_copied(self, events: int) -> None:
        if events != self.copied:
            with self._open() as database:
                database.execute("REPLACE INTO copied VALUES (?, ?)", [self.id, events])

    def _read(self, table: Table, parse: Callable[[int, str], Row], after: int) -> list[Row]:
        rows = self.rows(table, after)
        try:
            return [parse(number, text) for number, text in rows]
        except (ValueError, LookupError, TypeError):
            problem = "is damaged, or from a newer version of autograder"
            raise UserError(f"{self.path} {problem}. Restore it from a backup. It has been left as it was.") from None

    def _append(self, table: Table, texts: list[str]) -> list[int]:
        if not texts:
            return []
        with self._open() as database:
            return [self._insert(database, table, text) for text in texts]

    def _insert(self, database: sqlite3.Connection, table: Table, text: str) -> int:
        query = f"INSERT INTO {table} (assignment, json) VALUES (?, ?) RETURNING number"
        return int(database.execute(query, [self.id, text]).fetchone()[0])

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with transaction(self.path) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise UserError(f"{self.path} was written by a newer version of autograder. Upgrade to use it.")
            if version == 0:
                database.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} PRAGMA user_version = {FORMAT}; COMMIT;")
            yield database


def _classes_by_kind(base: type[Event]) -> dict[str, type[Event]]:
    found = {base.kind: base} if "kind" in vars(base) and base is not WholeComment else {}
    for subclass in base.__subclasses__():
        found |= _classes_by_kind(subclass)
    return found


_EVENT_CLASSES = _classes_by_kind(Event)


_adapter_for: Callable[[Any], TypeAdapter[Event]] = cache(TypeAdapter)  # By class. Each takes a while to build.


def _parse_event(number: int, text: str) -> Event:
    """Reads one row, in which the subject's fields stand beside the event's own."""
    row = json.loads(text)
    event_class = _EVENT_CLASSES[row["kind"]]
    if event_class is Comment and "question" not in row:
        event_class = WholeComment
    return _adapter_for(event_class).validate_python({"value": None, **row, "subject": row, "number": number})


def _event_json(event: Event) -> str:
    row = _adapter_for(type(event)).dump_python(event, mode="json", exclude_defaults=True)
    subject = row.pop("subject", {})
    return json.dumps({"kind": event.kind, **subject, **row})


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "instructor"
