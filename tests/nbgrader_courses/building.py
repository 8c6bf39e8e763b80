"""Builds small nbgrader courses."""

import json
import shutil
import sqlite3
from contextlib import closing

from autograder.course.discovery import find_course
from autograder.grading.grader import Grader
from autograder.pipeline.grade import grade_class
from autograder.pipeline.update import Watcher
from tests.support import as_bytes, write_files

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_SCORES = """SELECT a.student_id, n.name, c.name, g.auto_score FROM grade g
JOIN base_cell c ON c.id = g.cell_id JOIN submitted_notebook s ON s.id = g.notebook_id
JOIN notebook n ON n.id = s.notebook_id JOIN submitted_assignment a ON a.id = s.assignment_id"""


def cell(source, id=None, kind="code", **flags):
    label = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3, "grade_id": id}
    made = {"cell_type": kind, "source": source, "metadata": {"nbgrader": label | flags} if id else {}}
    return made | {"outputs": [], "execution_count": None} if kind == "code" else made


def answer(id, source):
    return cell(f"### BEGIN SOLUTION\n{source}\n### END SOLUTION", id, solution=True)


def graded(id, source, points=1):
    return cell(source, id, grade=True, locked=True, points=points)


def hidden(source):
    return f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"


def essay(id, points=2):
    return cell("The model answer.", id, "markdown", grade=True, solution=True, points=points)


def notebook(*cells, kernel=KERNEL):
    return {"cells": list(cells), "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}


def scores(folder):
    with closing(sqlite3.connect(folder / "gradebook.db")) as database:
        return {tuple(row[:3]): row[3] for row in database.execute(_SCORES)}


class NbgraderCourse:
    """Its one assignment is ps1."""

    def __init__(self, root):
        self.root, self.warnings = root, []

    def write(self, *cells, name="one", files=None, config="", kernel=KERNEL):
        write_files(self.root / "source/ps1", {f"{name}.ipynb": notebook(*cells, kernel=kernel), **(files or {})})
        write_files(self.root, {"nbgrader_config.py": f"c = get_config()\n{config}"})

    @property
    def assignment(self):
        return find_course(self.root).assignment("ps1")

    def filled(self, name="one", **sources):
        """The released notebook, with these cells typed over."""
        source = next(each for each in self.assignment.notebooks if each.name == name)
        released = json.loads(source.conversion.released_bytes())
        for each in released["cells"]:
            each["source"] = sources.get(each["metadata"].get("nbgrader", {}).get("grade_id"), each["source"])
        return released

    def result(self, handed_in):
        """Grades one notebook, or a dictionary of files, and stores nothing."""
        files = {"one.ipynb": handed_in} if "cells" in handed_in else handed_in
        with closing(Grader(self.assignment)) as grader:
            return grader.grade({name: as_bytes(content) for name, content in files.items()})

    def save_snapshot(self):
        shutil.copytree(self.root, self.root.with_name("snapshot"))

    def restore_snapshot(self):
        """Puts the course back as it was saved, at the same path."""
        shutil.rmtree(self.root)
        shutil.copytree(self.root.with_name("snapshot"), self.root)

    def hand_in(self, student, files):
        write_files(self.root / "submitted" / student / "ps1", {"one.ipynb": files} if "cells" in files else files)

    def grade(self, paths=None, out=None, **options):
        watcher = Watcher()
        watcher.warn = self.warnings.extend
        self.results = grade_class(find_course(self.root), "ps1", paths, out, watcher, **options)
        return {grade.student: grade for grade in self.results.grades}

    def page(self, student, name="one"):
        return (self.root / "feedback" / student / "ps1" / f"{name}.html").read_text("utf-8")

    def gradebook(self):
        from nbgrader.api import Gradebook

        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}")
