"""What an nbgrader gradebook says about the course: its cells, due dates and students."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from autograder.errors import UserError
from autograder.notebooks.cells import Cell

_CELLS = """
SELECT notebook.name, source.id, source.name, source.cell_type, source.locked, source.source, source.checksum,
    max(grade_cells.max_score), max(task_cells.max_score), max(base_cell.type = 'SolutionCell')
FROM notebook JOIN assignment ON assignment.id = notebook.assignment_id AND assignment.name = ?
LEFT JOIN source_cell source ON source.notebook_id = notebook.id
LEFT JOIN base_cell ON base_cell.notebook_id = notebook.id AND base_cell.name = source.name
LEFT JOIN grade_cells ON grade_cells.id = base_cell.id LEFT JOIN task_cells ON task_cells.id = base_cell.id
GROUP BY notebook.id, source.id ORDER BY source.rowid"""
_EXTENSIONS = """
SELECT student_id, extension FROM submitted_assignment submitted
JOIN assignment ON assignment.id = submitted.assignment_id AND assignment.name = ? WHERE extension IS NOT NULL"""

# Our table, with the due date that we last wrote for an assignment, and the instructor's own that it replaced.
REPLACED_DUE = "autograder_replaced_due"

# `nbgrader db upgrade` leaves this table out, and nbgrader adds it when it next opens the gradebook.
_TASK_CELLS = """task_cells (id VARCHAR(32) NOT NULL PRIMARY KEY REFERENCES base_cell (id),
    max_score FLOAT NOT NULL, cell_type VARCHAR(8) NOT NULL)"""


@dataclass
class DueDates:
    due: datetime | None = None
    extensions: dict[str, timedelta] = field(default_factory=dict)  # By student.


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database, database:
            yield database
    except sqlite3.Error as error:
        advice = " If an older nbgrader made it, run `nbgrader db upgrade`." if "no such" in str(error) else ""
        raise UserError(f"{path} cannot be used: {error}. It has been left as it was.{advice}") from None


def exists(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def rows(path: Path, query: str, *values: object) -> list[Any]:
    if not exists(path):
        return []
    with transaction(path) as database:
        if not database.execute("PRAGMA table_info(task_cells)").fetchall():
            database.execute(f"CREATE TEMP TABLE {_TASK_CELLS}")  # Reading must not change the file.
        return database.execute(query, values).fetchall()


def finish_upgrade(path: Path) -> None:
    """Adds the table that a gradebook lacks just after `nbgrader db upgrade`."""
    if exists(path):
        with transaction(path) as database:
            database.execute(f"CREATE TABLE IF NOT EXISTS {_TASK_CELLS}")


def assignment_names(path: Path) -> list[str]:
    """The assignments in a gradebook. One that cannot be read has none, and is reported when an assignment loads."""
    try:
        return [name for (name,) in rows(path, "SELECT name FROM assignment ORDER BY name")]
    except UserError:
        return []


def own_row_id(assignment: str, notebook: str, grade_id: str, source: str) -> str:
    """The id under which we record a cell. Once nbgrader has recorded another text, it no longer fits."""
    return hashlib.sha256(repr((assignment, notebook, grade_id, source)).encode()).hexdigest()[:32]


def cells_from_nbgrader(path: Path, id: str) -> dict[str, list[Cell]]:
    """Each notebook's labelled cells, if it was nbgrader that recorded them."""
    notebooks: dict[str, list[Cell]] = {}
    is_ours = True
    found = rows(path, _CELLS, id)
    for notebook, row_id, name, kind, locked, source, checksum, points, task_points, is_answer in found:
        cells = notebooks.setdefault(notebook, [])
        if row_id:
            label = {"schema_version": 3, "grade_id": name, "locked": bool(locked), "solution": bool(is_answer)}
            label |= {"grade": points is not None, "task": task_points is not None, "cell_type": kind}
            if points is not None or task_points is not None:
                label["points"] = task_points if points is None else points
            cells.append(Cell(source or "", kind, label=label | ({"checksum": checksum} if checksum else {})))
            is_ours &= row_id == own_row_id(id, notebook, name, source)
    return {} if is_ours else notebooks


def due_dates(path: Path, id: str) -> DueDates:
    """Returns the instructor's own dates. One that course.toml has put in their place is not among them."""
    due = next((due for (due,) in rows(path, "SELECT duedate FROM assignment WHERE name = ?", id)), None)
    if rows(path, f"PRAGMA table_info({REPLACED_DUE})"):
        replaced = rows(path, f"SELECT own FROM {REPLACED_DUE} WHERE assignment = ? AND written IS ?", id, due)
        due = replaced[0][0] if replaced else due
    # A length of time is stored as a date, counted from 1970.
    ends = rows(path, _EXTENSIONS, id)
    lengths = {student: datetime.fromisoformat(end) - datetime(1970, 1, 1) for student, end in ends}
    return DueDates(datetime.fromisoformat(due).replace(tzinfo=UTC) if due else None, lengths)


def known_students(path: Path) -> dict[str, tuple[str, list[str]]]:
    """Each student's name, and the other ids that a roster may know them by."""
    found = rows(path, "SELECT id, first_name, last_name, email, lms_user_id FROM student")
    return {id: (" ".join(filter(None, [first, last])), list(filter(None, ids))) for id, first, last, *ids in found}
