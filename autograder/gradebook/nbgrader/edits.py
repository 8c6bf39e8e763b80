"""Takes in what was entered in nbgrader's gradebook, by the formgrader or by any other tool.

A table of our own in that file says, for each student, what work was shown and what marks we wrote. It changes in the
same transaction as they do, so whatever differs from it is an edit, and was made for that work.
"""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter

from autograder.course.assignment import cell_key
from autograder.course.nbgrader.database import transaction
from autograder.gradebook.events import CellMark, Comment, ExtraCredit, MarkedCell, Score, Work
from autograder.gradebook.journal import Journal

Value = int | float | str | None
WHO = "formgrader"
_TABLE = "CREATE TABLE IF NOT EXISTS autograder_shown (assignment, student, json, PRIMARY KEY (assignment, student))"
_FOR_ASSIGNMENT = """
    JOIN base_cell cell ON cell.id = entry.cell_id
    JOIN notebook ON notebook.id = cell.notebook_id
    JOIN submitted_notebook ON submitted_notebook.id = entry.notebook_id
    JOIN submitted_assignment submitted ON submitted.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted.assignment_id AND assignment.name = ?"""
_GRADES = f"""SELECT student_id, timestamp, notebook.name, cell.name, manual_score, extra_credit,
    coalesce(grade_cells.max_score, task_cells.max_score) FROM grade entry {_FOR_ASSIGNMENT}
    LEFT JOIN grade_cells ON grade_cells.id = cell.id LEFT JOIN task_cells ON task_cells.id = cell.id"""
_COMMENTS = (
    f"SELECT student_id, timestamp, notebook.name, cell.name, manual_comment FROM comment entry {_FOR_ASSIGNMENT}"
)


@dataclass
class Shown:
    """What we last wrote for one student: for which work, and from the `journal` with which token."""

    about: Work
    answers: dict[str, str]
    submitted_at: str = ""
    values: dict[str, Value] = field(default_factory=dict)  # By `value_key`.
    journal: str = ""


_SHOWN = TypeAdapter(Shown)


def value_key(kind: type[CellMark], key: str) -> str:
    return f"{kind.kind} {key}"


@contextmanager
def editing(path: Path) -> Iterator[sqlite3.Connection]:
    """A transaction on the gradebook, during which nobody else can write to it."""
    with transaction(path) as database:
        database.execute("BEGIN IMMEDIATE")
        database.execute(_TABLE)
        yield database


def read_shown(database: sqlite3.Connection, id: str) -> dict[str, Shown]:
    rows = database.execute("SELECT student, json FROM autograder_shown WHERE assignment = ?", [id])
    return {student: _SHOWN.validate_json(text) for student, text in rows}


def write_shown(database: sqlite3.Connection, id: str, student: str, shown: Shown) -> None:
    text = _SHOWN.dump_json(shown, exclude_defaults=True).decode()
    database.execute("REPLACE INTO autograder_shown VALUES (?, ?, ?)", [id, student, text])


def take_in(database: sqlite3.Connection, journal: Journal, first_seen: dict[str, Shown]) -> bool:
    """Adds the edits to the journal, and returns whether there were any. `first_seen` is for students new to it."""
    known, token = read_shown(database, journal.id), journal.token
    for student in [student for student, each in known.items() if each.journal != token]:
        # The journal that they came from is gone, so these marks are all that is left of it.
        known[student] = first_seen.get(student) or replace(known[student], values={})
    edits, changed = [], {}
    for time, entered in _entered(database, journal.id):
        student, key = entered.subject.student, entered.subject.question
        shown = known.get(student) or first_seen.get(student)
        if shown and entered.value != shown.values.get(value_key(type(entered), key)):
            work = replace(shown.about, answer=shown.answers.get(key, ""))
            if not _is_same_time(time, shown.submitted_at):  # nbgrader has graded a version that we don't know.
                work = replace(work, content="unknown", answer="")
            edits.append(replace(entered, subject=replace(entered.subject, **vars(work)), who=WHO))
            shown.values[value_key(type(entered), key)] = entered.value
            changed[student] = shown
    journal.add(edits)
    for student, shown in changed.items():
        write_shown(database, journal.id, student, replace(shown, journal=token))
    return bool(edits)


def _entered(database: sqlite3.Connection, id: str) -> Iterator[tuple[str | None, Score | ExtraCredit | Comment]]:
    """Every mark as it stands in the gradebook, empty ones too, with the time of its submission."""
    for student, time, notebook, name, score, extra, most in database.execute(_GRADES, [id]).fetchall():
        cell = MarkedCell(student, question=cell_key(notebook, name), out_of=most or 0)
        yield time, Score(cell, _number(score))
        yield time, ExtraCredit(cell, _number(extra) or None)
    for student, time, notebook, name, comment in database.execute(_COMMENTS, [id]).fetchall():
        yield time, Comment(MarkedCell(student, question=cell_key(notebook, name)), str(comment) if comment else None)


def _number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


def _is_same_time(stored: str | None, submitted_at: str) -> bool:
    if not stored or not submitted_at:
        return True
    difference = datetime.fromisoformat(stored) - datetime.fromisoformat(submitted_at).replace(tzinfo=None)
    return abs(difference.total_seconds()) < 1
