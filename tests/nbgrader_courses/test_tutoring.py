"""The tutor's help for failed plain tests. Each notebook is graded once."""

import json
from contextlib import closing
from dataclasses import asdict

import pytest

from autograder.course.discovery import find_course
from autograder.grading.by_cells import tutoring
from autograder.grading.grader import Grader
from tests.exercises import write_course
from tests.nbgrader_courses.building import NbgraderCourse, answer, cell, graded, hidden, notebook
from tests.support import as_bytes, plain, write_files

SEARCH = """def search(x, seq):
    for i in range(len(seq)):
        if x <= seq[i]:
            return i
    return len(seq)"""
UNIQUE = """def unique(items):
    kept = []
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept"""
UNITTEST = """import unittest
class Half(unittest.TestCase):
    def test_odd(self):
        self.assertEqual(half(3), 1.5)
assert unittest.main(argv=[''], exit=False).result.wasSuccessful()"""
SPELLINGS = {
    "reversed": ("assert 1.5 == half(3)", "half(3)"),
    "kept": ("n = 3\nresult = half(n)\nassert result == 1.5", "half(3)"),
    "given": ("assert half(GIVEN) == 4.5", "half(9)"),
    "keyword": ("assert half(n=3) == 1.5", "half(3)"),
    "table": ("for n, wanted in [(2, 1), (5, 2.5), (3, 1.5)]:\n    assert half(n) == wanted", "half(5)"),
    "helper": ("def probe(n):\n    assert half(n) == n / 2\nprobe(2)\nprobe(7)", "half(7)"),
    "distance": ("eps = 0.3\nfor n in (2.5, 3):\n    assert abs(half(n) - n / 2) < eps", "half(3)"),
    "isclose": ("import math\nassert math.isclose(half(3), 1.5, abs_tol=0.01)", "half(3)"),
    "nose": ("assert_equal(half(3), 1.5)", "half(3)"),
    "almost": ("assert_almost_equal(half(3), 1.5, places=2)", "half(3)"),
    "raises": ("assert_raises(ValueError, half, -1)", "half(-1)"),
    "caught": ("try:\n    half(-2)\nexcept ValueError:\n    pass\nelse:\n    raise AssertionError", "half(-2)"),
    "unittest": (UNITTEST, "half(3)"),
    "true": ("assert is_odd(3)", "is_odd(3)"),
    "false": ("assert not is_odd(4)", "is_odd(4)"),
    "identical": ("assert is_odd(5) is True", "is_odd(5)"),
    "second_function": ("assert half(2) == 1\nassert is_odd(7)", "is_odd(7)"),
}
NOSE = """from unittest import TestCase
assert_equal, assert_almost_equal = TestCase().assertEqual, TestCase().assertAlmostEqual
assert_raises, GIVEN = TestCase().assertRaises, 9"""
HIDDEN_SEARCHES = """SECRET = (-5, 1, 4711, 8128)
assert search(3, SECRET) == 2
assert search(9000, SECRET) == 4
assert search(7, (1, 5, 10)) == 2
assert search(4711, SECRET) == 2, 'Mind equal items'"""


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    course = NbgraderCourse(tmp_path_factory.mktemp("course"))
    course.write(
        cell(NOSE, "given_code", locked=True),
        answer("half", "def half(n):\n    if n < 0:\n        raise ValueError\n    return n / 2"),
        answer("is_odd", "def is_odd(n):\n    return n % 2 == 1"),
        *(graded(id, source) for id, (source, _) in SPELLINGS.items()),
        graded("vague", "assert str(half(3)) == '1.5'"),
        graded("hidden_value", "value = half(11)\n" + hidden("assert value == 5.5")),
        answer("search", SEARCH),
        graded("all_hidden", hidden(HIDDEN_SEARCHES)),
        answer("unique", UNIQUE),
        graded("mixed_visible", "assert unique([2, 1, 2]) == [2, 1]"),
        graded("mixed_hidden", hidden("assert unique([907, 31, 907, 5]) == [907, 31, 5]")),
        answer("shout", "def shout(words):\n    return [word.upper() for word in words]"),
        graded("remembers", hidden("assert shout(['quokka']) == ['QUOKKA']\nassert shout(['fjord']) == ['FJORD']")),
        answer("pair", "def pair(n):\n    return [n, n]\nsolved = 6174"),
        graded("tuple", "assert pair(1) == [1, 1]"),
        graded("from_answer", "assert pair(solved) == [solved] * 2"),
        answer("last", "def last(items):\n    return items[-1]"),
        graded("crash", "assert last([4, 5]) == 5"),
        answer("least", "def least(items):\n    return min(items)"),
        graded(
            "changes", "items = [2, 1]\nassert least(items) == 1\nassert least([3, 1]) == 1\nassert items == [2, 1]"
        ),
        answer("months", "def months(dates):\n    return [month for month, _ in dates]"),
        graded("worded", hidden("assert months([('January', 1), ('March', 2)]) == ['January', 'March']")),
        answer("broken", "def twice(n):\n    return 2 * n"),
        graded("syntax", "assert twice(1) == 2"),
    )
    return course.result(
        course.filled(
            half="def half(n):\n    return n // 2",
            is_odd="def is_odd(n):\n    return n % 2 == 0",
            search="import time\ntime.sleep(0)\n" + SEARCH.replace("<=", "<"),
            unique="def unique(items):\n    return sorted(set(items))",
            shout="def shout(words, said=[]):\n    said += [word.upper() for word in words]\n    return said",
            pair="def pair(n):\n    return n, n\nsolved = 1",
            last="def at(items, n):\n    return items[n]\ndef last(items):\n    return at(items, len(items))",
            least="def least(items):\n    items.sort()\n    return items[0]",
            months="def months(dates):\n    return [month for month, _ in dates if len(month) < 3]",
            broken="def twice(n)\n    return 2 * n",
        )
    )


def finding(result, step):
    return result.steps[step].findings[0]


@pytest.mark.parametrize("step", SPELLINGS)
def test_each_spelling_shows_the_call_that_failed(result, step):
    assert finding(result, step).call == SPELLINGS[step][1]


@pytest.mark.parametrize("step", [*SPELLINGS, "all_hidden", "mixed_hidden", "remembers", "worded", "tuple", "crash"])
def test_a_failed_call_has_a_trace(result, step):
    assert finding(result, step).trace


def test_the_help_has_no_fault(result):
    assert result.faults == []


def test_a_finding_has_the_expected_and_the_actual_value(result):
    assert (finding(result, "kept").expected, finding(result, "kept").actual) == ("1.5", "1")


@pytest.mark.parametrize("step", ["vague", "changes"])
def test_an_assertion_that_fixes_no_value_of_a_call_gets_no_trace(result, step):
    assert finding(result, step).trace == []


def test_a_repair_has_the_students_cell_and_line(result):
    repair = result.steps["all_hidden"].repair
    assert (repair.cell, repair.line, repair.source) == (23, 5, SEARCH)  # Test cells count too.


def test_the_instructors_message_is_kept(result):
    assert result.steps["all_hidden"].message.startswith("The test says: Mind equal items.")


@pytest.mark.parametrize(
    "secret", ["SECRET", "471", "812", "9000", "1, 5, 10", "907", "quokka", "fjord", "Janu", "half(11)"]
)
def test_nothing_hidden_is_shown(result, secret):
    assert secret.lower() not in str([asdict(step) for step in result.steps.values()]).lower()


def test_a_model_answers_variable_is_not_shown(result):
    assert "6174" not in str(result.steps["from_answer"])


def test_a_hidden_test_borrows_a_visible_call_that_fails(result):
    assert finding(result, "mixed_hidden").call == "unique([2, 1, 2])"


def test_a_tuple_is_told_from_a_list(result):
    assert "tells a list from a tuple" in result.steps["tuple"].message


def test_a_crash_in_a_helper_is_explained_with_its_values(result):
    assert "asks for position 2" in result.steps["crash"].message


def test_a_syntax_error_gets_advice(result):
    assert "end with a colon" in result.steps["syntax"].message


@pytest.fixture
def searching(course):
    course.write(answer("search", SEARCH), graded("test", hidden(HIDDEN_SEARCHES)))
    return course


@pytest.mark.slow
def test_show_hidden_shows_the_tests_own_call(searching):
    write_files(searching.root, {"course.toml": '[assignments.ps1]\nshow_hidden = "output"'})
    result = searching.result(searching.filled(search=SEARCH.replace("<=", "<")))
    assert finding(result, "test").call == "search(4711, (-5, 1, 4711, 8128))"


@pytest.mark.slow
def test_a_fault_in_the_help_leaves_the_verdict(searching, monkeypatch):
    monkeypatch.setattr(tutoring, "judge", None)
    result = searching.result(searching.filled(search=SEARCH.replace("<=", "<")))
    assert (result.status, result.steps["test"].status, len(result.faults)) == ("graded", "failed", 1)


@pytest.mark.slow
def test_a_timeout_in_the_help_is_not_the_submissions(searching):
    stalls = f"import sys\n{SEARCH}".replace("<= seq[i]", "< seq[i] and (not sys.gettrace() or 9**9**9)")
    result = searching.result(searching.filled(search=stalls))
    assert not (result.hit_clock or result.steps["test"].hit_clock)


@pytest.mark.slow
def test_an_endless_loop_is_traced(course):
    course.write(answer("search", SEARCH), graded("test", hidden(HIDDEN_SEARCHES)), config="c.Execute.timeout = 1")
    result = course.result(course.filled(search="def search(x, seq):\n    i = 0\n    while seq[i] < x:\n        i + 1"))
    assert (finding(result, "test").mistake, bool(finding(result, "test").trace)) == ("never-ends", True)


@pytest.mark.slow
def test_numpys_assertions_are_read(course):
    test = "import numpy as np\nnp.testing.assert_allclose(halves([1, 3]), np.array([0.5, 1.5]))"
    course.write(answer("a", "import numpy as np\ndef halves(x):\n    return np.array(x) / 2"), graded("test", test))
    result = course.result(course.filled(a="import numpy as np\ndef halves(x):\n    return np.array(x) // 2"))
    assert finding(result, "test").actual == "[0, 1]"


@pytest.mark.slow
def test_no_process_starts_unless_a_light_function_fails(course, monkeypatch):
    heavy = "import pandas as pd\ndef total(items):\n    return pd.Series(items).sum()"
    course.write(
        answer("search", SEARCH),
        graded("passes", HIDDEN_SEARCHES),
        answer("values", f"size = 3\n{heavy}"),
        graded("of_value", "assert size == 3"),
        graded("of_heavy", "assert total([1, 2]) == 3"),
    )
    monkeypatch.setattr(tutoring, "Launcher", None)
    result = course.result(course.filled(search=SEARCH, values=f"size = 4\n{heavy} + 1"))
    assert result.faults == []


@pytest.mark.slow
def test_a_plain_test_in_our_own_format_is_tutored(tmp_path):
    exercise = {
        "name": "double",
        "solution": "def double(n):\n    return 2 * n",
        "examples": ["(1,)"],
        "hidden": ["(2,)"],
    }
    write_course(tmp_path, [exercise])
    cells = json.loads((tmp_path / "solutions/drills/drills.ipynb").read_text("utf-8"))["cells"]
    cells += [answer("search", SEARCH), graded("plain", hidden(HIDDEN_SEARCHES))]
    write_files(tmp_path, {"solutions/drills/drills.ipynb": notebook(*cells)})
    with closing(Grader(find_course(tmp_path).assignment("drills"))) as grader:
        result = grader.grade({"answer.ipynb": as_bytes(plain(exercise["solution"], SEARCH.replace("<=", "<")))})
    assert result.steps["plain"].repair.source == SEARCH


HALF, QUARTER = "def half(n):\n    return n / 2", "def quarter(n):\n    return half(half(n))"


@pytest.mark.parametrize(("quarter", "is_blamed"), [(QUARTER, True), (QUARTER + " + 1", False)])
def test_a_failed_helper_is_blamed_only_if_the_function_is_right_without_it(course, quarter, is_blamed):
    tests = "\n".join(f"assert NAME({n}) == {n} / PARTS" for n in (3, 8, 21))
    course.write(
        answer("half", HALF),
        graded("test_half", tests.replace("NAME", "half").replace("PARTS", "2")),
        answer("quarter", QUARTER),
        graded("test_quarter", tests.replace("NAME", "quarter").replace("PARTS", "4")),
    )
    result = course.result(course.filled(half=HALF.replace("/", "//"), quarter=quarter))
    assert ("So mend `half` first." in result.steps["test_quarter"].message) == is_blamed
