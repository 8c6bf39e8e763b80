"""The record of every attempt, mark and decision. It is only ever added to."""

import getpass
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

from pydantic import TypeAdapter, ValidationError

from autograder.course.database import transaction
from autograder.errors import UserError
from autograder.gradebook.attempts import Attempt

FORMAT = 1
_TABLES = """
CREATE TABLE IF NOT EXISTS journal (token TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS attempts (number INTEGER PRIMARY KEY, assignment TEXT NOT NULL, json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS entries (number INTEGER PRIMARY KEY, assignment TEXT NOT NULL, json TEXT NOT NULL);
"""


@dataclass(frozen=True)
class Entry:
    """A mark or a decision. A later one of the same kind about the same thing replaces it, and None takes it back.

    It belongs to an `attempt`, so it follows that work whatever its `student` is later called. `teammate` is set if
    it is only for one who handed in nothing, and `person` if there is no attempt. `content` and `answer` are digests
    of the files and of the marked part of them, and `out_of` is what the `question` was then worth.
    A score that comes from a rubric names its `items`.
    """

    kind: str
    value: Any = None
    student: str = ""
    attempt: str = ""
    teammate: str = ""
    person: str = ""
    content: str = ""
    question: str = ""
    answer: str = ""
    out_of: float = 0
    items: tuple[str, ...] = ()
    who: str = ""
    time: str = ""
    number: int = 0


_ENTRY, _ATTEMPT = TypeAdapter(Entry), TypeAdapter(Attempt)


@dataclass(frozen=True)
class Journal:
    """One assignment's part of the file."""

    path: Path
    id: str

    @property
    def token(self) -> str:
        """It tells this file from one that was made after it was lost."""
        with self._open() as database:
            return str(database.execute("SELECT token FROM journal").fetchone()[0])

    def entries(self, after: int = 0) -> list[Entry]:
        return [replace(entry, number=number) for number, entry in self._read("entries", _ENTRY, after)]

    def add(self, entries: Sequence[Entry], who: str = "") -> list[int]:
        """All or none, and on disk when this returns. Gives their numbers."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return self._append(
            "entries", _ENTRY, [replace(entry, time=now, who=entry.who or who or user_name()) for entry in entries]
        )

    def attempts(self) -> list[Attempt]:
        return list({attempt.id: attempt for _, attempt in self._read("attempts", _ATTEMPT, 0)}.values())

    def add_attempts(self, attempts: Sequence[Attempt]) -> None:
        self._append("attempts", _ATTEMPT, attempts)

    def _read(self, table: str, adapter: TypeAdapter[Any], after: int) -> list[tuple[int, Any]]:
        with self._open() as database:
            query = f"SELECT number, json FROM {table} WHERE assignment = ? AND number > ? ORDER BY number"
            rows = database.execute(query, [self.id, after]).fetchall()
        try:
            return [(number, adapter.validate_json(text)) for number, text in rows]
        except ValidationError:
            raise UserError(f"{self.path} is damaged. Restore it from a backup. It has been left as it was.") from None

    def _append(self, table: str, adapter: TypeAdapter[Any], things: Sequence[object]) -> list[int]:
        rows = [(self.id, adapter.dump_json(thing, exclude_defaults=True).decode()) for thing in things]
        if not rows:
            return []
        with self._open() as database:
            query = f"INSERT INTO {table} (assignment, json) VALUES (?, ?) RETURNING number"
            return [database.execute(query, row).fetchone()[0] for row in rows]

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


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "instructor"
