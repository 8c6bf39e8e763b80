import json
from contextlib import closing
from types import SimpleNamespace

import pytest

from autograder.course.answers import Answer, fill_in
from autograder.course.discovery import find_course
from autograder.grading.grader import Grader
from tests.importer.notebooks import HOMEWORK, WEATHER, write
from tests.support import cli, write_files


@pytest.fixture(scope="session")
def homework(tmp_path_factory):
    """A course that is made by importing the homework and releasing it, with no edit between."""
    root = write_files(tmp_path_factory.mktemp("homework"), {"mine/weather.csv": WEATHER})
    table = cli("new", "hw", "--from", write(root / "mine/model.ipynb", HOMEWORK), cwd=root).stdout
    cli("release", "hw", cwd=root)
    released = (root / "assignments/hw/hw.ipynb").read_text("utf-8")
    with closing(Grader(find_course(root).assignment("hw"))) as grader:

        def filled(**cells):
            return fill_in(json.loads(released), grader.assignment, Answer(name="test", cells=cells))

        def grade(**cells):
            return grader.grade({"work.ipynb": filled(**cells)}).steps

        yield SimpleNamespace(root=root, table=table, released=released, grader=grader, filled=filled, grade=grade)
