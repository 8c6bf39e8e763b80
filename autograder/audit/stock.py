"""Compares our scores with stock nbgrader's."""

import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.course.course import Course
from autograder.course.nbgrader.database import rows, transaction
from autograder.files import write_whole
from autograder.pipeline.grade import grade_class
from autograder.pipeline.update import Watcher
from autograder.programs import environment

_SCORES = """SELECT student_id, notebook.name, cell.name, coalesce(auto_score, 0) FROM grade
    JOIN base_cell cell ON cell.id = grade.cell_id JOIN notebook ON notebook.id = cell.notebook_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment submitted ON submitted.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted.assignment_id AND assignment.name = ?"""


def disagreements(course: Course, id: str, submissions: dict[str, dict[str, bytes]]) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        download, out = Path(name, "download"), Path(name, "out")
        for student, files in submissions.items():
            for file, content in files.items():
                write_whole(download / "submitted" / student / id / file, content)
        grade_class(course, id, [download], out, Watcher())
        ours = _scores(out, id)
        with transaction(out / "gradebook.db") as database:
            database.execute("UPDATE grade SET auto_score = NULL")
        command = [sys.executable, "-m", "nbgrader", "autograde", id, "--force"]
        done = subprocess.run(command, cwd=out, env=environment(), capture_output=True, text=True, errors="replace")
        if done.returncode:
            return [f"nbgrader autograde failed: {done.stderr.strip()[-400:]}"]
        theirs = _scores(out, id)
    return [
        f"in the {key[0]} notebook, {key[2]} scores {score:g} here and {theirs[key]:g} under nbgrader"
        for key, score in ours.items()
        if key[0] in submissions and abs(score - theirs[key]) > 0.005
    ]


def _scores(out: Path, id: str) -> dict[tuple[str, ...], float]:
    return {tuple(key): score for *key, score in rows(out / "gradebook.db", _SCORES, id)}
