"""Compares our totals with stock nbgrader's."""

import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from autograder.course.course import Course
from autograder.files import write_whole
from autograder.pipeline.grade import grade_class
from autograder.pipeline.updating import Watcher
from autograder.programs import environment

_TOTALS = """SELECT student_id, total(auto_score) FROM grade
    JOIN submitted_notebook notebook ON notebook.id = grade.notebook_id
    JOIN submitted_assignment submitted ON submitted.id = notebook.assignment_id
    JOIN assignment ON assignment.id = submitted.assignment_id AND assignment.name = ? GROUP BY student_id"""


def disagreements(course: Course, id: str, submissions: dict[str, dict[str, bytes]]) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        download, out = Path(name, "download"), Path(name, "out")
        for student, files in submissions.items():
            for file, content in files.items():
                write_whole(download / student / file, content)
        ours = {row.student: row.raw_score for row in grade_class(course, id, [download], out, Watcher()).grades}
        with closing(sqlite3.connect(out / "gradebook.db")) as database:
            with database:
                database.execute("UPDATE grade SET auto_score = NULL")
            command = [sys.executable, "-m", "nbgrader", "autograde", id, "--force"]
            done = subprocess.run(command, cwd=out, env=environment(), capture_output=True)
            if done.returncode:
                return [f"nbgrader autograde failed: {done.stderr.decode(errors='replace').strip()[-400:]}"]
            theirs = dict(database.execute(_TOTALS, [id]).fetchall())
    return [
        f"the {student} notebook scores {score:g} here and {theirs.get(student, 0):g} under nbgrader"
        for student, score in ours.items()
        if abs(score - theirs.get(student, 0)) > 0.005
    ]
