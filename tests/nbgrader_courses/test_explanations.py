"""Which of a student's cells a plain test is about, and what it may say of hidden tests. Each notebook runs once."""

from dataclasses import asdict

import pytest

from tests.nbgrader_courses.building import NbgraderCourse, answer, cell, graded, hidden
from tests.support import labelled

SAVED = [{"output_type": "stream", "name": "stdout", "text": "Name? Ana\nHello Ana\n"}]
FEED = "from unittest.mock import patch\nwith patch('builtins.input', side_effect={}):\n    total()"


def by_hand(id, source="pass"):
    return cell(f"### BEGIN SOLUTION\n{source}\n### END SOLUTION", id, grade=True, solution=True, points=1)


def new_course(tmp_path_factory, *cells):
    course = NbgraderCourse(tmp_path_factory.mktemp("course"))
    course.write(*cells)
    return course


def cell_of(result, id):
    return next(each for each in result.notebooks["one"] if each.grade_id == id)


def code_shown(result, step):
    numbers = [number for number, _, _ in result.steps[step].graded_lines]
    return [each.grade_id for each in result.notebooks["one"] if each.number in numbers]


@pytest.fixture(scope="module")
def tangled(tmp_path_factory):
    course = new_course(
        tmp_path_factory,
        cell("def doubles(n):\n    return double(n) == 2 * n", "helper", locked=True),
        answer("double", "def double(n):\n    return 2 * n"),
        cell("## Doubling", kind="markdown"),
        graded("first", hidden("kept = double(1)\nassert kept == 2\nsecret_probe = double(2)\nkept = 4")),
        cell("## More", kind="markdown"),
        graded("second", hidden("other_probe = secret_probe + 1")),
        graded("third", hidden("assert other_probe == 5")),
        graded("stale", hidden("assert kept == 4")),
        answer("blank", "def triple(x):\n    return 3 * x\nx = 3"),
        by_hand("greet", "name = input()"),
        graded("through_helper", "assert all(doubles(x) for x in [1, 2])"),
        graded("of_blank", "assert triple(1) == 3"),
        answer("quadruple", "def quadruple(n):\n    return double(double(n))"),
        graded("through_own", "assert quadruple(1) == 4"),
        answer("half", "def half(n):\n    return n / 2"),
        graded("before_input", "assert half(1) == 0.5"),
        answer("size", "size = 3"),
        graded("after_input", "assert size == 3"),
        by_hand("uses_name"),
        by_hand("catches"),
        by_hand("never_run"),
        answer("total", "def total():\n    return int(input())"),
        graded("fed", FEED.format("['4', '5']")),
        graded("fed_in_secret", hidden(FEED.format("['4711']"))),
        graded("typo", hidden("assert misspelt_probe")),
    )
    handed_in = course.filled(
        double="def double(n):\n    return n + 2",
        greet="def ask():\n    return input('Name? ')\nname = ask()\ndouble = int(input())",
        quadruple="def quadruple(n):\n    return double(double(n))",
        half="def half(n):\n    return n // 2\nprint(half(int(input())))",
        size="size = int(input())",
        uses_name="print('Hello', name)",
        catches="try:\n    input()\nexcept Exception as error:\n    print(error)",
        never_run="input()",
        total="def total():\n    while True:\n        n = input('Number? ')\n        print('Got', n)",
    )
    for id in ("greet", "uses_name", "catches", "half"):
        labelled(handed_in, id)["outputs"] = SAVED
    return course.result(handed_in)


@pytest.mark.parametrize("step", ["second", "third", "stale"])
def test_a_test_names_the_failed_test_that_it_builds_on(tangled, step):
    assert "builds on “Doubling”" in tangled.steps[step].message


def test_a_test_that_builds_on_another_adds_nothing_to_the_class_report(tangled):
    assert tangled.steps["second"].findings == []


def test_no_message_has_a_hidden_name(tangled):
    assert "_probe" not in str(asdict(tangled))


@pytest.mark.parametrize(
    ("step", "status"), [("through_helper", "failed"), ("of_blank", "not_attempted"), ("through_own", "failed")]
)
def test_only_an_answer_that_the_test_uses_makes_it_not_written(tangled, step, status):
    assert tangled.steps[step].status == status


@pytest.mark.parametrize(
    ("step", "cells"),
    [("through_helper", ["double"]), ("of_blank", ["blank"]), ("through_own", ["double", "quadruple"])],
)
def test_the_code_shown_is_what_the_test_uses(tangled, step, cells):
    assert code_shown(tangled, step) == cells


@pytest.mark.parametrize(
    ("step", "mistakes"), [("through_helper", []), ("before_input", []), ("after_input", ["asks-for-input"])]
)
def test_input_is_the_mistake_only_if_it_held_up_what_the_test_uses(tangled, step, mistakes):
    assert tangled.steps[step].mistakes == mistakes


@pytest.mark.parametrize(
    ("id", "outputs"), [("greet", SAVED), ("uses_name", SAVED), ("catches", SAVED), ("half", SAVED), ("never_run", [])]
)
def test_a_cell_that_asks_for_input_shows_the_saved_run(tangled, id, outputs):
    shown = cell_of(tangled, id)
    assert (shown.shows_saved_run, shown.outputs) == (True, outputs)


def test_a_program_that_asks_again_is_shown_its_dialogue(tangled):
    lines = [line.text + (line.typed or "") for line in tangled.steps["fed"].findings[0].transcript]
    assert lines == ["Number? 4", "Got 4", "Number? 5", "Got 5", "Number? "]


def test_a_hidden_dialogue_shows_only_the_programs_own_words(tangled):
    lines = [line.text + (line.typed or "") for line in tangled.steps["fed_in_secret"].findings[0].transcript]
    assert lines == ["Number? (hidden)", "Number? "]


LIBRARIES = {
    "numpy": "np.testing.assert_allclose(f(1), 987654)",
    "numpy_told": "np.testing.assert_allclose([f(1)], [987654], err_msg='Mind the units.')",
    "shape": "np.testing.assert_array_equal([f(1)] * 2, [987654] * 3)",
    "unittest": "case.assertEqual(f(1), 987654)",
    "unittest_told": "n = 1\ncase.assertEqual([f(n)], [987654], f'Try n = {n}.')",
    "runner": "class T(unittest.TestCase):\n    def test(self):\n        self.assertEqual(f(1), 987654)\n"
    "unittest.main(argv=[''], exit=False);",
    "key": "{f(1): 0}['key987654']",
    "tuple_key": "{f(1): 0}[(98, 7654)]",
    "worked_out": "[].index(f(987653) + 1)",
    "printed": "[].append(f(1))[0]",
    "in_own_code": "f('text987654')",
    "own_message": "assert f(1) == 2, f'{f(1)} != 2'",
    "tally": "wanted = 987654\nprint('A hint.')\n0.5",
}
LEFTOVERS = ["%whos", "%who", "whos", "print(dir())", "globals()", "copy = wanted", "print(copy)", "int(f'{wanted}x')"]


def secretive_course(tmp_path_factory):
    return new_course(
        tmp_path_factory,
        cell("import unittest\nimport numpy as np\ncase = unittest.TestCase()", "given", locked=True),
        answer("f", "def f(n):\n    return 2 * n"),
        *(graded(id, hidden(source)) for id, source in LIBRARIES.items()),
        graded("visible", "case.assertEqual(f(1), 22)\n" + hidden("assert f(2) == 4")),
        by_hand("own"),
    )


def secretive_work(course):
    handed_in = course.filled(f="def f(n):\n    return int(n)", own="for n in [7]: print(n)\n%whos")
    handed_in["cells"] += map(cell, LEFTOVERS)
    return handed_in


@pytest.fixture(scope="module")
def secretive(tmp_path_factory):
    course = secretive_course(tmp_path_factory)
    return course.result(secretive_work(course))


def test_no_hidden_value_is_in_the_result_or_its_outputs(secretive):
    assert "7654" not in str(asdict(secretive))


def test_a_hidden_test_that_only_sorts_a_students_variable_hides_none_of_their_output(course):
    course.write(answer("a", "words = ['b', 'a']"), graded("t", hidden("words.sort()")), by_hand("own"))
    result = course.result(course.filled(a="words = ['b', 'a']", own="print(words)"))
    assert cell_of(result, "own").outputs[0]["text"] == "['a', 'b']\n"


def test_no_listing_names_a_hidden_variable(secretive):
    assert "wanted" not in str([each.outputs for each in secretive.notebooks["one"]])


def test_what_a_student_prints_of_their_own_before_a_listing_is_shown(secretive):
    assert cell_of(secretive, "own").outputs[0]["text"] == "7\n"


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("numpy", "not close enough"),
        ("shape", "size or shape"),
        ("unittest", "not the expected one"),
        ("numpy_told", "The test says: Mind the units."),
        ("unittest_told", "The test says: Try n = 1."),
        ("own_message", "The test says: 1 != 2"),
        ("printed", "prints its answer"),
        ("visible", "The test says: 1 != 22"),
    ],
)
def test_the_instructors_message_or_the_kind_of_mismatch_is_told(secretive, step, words):
    assert words in secretive.steps[step].message


def show_hidden(course, value):
    (course.root / "course.toml").write_text(f'[assignments.ps1]\nshow_hidden = "{value}"', "utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(("setting", "has_code"), [("output", False), ("tests", True)])
def test_a_disclosed_test_carries_its_code_only_if_asked(tmp_path_factory, setting, has_code):
    course = secretive_course(tmp_path_factory)
    show_hidden(course, setting)
    test = cell_of(course.result(secretive_work(course)), "tally")
    assert (test.is_disclosed, "wanted" in test.source) == (True, has_code)


@pytest.mark.slow
def test_grading_again_with_the_setting_puts_the_values_on_the_page(tmp_path_factory):
    course = secretive_course(tmp_path_factory)
    course.hand_in("ana", secretive_work(course))
    course.grade()
    before = course.page("ana")
    show_hidden(course, "output")
    course.grade()
    assert "987654" not in before
    assert "1 != 987654" in course.page("ana")


def test_the_setting_leaves_the_hash_of_the_tests_alone(course):
    course.write(graded("t", hidden("assert True")))
    before = course.assignment.tests_fingerprint
    show_hidden(course, "tests")
    assert course.assignment.tests_fingerprint == before


@pytest.mark.slow
@pytest.mark.parametrize(("setting", "words"), [("output", "A hint."), ("tests", "assert_array_equal")])
def test_the_page_shows_what_the_setting_discloses(tmp_path_factory, setting, words):
    course = secretive_course(tmp_path_factory)
    show_hidden(course, setting)
    course.hand_in("ana", secretive_work(course))
    course.grade()
    assert words in course.page("ana")
