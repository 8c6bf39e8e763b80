"""Students' habits under checks, and what counts as their own work."""

from contextlib import closing
from dataclasses import replace

import pytest

from autograder.course.discovery import find_course
from autograder.grading.grader import Grader
from autograder.notebooks.alignment import align
from autograder.notebooks.cells import Cell
from tests.exercises import write_course
from tests.support import as_bytes, assignment, code_cell, plain, released

SCALE = "def scale(n):\n    return n * factor"


@pytest.fixture(scope="module")
def graded_after(tmp_path_factory):
    """Grades a right function that needs `factor` to be 2, after a cell that should set it."""
    exercise = {"name": "scale", "solution": "def scale(n):\n    return n * 2", "examples": ["(1,)"]}
    course = write_course(tmp_path_factory.mktemp("drills"), [exercise | {"hidden": ["(2,)", "(5,)"]}])
    with closing(Grader(find_course(course).assignment("drills"))) as grader:
        yield lambda source, files: grader.grade({"work.ipynb": as_bytes(plain(source, SCALE)), **files})


@pytest.mark.parametrize(
    "source",
    [
        "factor = int(open('/content/drive/MyDrive/data/n.txt').read())",
        "%cd /content/drive/MyDrive/data\nfactor = int(open('n.txt').read())",
        "import os\nos.chdir('C:/Users/ana/data')\nfactor = int(open('n.txt').read())",
        "from google.colab import files\nfactor = int(files.upload()['top.txt'])",
    ],
)
def test_paths_and_imports_from_elsewhere_work(graded_after, source):
    result = graded_after(source, {"data/n.txt": b"2", "top.txt": b"2"})
    assert result.score == 1


def test_a_file_that_was_left_in_colab_needs_review(graded_after):
    result = graded_after("factor = int(open('/content/n.txt').read())", {})
    assert result.steps["scale"].status == "needs_review"


def test_a_file_with_an_impossible_name_is_left_out(graded_after):
    result = graded_after("factor = 2", {"x" * 260 + ".txt": b""})
    assert result.score == 1
    assert "was left out" in result.notes[-1]


def test_numpy_is_seeded_when_only_a_students_module_imports_it(graded_after):
    files = {"mine.py": b"import numpy as np\nfactor = np.random.rand() + np.random.default_rng().random()"}
    first, second = (graded_after("from mine import factor", files).steps["scale"].findings[0].actual for _ in range(2))
    assert first
    assert first == second


@pytest.mark.slow
def test_a_clock_that_stops_a_statement_is_recorded(graded_after):
    result = graded_after("factor = 2\nsum(range(10**12))", {})
    assert result.score == 1
    assert result.hit_clock


def test_a_written_answer_typed_as_a_comment_waits_for_the_marker(grade):
    notebook = released()
    notebook["cells"].append(code_cell("# It returns a list."))
    result = grade(notebook)
    assert result.steps["types"].status == "pending"


def test_other_code_without_an_answer_is_a_doubt(grade):
    result = grade(plain("print(1 + 1)"))
    assert result.doubts == result.notes[:1]


@pytest.mark.parametrize("heading", ["# Example usage", "# Example", "# Example: two bulls"])
def test_a_students_cell_headed_example_is_their_own(heading):
    notebook = align([Cell(f"{heading}\nprint(count_bulls([1, 2], [1, 2]))")], assignment().cells)
    assert len(notebook.own_cells) == 1


def test_the_lessons_examples_are_not_the_students_when_edited_and_without_ids():
    examples = [Cell(f"{cell.source}\nprint('Mine')") for cell in assignment().cells if cell.is_example]
    notebook = align(examples, assignment().cells)
    assert notebook.own_cells == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [("testing", True), ("own_tests", True), ("myTrials2", True), ("fastest_strategy", False), ("industrial", False)],
)
def test_a_testing_task_is_known_by_a_whole_word(name, expected):
    part = replace(assignment().part_of("testing"), step=name)
    assert part.is_testing_task == expected
