"""Enters an assignment's notebooks and cells in nbgrader's gradebook.

This uses SQL, since nbgrader refuses to add or remove a cell once there are submissions. A removed cell's marks stay
in the journal. The cell tables that `nbgrader db upgrade` makes have no keys, so no insert here relies on one.
"""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from uuid import uuid4

from autograder.course.assignment import SourceNotebook
from autograder.course.nbgrader import import_nbgrader
from autograder.course.nbgrader.database import exists, own_row_id, rows, transaction
from autograder.files import write_whole
from autograder.notebooks.cells import Cell

_TABLES = {"GradeCell": "grade_cells", "TaskCell": "task_cells", "SolutionCell": "solution_cells"}
_FLAGS = {"GradeCell": "grade", "TaskCell": "task", "SolutionCell": "solution"}
_ADD_SOURCE = """INSERT INTO source_cell (id, name, cell_type, locked, source, checksum, notebook_id)
    VALUES (?, ?, ?, ?, ?, ?, ?)"""
_SUBMITTED_CELLS = """FROM submitted_notebook submitted JOIN base_cell cell USING (notebook_id)
    JOIN notebook ON notebook.id = cell.notebook_id WHERE notebook.assignment_id = ?"""
# nbgrader expects each submission to have a row for every notebook and cell, even one that we do not grade again.
_COMPLETE_SUBMISSIONS = [
    """INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged)
    SELECT lower(hex(randomblob(16))), submitted.id, notebook.id, 0
    FROM submitted_assignment submitted JOIN notebook USING (assignment_id) WHERE assignment_id = ?""",
    f"""INSERT OR IGNORE INTO grade (id, notebook_id, cell_id, needs_manual_grade)
    SELECT lower(hex(randomblob(16))), submitted.id, cell.id, 1 {_SUBMITTED_CELLS} AND type != 'SolutionCell'""",
    f"""INSERT OR IGNORE INTO comment (id, notebook_id, cell_id)
    SELECT lower(hex(randomblob(16))), submitted.id, cell.id {_SUBMITTED_CELLS} AND type != 'GradeCell'""",
]


def has_assignment(path: Path, id: str) -> bool:
    query = "SELECT 1 FROM assignment a JOIN notebook n ON n.assignment_id = a.id WHERE a.name = ?"
    return bool(rows(path, query, id))


def copy_database(path: Path, to: Path) -> None:
    """Makes a consistent copy of an SQLite file, even while the formgrader has it open."""
    partial = to.with_name(f".{to.name}.part")
    with transaction(path) as database, closing(sqlite3.connect(partial)) as copy:
        database.backup(copy)
    partial.replace(to)


def adopt_cells(path: Path, id: str) -> None:
    """Gives an assignment's recorded cells our own row ids, so that they count as a mere copy of source/."""
    query = """SELECT cell.id, notebook.name, cell.name, cell.source FROM source_cell cell
        JOIN notebook ON notebook.id = cell.notebook_id
        JOIN assignment ON assignment.id = notebook.assignment_id AND assignment.name = ?"""
    if ids := [(own_row_id(id, *cell), row) for row, *cell in rows(path, query, id)]:
        with transaction(path) as database:
            database.executemany("UPDATE source_cell SET id = ? WHERE id = ?", ids)


def record_cells(path: Path, course_id: str, id: str, notebooks: list[SourceNotebook]) -> None:
    """Makes the gradebook's rows for an assignment match these notebooks. Rows that already do are kept."""
    if not exists(path):
        _create(path, course_id)
    with transaction(path) as database:
        database.execute("INSERT OR IGNORE INTO course (id) VALUES (?)", [course_id])
        database.execute(
            "INSERT OR IGNORE INTO assignment (id, name, course_id) VALUES (?, ?, ?)", [uuid4().hex, id, course_id]
        )
        (assignment,) = database.execute("SELECT id FROM assignment WHERE name = ?", [id]).fetchone()
        for notebook in notebooks:
            kernel = json.dumps(notebook.document["metadata"].get("kernelspec", {}))
            database.execute(
                "INSERT OR IGNORE INTO notebook (id, name, assignment_id, kernelspec) VALUES (?, ?, ?, ?)",
                [uuid4().hex, notebook.name, assignment, kernel],
            )
        known = database.execute("SELECT name, id FROM notebook WHERE assignment_id = ?", [assignment]).fetchall()
        cells = {each.name: [cell for cell in each.cells if cell.grade_id] for each in notebooks}
        for name, row in known:
            _record_kinds(database, row, cells.get(name, []))
            _record_sources(database, row, (id, name), cells.get(name, []))
            if name not in cells:
                database.execute("DELETE FROM submitted_notebook WHERE notebook_id = ?", [row])
                database.execute("DELETE FROM notebook WHERE id = ?", [row])
        for statement in _COMPLETE_SUBMISSIONS:
            database.execute(statement, [assignment])


def _create(path: Path, course_id: str) -> None:
    import_nbgrader()
    from nbgrader.api import Gradebook

    with tempfile.TemporaryDirectory() as folder:  # A course's own path may not fit in a URL.
        Gradebook(f"sqlite:///{Path(folder, 'new.db')}", course_id).close()
        write_whole(path, Path(folder, "new.db").read_bytes())


def _record_kinds(database: sqlite3.Connection, notebook: str, cells: list[Cell]) -> None:
    found = database.execute("SELECT id, name, type FROM base_cell WHERE notebook_id = ?", [notebook])
    old = {(name, kind): row for row, name, kind in found}
    new = {(cell.grade_id, kind): cell for cell in cells for kind, flag in _FLAGS.items() if cell.label.get(flag)}
    ids = {key: old.get(key, uuid4().hex) for key in new}
    for row in old.values():
        for table in (*_TABLES.values(), "base_cell"):
            database.execute(f"DELETE FROM {table} WHERE id = ?", [row])
    for name, kind in old.keys() - new.keys():
        # A written answer that has become a task, or the other way round, keeps its marks.
        for table, usual in (("grade", "GradeCell"), ("comment", "SolutionCell")):
            if heir := ids.get((name, usual)) or ids.get((name, "TaskCell")):
                database.execute(f"UPDATE OR IGNORE {table} SET cell_id = ? WHERE cell_id = ?", [heir, old[name, kind]])
            database.execute(f"DELETE FROM {table} WHERE cell_id = ?", [old[name, kind]])
    for (name, kind), cell in new.items():
        row = ids[name, kind]
        database.execute(
            "INSERT INTO base_cell (id, name, notebook_id, type) VALUES (?, ?, ?, ?)", [row, name, notebook, kind]
        )
        if kind == "SolutionCell":
            database.execute("INSERT INTO solution_cells (id) VALUES (?)", [row])
        else:
            values = [row, cell.label.get("points", 0), cell.kind]
            database.execute(f"INSERT INTO {_TABLES[kind]} (id, max_score, cell_type) VALUES (?, ?, ?)", values)


def _record_sources(database: sqlite3.Connection, notebook: str, names: tuple[str, str], cells: list[Cell]) -> None:
    found = database.execute("SELECT name, checksum, source FROM source_cell WHERE notebook_id = ?", [notebook])
    old = {(name, checksum or source) for name, checksum, source in found}
    if old == {(cell.grade_id, cell.label.get("checksum") or cell.source) for cell in cells}:
        return
    database.execute("DELETE FROM source_cell WHERE notebook_id = ?", [notebook])
    for cell in cells:
        is_locked = not cell.is_answer and bool(cell.label.get("grade") or cell.label.get("locked"))
        row, checksum = own_row_id(*names, cell.grade_id, cell.source), cell.label.get("checksum")
        database.execute(_ADD_SOURCE, [row, cell.grade_id, cell.kind, is_locked, cell.source, checksum, notebook])
