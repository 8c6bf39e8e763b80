"""Takes in what was entered in nbgrader's gradebook, by the formgrader or by any other tool.

A table of our own in that file says, for each student, what work was shown and what marks we wrote. It changes in the
same transaction as they do, so whatever differs from it is an edit, and was made for that work. A second table holds
a copy of the journal, by which reconciler.py tells which of the two files is the older.
"""

import math
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from pydantic import TypeAdapter

from autograder.course.assignment import cell_key
from autograder.course.nbgrader.database import transaction
from autograder.errors import UserError
from autograder.gradebook.events import CellMark, Comment, ExtraCredit, MarkedCell, Score, Work
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.journal import TABLES, Journal

Value = int | float | str | None
Entered = Score | ExtraCredit | Comment
WHO = "formgrader"
_TABLES = [
    "autograder_shown (assignment, student, json, PRIMARY KEY (assignment, student))",
    "autograder_journal (assignment, part, number, json, PRIMARY KEY (assignment, part, number))",
]
FOR_ASSIGNMENT = """
    JOIN base_cell cell ON cell.id = entry.cell_id
    JOIN notebook ON notebook.id = cell.notebook_id
    JOIN submitted_notebook ON submitted_notebook.id = entry.notebook_id
    JOIN submitted_assignment submitted ON submitted.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted.assignment_id AND assignment.name = ?"""
_GRADES = f"""SELECT student_id, timestamp, notebook.name, cell.name, manual_score, extra_credit,
    coalesce(grade_cells.max_score, task_cells.max_score) FROM grade entry {FOR_ASSIGNMENT}
    LEFT JOIN grade_cells ON grade_cells.id = cell.id LEFT JOIN task_cells ON task_cells.id = cell.id"""
_COMMENTS = (
    f"SELECT student_id, timestamp, notebook.name, cell.name, manual_comment FROM comment entry {FOR_ASSIGNMENT}"
)
_COLUMNS: dict[type[CellMark], tuple[str, str]] = {
    Score: ("grade", "manual_score"),
    ExtraCredit: ("grade", "extra_credit"),
    Comment: ("comment", "manual_comment"),
}


@dataclass
class Shown:
    """What we last wrote for one student, and for which work."""

    about: Work
    answers: dict[str, str]
    submitted_at: str = ""
    data: dict[str, str] = field(default_factory=dict)
    values: dict[str, Value] = field(default_factory=dict)  # By `value_key`.
    # By cell key, the extra credit that is nobody's mark, and only makes nbgrader's total equal a whole score.
    balance: dict[str, float] = field(default_factory=dict)

    def event_for(self, entered: Entered, time: str | None) -> Entered:
        """Returns a value from the gradebook as a mark on the work that was shown."""
        key = entered.subject.question
        work = replace(self.about, answer=self.answers.get(key, ""))
        if not _is_same_time(time, self.submitted_at):  # nbgrader has graded a version that we don't know.
            work = replace(work, content="unknown", answer="")
        if isinstance(entered, ExtraCredit) and entered.value:
            entered = replace(entered, value=round(entered.value - self.balance.get(key, 0), 6) or None)
        return replace(entered, subject=replace(entered.subject, **vars(work), data=self.data.get(key, "")), who=WHO)


_SHOWN = TypeAdapter(Shown)
_parse_shown = lru_cache(maxsize=8192)(_SHOWN.validate_json)  # One command looks for edits several times.


def value_key(kind: type[CellMark], key: str) -> str:
    return f"{kind.kind} {key}"


@contextmanager
def locked(path: Path) -> Iterator[sqlite3.Connection]:
    """A transaction on the gradebook, during which nobody else can write to it."""
    with transaction(path) as database:
        database.execute("BEGIN IMMEDIATE")
        for table in _TABLES:
            database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        yield database


@contextmanager
def editing(folder: OutputFolder) -> Iterator[sqlite3.Connection]:
    """Like `locked`, and it ends by bringing the gradebook's copy of the journal up to date."""
    where = "FROM autograder_journal WHERE assignment = ? AND part = ?"
    with locked(folder.gradebook) as database:
        yield database
        for table in TABLES:
            (last,) = database.execute(f"SELECT max(number) {where}", [folder.id, table]).fetchone()
            rows = [(folder.id, table, *row) for row in folder.journal.rows(table, after=last or 0)]
            database.executemany("INSERT INTO autograder_journal VALUES (?, ?, ?, ?)", rows)
        (count,) = database.execute(f"SELECT count(*) {where}", [folder.id, "entries"]).fetchone()
    folder.journal.set_copied(count)


def read_shown(database: sqlite3.Connection, id: str, only: str | None = None) -> dict[str, Shown]:
    """Returns what we last wrote, by student. The values are shared, and must not be changed."""
    query = "SELECT student, json FROM autograder_shown WHERE assignment = ? AND student = coalesce(?, student)"
    rows = database.execute(query, [id, only])
    return {student: _parse_shown(text) for student, text in rows}


def shown_students(database: sqlite3.Connection, id: str) -> set[str]:
    return {
        student for (student,) in database.execute("SELECT student FROM autograder_shown WHERE assignment = ?", [id])
    }


def write_shown(database: sqlite3.Connection, id: str, student: str, shown: Shown) -> None:
    text = _SHOWN.dump_json(shown, exclude_defaults=True).decode()
    database.execute("REPLACE INTO autograder_shown VALUES (?, ?, ?)", [id, student, text])


def take_in(database: sqlite3.Connection, journal: Journal, first_seen: dict[str, Shown]) -> None:
    """Adds the edits to the journal. `first_seen` is for students new to it."""
    known, edits, changed = first_seen | read_shown(database, journal.id), [], {}
    if _is_as_written(database, journal.id, known):
        return
    for time, entered in entered_marks(database, journal.id):
        student, key = entered.subject.student, value_key(type(entered), entered.subject.question)
        if (shown := known.get(student)) and entered.value != shown.values.get(key):
            edits.append(shown.event_for(entered, time))
            known[student] = changed[student] = replace(shown, values=shown.values | {key: entered.value})
    journal.add(edits)
    for student, shown in changed.items():
        write_shown(database, journal.id, student, shown)


def _is_as_written(database: sqlite3.Connection, id: str, known: dict[str, Shown]) -> bool:
    """Whether the gradebook has exactly the marks that we wrote. This is quick, since it reads no empty cell."""
    found = {}
    for kind, (table, column) in _COLUMNS.items():
        query = f"SELECT student_id, notebook.name, cell.name, {column} FROM {table} entry {FOR_ASSIGNMENT}"
        for student, notebook, name, value in database.execute(f"{query} WHERE {column} IS NOT NULL", [id]):
            if student in known:
                found[student, value_key(kind, cell_key(notebook, name))] = value
    return found == {(student, key): value for student in known for key, value in known[student].values.items()}


def entered_marks(database: sqlite3.Connection, id: str) -> Iterator[tuple[str | None, Entered]]:
    """Every mark as it stands in the gradebook, empty ones too, with the time of its submission."""
    for student, time, notebook, name, score, extra, most in database.execute(_GRADES, [id]).fetchall():
        cell = MarkedCell(student, question=cell_key(notebook, name), out_of=most or 0)
        yield time, Score(cell, _number(score, cell))
        yield time, ExtraCredit(cell, _number(extra, cell) or None)
    for student, time, notebook, name, comment in database.execute(_COMMENTS, [id]).fetchall():
        yield time, Comment(MarkedCell(student, question=cell_key(notebook, name)), str(comment) if comment else None)


def clear_marks(database: sqlite3.Connection, id: str, students: Iterable[str]) -> None:
    """Empties these students' marks and comments, and our record of them, so that the journal's are written afresh."""
    for student in students:
        for table, column in _COLUMNS.values():
            rows = f"SELECT entry.id FROM {table} entry {FOR_ASSIGNMENT} WHERE student_id = ?"
            database.execute(f"UPDATE {table} SET {column} = NULL WHERE id IN ({rows})", [id, student])
        if shown := read_shown(database, id, student).get(student):
            write_shown(database, id, student, replace(shown, values={}, balance={}))


def _number(value: object, cell: MarkedCell) -> float | None:
    """SQLite keeps whatever was typed, such as the text 2,5."""
    if value is None or not str(value).strip():
        return None
    with suppress(ValueError):
        if math.isfinite(number := float(str(value).replace(",", "."))):
            return number
    problem = f"gradebook.db has '{value}' as a mark of {cell.student} for {cell.question}, which is not a number."
    raise UserError(f"{problem} Correct it there. Nothing has been changed.")


def _is_same_time(stored: str | None, submitted_at: str) -> bool:
    if not stored or not submitted_at:
        return True
    difference = datetime.fromisoformat(stored) - datetime.fromisoformat(submitted_at).replace(tzinfo=None)
    return abs(difference.total_seconds()) < 1
