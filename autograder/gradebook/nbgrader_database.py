"""Reads and writes nbgrader's gradebook. nbgrader makes the tables; plain SQL fills them in one transaction."""

import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from autograder.course.assignment import Assignment
from autograder.errors import UserError
from autograder.gradebook.grades import Grade
from autograder.gradebook.marks import Mark, Marks
from autograder.gradebook.submissions import StoredSubmission

_FOR_ASSIGNMENT = """
    JOIN base_cell cell ON cell.id = entry.cell_id
    JOIN submitted_notebook notebook ON notebook.id = entry.notebook_id
    JOIN submitted_assignment submitted ON submitted.id = notebook.assignment_id
    JOIN assignment ON assignment.id = submitted.assignment_id AND assignment.name = ?"""
_CELL_TABLES = {"GradeCell": "grade_cells", "TaskCell": "task_cells", "SolutionCell": "solution_cells"}


@contextmanager
def _transaction(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database, database:
            yield database
    except sqlite3.Error as error:
        raise UserError(f"{path} cannot be used: {error}. It has been left as it was.") from None


def read_marks(path: Path, id: str) -> dict[str, Marks]:
    """What was entered by hand, by student and grade id."""
    marks: dict[str, Marks] = {}
    if not path.exists():
        return marks
    with _transaction(path) as database:
        grades = f"SELECT student_id, cell.name, manual_score, extra_credit FROM grade entry {_FOR_ASSIGNMENT}"
        for student, cell, score, extra in database.execute(
            f"{grades} WHERE manual_score IS NOT NULL OR extra_credit", [id]
        ):
            marks.setdefault(student, {})[cell] = Mark(score, extra or 0)
        comments = f"SELECT student_id, cell.name, manual_comment FROM comment entry {_FOR_ASSIGNMENT}"
        for student, cell, comment in database.execute(f"{comments} WHERE manual_comment != ''", [id]):
            marks.setdefault(student, {}).setdefault(cell, Mark()).comment = comment
    return marks


def has_assignment(path: Path, id: str) -> bool:
    if not path.exists():
        return False
    with _transaction(path) as database:
        return _notebook_ids(database, id) is not None


def _notebook_ids(database: sqlite3.Connection, id: str) -> tuple[str, str] | None:
    query = "SELECT a.id, n.id FROM assignment a JOIN notebook n ON n.assignment_id = a.id WHERE a.name = ?"
    found: tuple[str, str] | None = database.execute(query, [id]).fetchone()
    return found


def adopt_cells(path: Path, fresh: Path, id: str) -> None:
    """Take over an assignment's cells from a gradebook that nbgrader has just made, keeping the marks.

    nbgrader itself refuses to add or remove a cell once there are submissions.
    """
    if not path.exists():
        fresh.replace(path)
        return
    with _transaction(path) as database:
        database.execute("ATTACH ? AS fresh", [str(fresh)])
        if _notebook_ids(database, id) is None:
            for table in ("course", "assignment", "notebook"):
                database.execute(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM fresh.{table}")
        _, notebook = _notebook_ids(database, id) or ("", "")
        old = {
            (n, t): i
            for i, n, t in database.execute(
                "SELECT id, name, type FROM main.base_cell WHERE notebook_id = ?", [notebook]
            )
        }
        new = database.execute("SELECT id, name, type FROM fresh.base_cell").fetchall()
        for cell in (old[key] for key in old.keys() - {(name, kind) for _, name, kind in new}):
            if not (backup := path.with_name(f"gradebook.before-{cell[:8]}.db")).exists():
                shutil.copy(path, backup)
            for table, column in [
                ("grade", "cell_id"),
                ("comment", "cell_id"),
                *((t, "id") for t in (*_CELL_TABLES.values(), "base_cell")),
            ]:
                database.execute(f"DELETE FROM main.{table} WHERE {column} = ?", [cell])
        for fresh_id, name, kind in new:
            cell, table = old.get((name, kind), fresh_id), _CELL_TABLES[kind]
            columns = "?" if kind == "SolutionCell" else "?, max_score, cell_type"
            database.execute("INSERT OR IGNORE INTO main.base_cell VALUES (?, ?, ?, ?)", [cell, name, notebook, kind])
            database.execute(
                f"REPLACE INTO main.{table} SELECT {columns} FROM fresh.{table} WHERE id = ?", [cell, fresh_id]
            )
        database.execute("DELETE FROM main.source_cell WHERE notebook_id = ?", [notebook])
        sources = "SELECT id, name, cell_type, locked, source, checksum, ? FROM fresh.source_cell"
        database.execute(f"INSERT INTO main.source_cell {sources}", [notebook])
    fresh.unlink()


def write_scores(
    path: Path,
    assignment: Assignment,
    grades: list[Grade],
    submissions: dict[str, StoredSubmission],
    due: datetime | None,
) -> None:
    """StoredSubmission the automatic scores. Marks and comments made by hand are left alone."""
    parts = {part.cell.grade_id: part for part in assignment.parts}
    with _transaction(path) as database:
        assignment_id, notebook_id = _notebook_ids(database, assignment.id) or ("", "")
        database.execute("UPDATE assignment SET duedate = ? WHERE id = ?", [_stored(due), assignment_id])
        cells = database.execute("SELECT id, name, type FROM base_cell WHERE notebook_id = ?", [notebook_id]).fetchall()
        scores, comments = [], []
        for row in grades:
            submission = submissions[row.student]
            if submission.result is None:
                continue
            notebook = _submitted_notebook(database, assignment_id, notebook_id, row)
            for cell, name, kind in cells:
                if kind != "GradeCell":
                    comments.append((uuid4().hex, notebook, cell))
                if kind != "SolutionCell":
                    result = submission.result.steps[parts[name].step]
                    is_open = result.status in ("pending", "needs_review")
                    score = None if is_open and parts[name].kind == "manual" else result.score
                    scores.append((uuid4().hex, notebook, cell, score, is_open))
        database.executemany("INSERT OR IGNORE INTO comment (id, notebook_id, cell_id) VALUES (?, ?, ?)", comments)
        database.executemany(
            """INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_score = excluded.auto_score,
            needs_manual_grade = excluded.needs_manual_grade AND manual_score IS NULL""",
            scores,
        )


def _stored(time: datetime | None) -> str | None:
    return f"{time:%Y-%m-%d %H:%M:%S.%f}" if time else None


def _submitted_notebook(database: sqlite3.Connection, assignment_id: str, notebook_id: str, row: Grade) -> str:
    # The formgrader puts names into its pages unescaped.
    name = re.sub(r'[<>&"]', "", row.name) or None
    database.execute(
        "INSERT INTO student (id, last_name) VALUES (?, ?) ON CONFLICT (id) "
        "DO UPDATE SET last_name = coalesce(last_name, excluded.last_name)",
        [row.student, name],
    )
    time = datetime.fromisoformat(row.submitted_at) if row.submitted_at else None
    (submitted,) = database.execute(
        """INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp) VALUES (?, ?, ?, ?)
        ON CONFLICT (assignment_id, student_id) DO UPDATE SET timestamp = excluded.timestamp RETURNING id""",
        [uuid4().hex, assignment_id, row.student, _stored(time)],
    ).fetchone()
    (notebook,) = database.execute(
        """INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged, late_submission_penalty)
        VALUES (?, ?, ?, ?, ?) ON CONFLICT (notebook_id, assignment_id)
        DO UPDATE SET late_submission_penalty = excluded.late_submission_penalty RETURNING id""",
        [uuid4().hex, submitted, notebook_id, row.status != "graded", row.penalty],
    ).fetchone()
    return str(notebook)


def withdraw(path: Path, id: str, student: str) -> None:
    """Remove a mark that was offered to a teammate, unless the instructor has written on it."""
    if student in read_marks(path, id):
        return
    with _transaction(path) as database:
        assignment_id, _ = _notebook_ids(database, id) or ("", "")
        submitted = "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?"
        notebooks = f"SELECT id FROM submitted_notebook WHERE assignment_id IN ({submitted})"
        for table in ("grade", "comment"):
            database.execute(f"DELETE FROM {table} WHERE notebook_id IN ({notebooks})", [assignment_id, student])
        for table, ids in (("submitted_notebook", notebooks), ("submitted_assignment", submitted)):
            database.execute(f"DELETE FROM {table} WHERE id IN ({ids})", [assignment_id, student])
