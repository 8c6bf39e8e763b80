"""Reads marks from nbgrader's gradebook, and writes scores to it. Plain SQL does that in one transaction."""

import re
import sqlite3
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from autograder.course.assignment import Assignment, Part, cell_key
from autograder.course.database import rows, transaction
from autograder.gradebook.grades import Grade
from autograder.gradebook.marks import Mark, Marks
from autograder.gradebook.submissions import Submissions
from autograder.grading.results import NO_RESPONSE, Result

_FOR_ASSIGNMENT = """
    JOIN base_cell cell ON cell.id = entry.cell_id
    JOIN notebook ON notebook.id = cell.notebook_id
    JOIN submitted_notebook ON submitted_notebook.id = entry.notebook_id
    JOIN submitted_assignment submitted ON submitted.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted.assignment_id AND assignment.name = ?"""
_WRITE_COMMENT = """INSERT INTO comment (id, notebook_id, cell_id, auto_comment) VALUES (?, ?, ?, ?)
    ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_comment = excluded.auto_comment"""
_WRITE_SCORE = """INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_score = excluded.auto_score,
    needs_manual_grade = excluded.needs_manual_grade AND manual_score IS NULL"""


def read_marks(path: Path, id: str) -> dict[str, Marks]:
    """What was entered by hand, by student."""
    marks: dict[str, Marks] = {}
    grades = (
        f"SELECT student_id, notebook.name, cell.name, manual_score, extra_credit FROM grade entry {_FOR_ASSIGNMENT}"
    )
    for student, notebook, cell, score, extra in rows(
        path, f"{grades} WHERE manual_score IS NOT NULL OR extra_credit", id
    ):
        marks.setdefault(student, {})[cell_key(notebook, cell)] = Mark(score, extra or 0)
    comments = f"SELECT student_id, notebook.name, cell.name, manual_comment FROM comment entry {_FOR_ASSIGNMENT}"
    for student, notebook, cell, comment in rows(path, f"{comments} WHERE manual_comment != ''", id):
        marks.setdefault(student, {}).setdefault(cell_key(notebook, cell), Mark()).comment = comment
    return marks


def write_scores(
    path: Path, assignment: Assignment, grades: list[Grade], submissions: Submissions, due: datetime | None
) -> None:
    """Store the automatic scores. Marks and comments made by hand are left alone."""
    parts = {part.key: part for part in assignment.parts}
    with transaction(path) as database:
        assignment_row = _assignment_row(database, assignment.id)
        database.execute("UPDATE assignment SET duedate = ? WHERE id = ?", [_stored(due), assignment_row])
        submitted = {grade.student: _submitted_assignment(database, assignment_row, grade) for grade in grades}
        notebooks = database.execute("SELECT id, name FROM notebook WHERE assignment_id = ?", [assignment_row])
        for notebook_row, notebook in notebooks.fetchall():
            cells = database.execute(
                "SELECT id, name, type FROM base_cell WHERE notebook_id = ?", [notebook_row]
            ).fetchall()
            for grade in grades:
                result = submissions[grade.student].result
                assert result
                row = _submitted_notebook(database, submitted[grade.student], notebook_row, grade, notebook)
                for cell_row, name, kind in cells:
                    key, ids = cell_key(notebook, name), [uuid4().hex, row, cell_row]
                    if kind != "GradeCell":
                        database.execute(_WRITE_COMMENT, [*ids, NO_RESPONSE if key in result.unanswered else None])
                    if kind != "SolutionCell" and key in parts:
                        database.execute(_WRITE_SCORE, [*ids, *_automatic(parts[key], result)])


def _automatic(part: Part, result: Result) -> tuple[float | None, bool]:
    """The score, and whether a person has yet to look."""
    step = result.steps[part.step]
    is_open = step.status in ("pending", "needs_review")
    return None if is_open and part.kind == "manual" else step.score, is_open


def _assignment_row(database: sqlite3.Connection, id: str) -> str:
    return str(database.execute("SELECT id FROM assignment WHERE name = ?", [id]).fetchone()[0])


def _stored(time: datetime | None) -> str | None:
    return f"{time:%Y-%m-%d %H:%M:%S.%f}" if time else None


def _submitted_assignment(database: sqlite3.Connection, assignment_row: str, grade: Grade) -> str:
    # The formgrader puts names into its pages unescaped.
    name = re.sub(r'[<>&"]', "", grade.name) or None
    database.execute(
        "INSERT INTO student (id, last_name) VALUES (?, ?) ON CONFLICT (id) "
        "DO UPDATE SET last_name = excluded.last_name WHERE last_name IS NULL AND first_name IS NULL",
        [grade.student, name],
    )
    time = datetime.fromisoformat(grade.submitted_at) if grade.submitted_at else None
    (row,) = database.execute(
        """INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp) VALUES (?, ?, ?, ?)
        ON CONFLICT (assignment_id, student_id) DO UPDATE SET timestamp = excluded.timestamp RETURNING id""",
        [uuid4().hex, assignment_row, grade.student, _stored(time)],
    ).fetchone()
    return str(row)


def _submitted_notebook(
    database: sqlite3.Connection, submitted: str, notebook_row: str, grade: Grade, name: str
) -> str:
    (row,) = database.execute(
        """INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged, late_submission_penalty)
        VALUES (?, ?, ?, ?, ?) ON CONFLICT (notebook_id, assignment_id)
        DO UPDATE SET late_submission_penalty = excluded.late_submission_penalty RETURNING id""",
        [uuid4().hex, submitted, notebook_row, grade.status != "graded", grade.penalties.get(name, 0)],
    ).fetchone()
    return str(row)


def withdraw(path: Path, id: str, student: str) -> None:
    """Remove a mark that was offered to a teammate, unless the instructor has written on it."""
    if student in read_marks(path, id):
        return
    with transaction(path) as database:
        values = [_assignment_row(database, id), student]
        submitted = "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?"
        notebooks = f"SELECT id FROM submitted_notebook WHERE assignment_id IN ({submitted})"
        for table in ("grade", "comment"):
            database.execute(f"DELETE FROM {table} WHERE notebook_id IN ({notebooks})", values)
        for table, ids in (("submitted_notebook", notebooks), ("submitted_assignment", submitted)):
            database.execute(f"DELETE FROM {table} WHERE id IN ({ids})", values)
