"""The record of every attempt, mark and decision. It is only ever added to."""

import getpass
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from pydantic import TypeAdapter

from autograder.course.nbgrader.database import transaction
from autograder.errors import UserError
from autograder.gradebook.attempts import Attempt
from autograder.gradebook.events import Comment, Event, WholeComment

FORMAT = 1
_TABLES = """
CREATE TABLE IF NOT EXISTS journal (token TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS attempts (number INTEGER PRIMARY KEY, assignment TEXT NOT NULL, json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS entries (number INTEGER PRIMARY KEY, assignment TEXT NOT NULL, json TEXT NOT NULL);
"""


_ATTEMPT = TypeAdapter(Attempt)
Row = TypeVar("Row")


@dataclass(frozen=True)
class Journal:
    """One assignment's part of the file."""

    path: Path
    id: str

    @property
    def token(self) -> str:
        """A random id, which tells this file from one that was made in its place after it was lost."""
        with self._open() as database:
            return str(database.execute("SELECT token FROM journal").fetchone()[0])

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

    def _read(self, table: str, parse: Callable[[int, str], Row], after: int) -> list[Row]:
        with self._open() as database:
            query = f"SELECT number, json FROM {table} WHERE assignment = ? AND number > ? ORDER BY number"
            rows = database.execute(query, [self.id, after]).fetchall()
        try:
            return [parse(number, text) for number, text in rows]
        except (ValueError, LookupError, TypeError):
            problem = "is damaged, or from a newer version of autograder"
            raise UserError(f"{self.path} {problem}. Restore it from a backup. It has been left as it was.") from None

    def _append(self, table: str, texts: list[str]) -> list[int]:
        if not texts:
            return []
        with self._open() as database:
            query = f"INSERT INTO {table} (assignment, json) VALUES (?, ?) RETURNING number"
            return [database.execute(query, [self.id, text]).fetchone()[0] for text in texts]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with transaction(self.path) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise UserError(f"{self.path} was written by a newer version of autograder. Upgrade to use it.")
            if version == 0:
                token = f"INSERT INTO journal SELECT '{uuid4().hex}' WHERE NOT EXISTS (SELECT 1 FROM journal);"
                database.executescript(f"BEGIN IMMEDIATE; {_TABLES} {token} PRAGMA user_version = {FORMAT}; COMMIT;")
            yield database


def _classes_by_kind(base: type[Event]) -> dict[str, type[Event]]:
    found = {base.kind: base} if "kind" in vars(base) and base is not WholeComment else {}
    for subclass in base.__subclasses__():
        found |= _classes_by_kind(subclass)
    return found


_EVENT_CLASSES = _classes_by_kind(Event)
_ADAPTERS: dict[type[Event], TypeAdapter[Event]] = {
    each: TypeAdapter(each) for each in [*_EVENT_CLASSES.values(), WholeComment]
}


def _parse_event(number: int, text: str) -> Event:
    """Reads one row, in which the subject's fields stand beside the event's own."""
    row = json.loads(text)
    event_class = _EVENT_CLASSES[row["kind"]]
    if event_class is Comment and "question" not in row:
        event_class = WholeComment
    return _ADAPTERS[event_class].validate_python({"value": None, **row, "subject": row, "number": number})


def _event_json(event: Event) -> str:
    row = _ADAPTERS[type(event)].dump_python(event, mode="json", exclude_defaults=True)
    subject = row.pop("subject", {})
    return json.dumps({"kind": event.kind, **subject, **row})


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "instructor"
