"""What nbgrader's code said about a course is used again, but never after something that it read has changed."""

import pytest

from autograder.course.discovery import find_course
from tests.nbgrader_courses.building import NbgraderCourse, answer, cell, graded, notebook
from tests.support import edit, write_files

CONFIG = 'c.IncludeHeaderFooter.header = "source/header.ipynb"\nc.Execute.timeout = 7\n'


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    course = NbgraderCourse(tmp_path_factory.mktemp("kept") / "course")
    course.write(answer("f", "f = 1"), graded("test", "assert f == 1"), config=CONFIG)
    write_files(course.root, {"source/header.ipynb": notebook(cell("Old heading", kind="markdown"))})
    course.hand_in("ana", course.filled(f="f = 1"))
    course.grade()
    course.save_snapshot()
    return course


@pytest.fixture
def course(graded_once):
    """The graded course, at the path that its answers were given for."""
    graded_once.restore_snapshot()
    return graded_once


def forbid_nbgrader(monkeypatch):
    monkeypatch.delattr("autograder.course.nbgrader.config.import_nbgrader")


def test_a_second_run_does_without_nbgrader_and_grades_nobody_again(course, monkeypatch):
    forbid_nbgrader(monkeypatch)
    course.grade()
    assert course.results.graded_now == 0


def test_an_edited_config_counts(course):
    edit(course.root / "nbgrader_config.py", "= 7", "= 8")
    assert course.assignment.spec.rules.timeout == 8


def test_a_new_config_in_jupyters_folder_counts(course, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    write_files(tmp_path, {"nbgrader_config.py": "c.LimitOutput.max_lines = 5"})
    assert course.assignment.spec.rules.max_lines == 5


def test_an_edited_header_counts(course):
    edit(course.root / "source/header.ipynb", "Old", "New")
    assert course.assignment.cells[0].source == "New heading"


def test_an_edited_source_counts(course):
    edit(course.root / "source/ps1/one.ipynb", "assert f == 1", "assert f == 2")
    assert course.assignment.cells[-1].source == "assert f == 2"


def test_a_damaged_store_is_passed_over(course):
    store = course.root / "results/ps1/.nbgrader-cache"
    store.write_bytes(store.read_bytes().replace(b"Old", b"Bad"))
    assert course.assignment.cells[0].source == "Old heading"


def test_a_config_that_runs_code_is_run_every_time(course, monkeypatch):
    edit(course.root / "nbgrader_config.py", "= 7", "= int(__import__('os').environ['SECONDS'])")
    monkeypatch.setenv("SECONDS", "7")
    first = find_course(course.root)
    first.assignment("ps1")
    first.nbgrader.cache.save(course.root / "results/ps1")
    monkeypatch.setenv("SECONDS", "9")
    assert course.assignment.spec.rules.timeout == 9
