"""Keeps nbgrader's gradebook in step with our grades. Plain SQL does that in one transaction."""

import re
import sqlite3
from datetime import UTC, datetime
from uuid import uuid4

from autograder.course.assignment import Assignment, Part, cell_key
from autograder.course.nbgrader.database import REPLACED_DUE
from autograder.gradebook.events import Comment, ExtraCredit, Score
from autograder.gradebook.grades import Grade
from autograder.gradebook.marks import Mark
from autograder.gradebook.nbgrader.edits import Shown, Value, value_key
from autograder.gradebook.submissions import Submissions
from autograder.grading.results import NO_RESPONSE, Result, fitted

_WRITE_COMMENT = """INSERT INTO comment (id, notebook_id, cell_id, auto_comment, manual_comment)
    VALUES (lower(hex(randomblob(16))), ?, ?, ?, ?) ON CONFLICT (cell_id, notebook_id)
    DO UPDATE SET auto_comment = excluded.auto_comment, manual_comment = excluded.manual_comment"""
_WRITE_SCORE = """INSERT INTO grade
    (id, notebook_id, cell_id, auto_score, needs_manual_grade, manual_score, extra_credit)
    VALUES (lower(hex(randomblob(16))), ?, ?, ?, ?, ?, ?) ON CONFLICT (cell_id, notebook_id)
    DO UPDATE SET auto_score = excluded.auto_score, needs_manual_grade = excluded.needs_manual_grade,
    manual_score = excluded.manual_score, extra_credit = excluded.extra_credit"""
_READ_COMMENTS = "SELECT notebook_id, cell_id, auto_comment, manual_comment FROM comment"
_READ_SCORES = "SELECT notebook_id, cell_id, auto_score, needs_manual_grade, manual_score, extra_credit FROM grade"
_OF_ASSIGNMENT = """WHERE +cell_id IN
    (SELECT cell.id FROM base_cell cell JOIN notebook ON notebook.id = notebook_id WHERE assignment_id = ?)"""


def write_grades(
    database: sqlite3.Connection,
    assignment: Assignment,
    grades: list[Grade],
    submissions: Submissions,
    shown: dict[str, Shown],
) -> None:
    """Writes the scores and comments that differ, and records the marks in `shown`.

    Call `take_in` first, in the same transaction.
    """
    assignment_row = _assignment_row(database, assignment.id)
    notebooks = database.execute("SELECT id, name FROM notebook WHERE assignment_id = ?", [assignment_row]).fetchall()
    query = "SELECT id, name, type FROM base_cell WHERE notebook_id = ?"
    cells = {
        row: [(cell_row, cell_key(notebook, name), kind) for cell_row, name, kind in database.execute(query, [row])]
        for row, notebook in notebooks
    }
    comments: list[tuple[Value, ...]] = []
    scores: list[tuple[Value, ...]] = []
    for grade in grades:
        result = submissions[grade.student].result or Result("needs_review", {})
        submitted, values = _submitted_assignment(database, assignment_row, grade), shown[grade.student].values
        balance = shown[grade.student].balance = _balance(assignment, grade, result)
        for notebook_row, notebook in notebooks:
            row = _submitted_notebook(database, submitted, notebook_row, grade, notebook)
            for cell_row, key, kind in cells[notebook_row]:
                mark, part = mark_to_show(grade, key, assignment), assignment.parts_by_key.get(key)
                if kind != "GradeCell":
                    values[value_key(Comment, key)] = mark.comment or None
                    automatic = NO_RESPONSE if key in result.unanswered else None
                    comments.append((row, cell_row, automatic, mark.comment or None))
                if kind != "SolutionCell" and part:
                    extra, score = round(mark.extra + balance.get(key, 0), 6) or None, _automatic(part, grade, result)
                    values[value_key(Score, key)], values[value_key(ExtraCredit, key)] = mark.score, extra
                    is_open = grade.steps[part.step].is_open and mark.score is None and grade.whole_score is None
                    # nbgrader ignores the extra credit of a cell that has no score.
                    score = (score or 0) if key in balance else score
                    scores.append((row, cell_row, score, is_open, mark.score, extra))
        shown[grade.student].values = {key: value for key, value in values.items() if value is not None}
    for rows, read, write in ((comments, _READ_COMMENTS, _WRITE_COMMENT), (scores, _READ_SCORES, _WRITE_SCORE)):
        present = set(database.execute(f"{read} {_OF_ASSIGNMENT}", [assignment_row]))
        database.executemany(write, [row for row in rows if row not in present])


def _balance(assignment: Assignment, grade: Grade, result: Result) -> dict[str, float]:
    """nbgrader has no whole scores, so the first cell gets what one differs by from the sum, as extra credit."""
    if grade.whole_score is None or not assignment.parts:
        return {}
    total, first = 0.0, assignment.parts[0]
    for part in assignment.parts:
        mark = mark_to_show(grade, part.key, assignment)
        score = _automatic(part, grade, result) if mark.score is None else mark.score
        total += (score or 0) + mark.extra if score is not None or part is first else 0
    return {first.key: round(grade.whole_score - total, 6)}


def mark_to_show(grade: Grade, key: str, assignment: Assignment) -> Mark:
    """Returns the mark that the gradebook is to hold for a cell."""
    mark, part = grade.marks.get(key), assignment.parts_by_key.get(key)
    # Entering a mark confirms a teammate, and one that was there already could not be seen to be entered.
    if mark.is_offered:
        return Mark(comment=mark.comment)
    return Mark(comment=mark.comment) if part and grade.steps[part.step].decided else mark


def _automatic(part: Part, grade: Grade, result: Result) -> float | None:
    step, decided = result.steps.get(part.step), grade.steps[part.step].decided
    if decided:
        return part.points if decided == "credited" else 0
    if part.kind == "manual":
        return 0 if step and step.status == "not_attempted" and not grade.marks.get(part.key).is_reopened else None
    return fitted(step, part.points).score if step else 0


def set_due_date(database: sqlite3.Connection, id: str, due: datetime | None) -> None:
    """Writes the date that counts, and keeps the instructor's own for when course.toml no longer replaces it."""
    (current,) = database.execute("SELECT duedate FROM assignment WHERE name = ?", [id]).fetchone()
    database.execute(f"CREATE TABLE IF NOT EXISTS {REPLACED_DUE} (assignment TEXT PRIMARY KEY, own, written)")
    # Any date but the one that we wrote is the instructor's own from now on.
    database.execute(f"DELETE FROM {REPLACED_DUE} WHERE assignment = ? AND written IS NOT ?", [id, current])
    if (current and datetime.fromisoformat(current).replace(tzinfo=UTC)) == due:
        return
    (own,) = database.execute(f"SELECT own FROM {REPLACED_DUE} WHERE assignment = ?", [id]).fetchone() or [current]
    database.execute(f"REPLACE INTO {REPLACED_DUE} VALUES (?, ?, ?)", [id, own, _stored(due)])
    database.execute("UPDATE assignment SET duedate = ? WHERE name = ?", [_stored(due), id])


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
        ON CONFLICT (assignment_id, student_id) DO UPDATE SET timestamp = coalesce(excluded.timestamp, timestamp)
        RETURNING id""",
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


def withdraw(database: sqlite3.Connection, id: str, student: str) -> None:
    """Remove a student who is now known by another id. Their marks are in the journal."""
    values = [_assignment_row(database, id), student]
    submitted = "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?"
    notebooks = f"SELECT id FROM submitted_notebook WHERE assignment_id IN ({submitted})"
    for table in ("grade", "comment"):
        database.execute(f"DELETE FROM {table} WHERE notebook_id IN ({notebooks})", values)
    for table, ids in (("submitted_notebook", notebooks), ("submitted_assignment", submitted)):
        database.execute(f"DELETE FROM {table} WHERE id IN ({ids})", values)
    database.execute("DELETE FROM autograder_shown WHERE assignment = ? AND student = ?", [id, student])
