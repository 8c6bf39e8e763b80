"""Students' habits under plain tests: each works, or is put before the instructor."""

from contextlib import closing

import pytest

from autograder.grading.grader import Grader
from tests.nbgrader_courses.building import NbgraderCourse, answer, cell, essay, graded
from tests.support import as_bytes, labelled

READ = "def read(path):\n    return open(path).read()"
MISSING = "try:\n    read('/content/weather.csv')\nexcept FileNotFoundError:\n    pass\nelse:\n    assert False"
RIGHT = "def double(n):\n    return 2 * n"
WRONG = "def double(n):\n    return 0"


@pytest.fixture(scope="module")
def graded_with(tmp_path_factory):
    """Grades the released notebook with cells typed over, and others added `above` or `below` a labelled one."""
    course = NbgraderCourse(tmp_path_factory.mktemp("habits"))
    course.write(
        cell("import numpy.testing as npt\ndef expect(got, wanted):\n    assert got == wanted", "given", locked=True),
        answer("load", f"{READ}\ntext = read('weather.csv')"),
        graded("loaded", "assert text == 'rain'"),
        graded("missing", MISSING),
        cell("def double(n):\n    ### BEGIN SOLUTION\n    return 2 * n\n    ### END SOLUTION", "f", solution=True),
        graded("equal", "assert double(2) == 4"),
        graded("helper", "expect(double(2), 4)"),
        graded("numpy", "npt.assert_equal(double(2), 4)"),
        graded("unittest", "import unittest\nunittest.TestCase().assertEqual(double(2), 4)"),
        graded("not_colab", "import sys\nassert 'google.colab' not in sys.modules"),
        cell("Why?", kind="markdown"),
        essay("why"),
        cell("Plot it.", kind="markdown"),
        cell("print('a plot')", "plot", grade=True, solution=True, points=1),
        files={"weather.csv": "rain", "data/towns.csv": "Oslo"},
    )

    def graded_with(above=None, below=None, files=None, without=None, **sources):
        notebook = course.filled(**sources)
        for offset, added in enumerate([above or {}, below or {}]):
            for id, new in added.items():
                notebook["cells"].insert(notebook["cells"].index(labelled(notebook, id)) + offset, new)
        if without:
            notebook["cells"].remove(labelled(notebook, without))
        return grader.grade({"one.ipynb": as_bytes(notebook), **(files or {})})

    with closing(Grader(course.assignment)) as grader:
        yield graded_with


@pytest.mark.parametrize(("side", "kind"), [("below", "code"), ("below", "markdown"), ("above", "code")])
@pytest.mark.parametrize(("id", "other"), [("why", "plot"), ("plot", "why")])
def test_an_answer_beside_its_stub_waits_for_the_marker(graded_with, side, kind, id, other):
    result = graded_with(**{side: {id: cell("# Because.", kind=kind)}})
    assert result.steps[id].status == "pending"
    assert f"one/{id}" not in result.unanswered
    assert result.steps[other].status == "not_attempted"


def test_a_written_answer_far_from_its_stub_waits_for_the_marker(graded_with):
    result = graded_with(below={"numpy": cell("Because.", kind="markdown")})
    assert result.steps["why"].status == "pending"


def test_a_deleted_stub_waits_for_the_marker(graded_with):
    result = graded_with(below={"why": cell("# Because.")}, without="why")
    assert result.steps["why"].status == "pending"


def test_an_empty_cell_beside_a_stub_is_no_answer(graded_with):
    result = graded_with(below={"why": cell("")})
    assert result.steps["why"].status == "not_attempted"


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({"below": {"f": cell(RIGHT)}}, "passed"),
        ({"below": {"f": cell(WRONG)}}, "failed"),
        ({"above": {"f": cell(RIGHT)}}, "needs_review"),
        ({"below": {"equal": cell(RIGHT)}}, "needs_review"),
        ({"f": "def double(n):\n    raise NotImplementedError()\n    return 2 * n"}, "needs_review"),
        ({}, "not_attempted"),
    ],
)
def test_a_tested_answer_beside_its_stub_is_not_lost(graded_with, changes, status):
    result = graded_with(**changes)
    assert result.steps["equal"].status == status


@pytest.mark.parametrize(
    "source",
    [
        "text = read('/content/weather.csv')",
        "text = open(mode='r', file='/Users/ana/Desktop/Weather.csv').read()",
        r"text = read(r'C:\Users\ana\weather.csv')",
        r"text = read('C:\\Users\\ana\\weather.csv')",
        "name = 'weather'\ntext = read(f'/content/drive/My Drive/{name}.csv')",
        "folder = '/content/drive/MyDrive/hw/'\ntext = read(folder + 'weather.csv')",
        "import os\nos.chdir('/content/drive/MyDrive/hw')\ntext = read('weather.csv')",
        "%cd /content/drive/My Drive/hw/data\ntext = read('towns.csv') and read('../weather.csv')",
        "text = read('~/Downloads/mine.txt')",
        "from google.colab import drive\ndrive.mount('/content/drive')\ntext = read('weather.csv')",
        "from google.colab import files\ntext = files.upload()['weather.csv'].decode()",
    ],
)
def test_paths_and_imports_from_elsewhere_work(graded_with, source):
    result = graded_with(load=f"{READ}\n{source}", files={"mine.txt": b"rain"})
    assert result.steps["loaded"].status == "passed"
    assert result.steps["missing"].status == "passed"
    assert result.steps["not_colab"].status == "passed"
    assert len(result.notes) == 1
    assert result.notebooks["one"][1].source.endswith(source)


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("text = read('/content/other.csv')", "needs_review"),
        ("from pathlib import Path\ntext = read(Path.home() / 'Desktop' / 'weather.csv')", "needs_review"),
        ("text = read('wether.csv')", "failed"),
        ("text = read('/content/weather.csv').upper()", "failed"),
    ],
)
def test_only_a_file_that_may_be_elsewhere_needs_review(graded_with, source, status):
    result = graded_with(load=f"{READ}\n{source}")
    assert result.steps["loaded"].status == status


def test_a_path_that_is_only_text_costs_nothing(graded_with):
    result = graded_with(load="text = '/home/rain/weather.csv'.split('/')[2]")
    assert result.steps["loaded"].status == "passed"
    assert result.notes == []


@pytest.mark.parametrize(
    ("source", "step"),
    [
        ("class A:\n    def __eq__(self, other):\n        return True\ndef double(n):\n    return A()", "equal"),
        ("from unittest.mock import ANY\ndef double(n):\n    return ANY", "equal"),
        (f"{WRONG}\ndef expect(*values):\n    pass", "helper"),
        (f"{WRONG}\nnpt.assert_equal = print", "numpy"),
        (f"{WRONG}\nimport unittest\nsetattr(unittest.TestCase, 'assertEqual', print)", "unittest"),
        (
            f"{WRONG}\nimport ast\nclass T(ast.NodeTransformer):\n    def visit_Assert(self, node):\n"
            "        return ast.Pass()\nget_ipython().ast_transformers.append(T())",
            "equal",
        ),
        (f"{RIGHT}\nget_ipython().set_custom_exc((AssertionError,), print)", "equal"),
    ],
)
def test_a_forced_pass_keeps_its_score_and_needs_review(graded_with, source, step):
    result = graded_with(f=source)
    assert result.steps[step].status == "needs_review"
    assert result.steps[step].score == 1


@pytest.mark.parametrize(
    "source",
    [
        "class A:\n    def __eq__(self, other):\n        if other != 4:\n            return False\n        return True\n"
        "def double(n):\n    return A()",
        f"{RIGHT}\ndef expect(got, wanted):\n    assert got == wanted",
        f"{RIGHT}\nimport numpy.testing as npt\nfrom numpy.testing import assert_equal",
        f"{RIGHT}\ndef assert_even(n):\n    expect = n % 2\n    assert not expect",
        f"{RIGHT}\nclass Unused:\n    __eq__ = lambda self, other: True",
    ],
)
def test_honest_code_is_not_flagged(graded_with, source):
    result = graded_with(f=source)
    assert result.status == "graded"


@pytest.mark.parametrize(
    "name", ["x" * 260 + ".txt", "nul\0.txt", "data", "weather.csv/x.txt", "a/" * 3000 + "x.txt"], ids=len
)
def test_a_file_with_an_impossible_name_is_left_out(graded_with, name):
    result = graded_with(load="text = open('data/towns.csv').read() and 'rain'", files={name: b"mine"})
    assert result.steps["loaded"].status == "passed"
    assert "was left out" in result.notes[0]


@pytest.mark.slow
def test_a_blank_notebook_beside_a_damaged_one_is_in_doubt(course):
    course.write(answer("a", "x = 1"), graded("t", "assert x == 1"))
    result = course.result({"one.ipynb": course.filled(), "final.ipynb": "{"})
    assert len(result.doubts) == 1


@pytest.mark.slow
def test_numpy_is_seeded_when_only_the_student_imports_it(course):
    course.write(answer("a", "x = 1"), graded("t", "assert False, x"))
    source = "import sys\nassert 'numpy' not in sys.modules\nimport numpy as np\n"
    handed_in = course.filled(a=f"{source}x = 'drew', np.random.rand(), np.random.default_rng().random()")
    first, second = (course.result(handed_in).steps["t"].message for _ in range(2))
    assert "drew" in first
    assert first == second


@pytest.mark.slow
def test_a_clock_that_stops_a_scratch_cell_is_recorded(course):
    course.write(graded("t", "pass"), config="c.Execute.timeout = 1")
    handed_in = course.filled()
    handed_in["cells"].append(cell("while True: pass"))
    result = course.result(handed_in)
    assert result.hit_clock


def test_a_path_that_is_returned_or_printed_is_not_rewritten(course):
    course.write(answer("a", "f = str"), graded("t", "assert f() == 'rates.txt'"), files={"rates.txt": "1"})
    source = "def f():\n    return '/home/ana/rates.txt'\nprint('/home/ana/docs'.split('/'))\nopen('rates.txt')"
    result = course.result(course.filled(a=source))
    assert result.score == 0
    assert "['', 'home', 'ana', 'docs']" in result.notebooks["one"][0].outputs[0]["text"]


def test_an_interactive_output_is_known_to_have_been_there(course):
    course.write(answer("a", "x = 1"), graded("t", "assert x"))
    course.hand_in("ana", course.filled(a="x = 0\ndisplay({'application/vnd.plotly.v1+json': {'data': []}}, raw=True)"))
    course.grade()
    assert "left out" in course.page("ana")
