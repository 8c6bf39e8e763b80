"""Data, modules, libraries and delimiters in our own format."""

import json
from contextlib import closing

import pytest

from autograder.audit.leaks import leaks
from autograder.course.discovery import find_course
from autograder.course.scaffold import new_assignment
from autograder.errors import CourseError
from autograder.grading.grader import Grader
from autograder.release.notebooks import release
from tests.nbgrader_courses.building import graded, hidden
from tests.support import as_bytes, edit, plain, write_files


@pytest.fixture
def dice(course):
    return new_assignment(find_course(course), "dice")


def add_cell(dice, cell):
    notebook = json.loads((dice / "dice.ipynb").read_bytes())
    write_files(dice, {"dice.ipynb": notebook | {"cells": [*notebook["cells"], cell]}})


def test_only_files_that_students_need_are_released(course, dice):
    files = {"tools.py": "START = int(open('data/start.txt').read())", "data/start.txt": "0", "data/key.txt": "7"}
    write_files(dice, files | {"data/secret_1.txt": "", "old_solution.py": ""})
    edit(dice / "dice.ipynb", "total = 0", "from tools import START; total = START  # As in old_solution.py")
    add_cell(
        dice,
        graded(
            "key",
            hidden("assert open('data/key.txt').read() and open(f'data/secret_{1}.txt')"),
        ),
    )
    said = []
    written = release(find_course(course), ["dice"], None, said.append)
    assert [path.name for path in written] == ["dice.ipynb", "tools.py", "start.txt", "README.md", "start.ipynb"]
    assert said[0].endswith("data/key.txt, data/secret_1.txt, old_solution.py")


def test_release_names_the_solutions_error_and_its_line(course, dice):
    edit(dice / "dice.ipynb", "total += number", "total += numbr")
    with pytest.raises(CourseError, match=r"NameError: name 'numbr'.*`total \+= numbr`, line 5 of the cell 'add_up'"):
        release(find_course(course), ["dice"], None)


def test_a_courses_own_delimiters_are_honoured_and_others_refused(course, dice):
    add_cell(dice, graded("more", "# SECRET FROM HERE\nassert add_up([123456, 1]) == 123457\n# SECRET TO HERE"))
    config = (
        "c.ClearHiddenTests.begin_test_delimeter = 'SECRET FROM'\nc.ClearHiddenTests.end_test_delimeter = 'SECRET TO'"
    )
    leaked = release(find_course(course), ["dice"], None)[0].read_bytes()
    write_files(course, {"nbgrader_config.py": config})
    assert "123456" in leaks(find_course(course).assignment("dice"), {"dice.ipynb": leaked})[1]
    with pytest.raises(CourseError, match="students would get what stands at 'BEGIN HIDDEN TESTS' in 'test_add_up'"):
        release(find_course(course), ["dice"], None)
    for old, new in (("BEGIN HIDDEN TESTS", "SECRET FROM"), ("END HIDDEN TESTS", "SECRET TO")):
        edit(dice / "dice.ipynb", old, new)
    notebook, *_ = release(find_course(course), ["dice"], None)
    assert b"123456" not in notebook.read_bytes()


def test_code_under_checks_can_use_real_libraries_and_seeds(course, dice):
    setup = """import random, numpy as np, matplotlib.pyplot as plt
from scipy import stats
first, second = np.random.rand(5), random.random()
third, fourth = np.random.rand(5), random.random()
random.seed(1)
roll = random.randint(1, 6)
figure, axes = plt.subplots()"""
    function = """def add_up(numbers):
    assert (first != third).all() and second != fourth and roll == 2 and stats.norm.cdf(0) == 0.5 and axes
    assert random.Random(7).sample(range(9), 3) == [5, 2, 3]
    return sum(numbers)"""
    with closing(Grader(find_course(course).assignment("dice"))) as grader:
        result = grader.grade({"a.ipynb": as_bytes(plain(setup, function))})
    assert result.steps["add_up"].status == "passed", result.notes


def test_release_names_a_module_that_the_solution_lacks(course, dice):
    with (dice / "hidden.py").open("a", encoding="utf-8") as file:
        file.write("@add_up.check\ndef long(student):\n    'Long.'\n    student.value('add_up', [1] * 999)\n")
    edit(dice / "dice.ipynb", "total = 0", "total = 0; len(numbers) == 999 and __import__('not_here')")
    with pytest.raises(CourseError, match="needs not_here"):
        release(find_course(course), ["dice"], None)
