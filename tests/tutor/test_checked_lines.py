import ast

import pytest

from autograder.checks import Step
from autograder.checks.harness.harness import Harness
from autograder.tutor.repair.rows import rows_of, students_text
from tests.exercises import write_course
from tests.support import cli, page, plain, results, write_files
from tests.tutor.conftest import total_step

LOOP = ["def total(items):", "    n = 0", "    for item in items:", "        n += item", "    return n"]


def changed(**lines):
    return "\n".join(lines.get(f"line_{number}", line) for number, line in enumerate(LOOP, 1))


@pytest.mark.parametrize(
    "source, says",
    [
        (changed(line_2="    n = 1"), "One small change on line 2 makes this work. It is about a starting value."),
        (changed(line_5="        return n"), "on line 5 makes this work. It is about where the `return` stands."),
        (changed(line_3="    for item in len(items):"), "One small change on line 3"),
        (changed(line_2="    n = 1", line_5="    print(n)"), "On line 2 it is about a starting value, and"),
    ],
)
def test_check_names_the_line_and_the_kind_of_change(notebook, source, says):
    assert says in notebook().run(source).check("total")


def test_no_line_is_offered_where_too_few_cases_could_confirm_it(notebook):
    step = Step("total")
    step.example([1, 2], returns=3)
    assert "small change" not in notebook(step).run(changed(line_2="    n = 1")).check("total")


def test_a_function_that_touches_files_is_never_edited(notebook):
    said = notebook().run("import os\n" + changed(line_2="    n = len(os.sep)")).check("total")
    assert said.startswith("✗") and "small change" not in said


@pytest.mark.parametrize(
    ("imported", "endless"),
    [
        ("import itertools", "itertools.count()"),
        ("from itertools import count", "count()"),
        ("import itertools as it", "it.count()"),
        ("from itertools import count as numbers", "numbers()"),
        ("from itertools import *", "count()"),
        ("", "iter(int, 1)"),
    ],
)
def test_a_function_with_an_endless_iterator_is_never_edited(notebook, imported, endless):
    source = changed(line_2="    n = 1", line_3=f"    for item, _ in zip(items, {endless}):")
    said = notebook().run(f"{imported}\n{source}").check("total")
    assert said.startswith("✗")
    assert "small change" not in said


def test_a_variable_called_count_is_no_endless_iterator(notebook):
    lines = [
        "def total(items):",
        "count = 1",
        "for item in itertools.chain(items):",
        "    count += item",
        "return count",
    ]
    said = notebook().run("import itertools\n" + "\n    ".join(lines)).check("total")
    assert "One small change on line 3" in said


def test_an_edit_that_doubles_a_value_for_ever_is_stopped(notebook):
    lines = ["def total(items):", "s, i = 'ab', 0", "while i < len(items):", "    s += 'c'", "    i += 1", "return s"]
    assert notebook().run("\n    ".join(lines)).check("total").startswith("✗")


CHEAPEST = {
    "name": "cheapest",
    "solution": "def cheapest(prices):\n    return sorted(prices, key=prices.get)[0]",
    "examples": ["({'a': 1},)", "({'b': 2, 'a': 1},)"],
    "hidden": ["({'d': 5, 'a': 1, 'c': 9},)", "({'x': 4, 'y': 3},)", "({'p': 3, 'q': 7, 'r': 8, 's': 9},)"],
}
DROP = {
    "name": "drop_first",
    "solution": "def drop_first(items):\n    del items[0]",
    "examples": ["([1, 2],)"],
    "hidden": ["([3],)", "([4, 5, 6],)"],
}
ORDER = {
    "name": "in_order",
    "solution": "def in_order(items):\n    items.sort()\n    return items if items[0] else None",
    "examples": ["([2, 1],)"],
    "hidden": ["([3],)", "([6, 5, 9],)", "([4, 0],)"],
}
WRONG = """def cheapest(prices):
    # Keep the best so far.
    best = None
    for name in prices:
        if best is None or prices[name] > prices[best]:
            best = name
    return best"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = write_course(tmp_path_factory.mktemp("course"), [CHEAPEST, DROP, ORDER])
    files = {
        "ada.ipynb": plain(WRONG, "def drop_first(items):\n    items.pop(0)", ORDER["solution"]),
        "bob.ipynb": plain(
            "def drop_first(items):\n    rest = items[1:]", "def in_order(x):\n    return sorted(x) if min(x) else None"
        ),
    }
    cli("grade", "drills", write_files(course / "in", files), "--out", "out", cwd=course)
    return course / "out"


def test_the_instructor_gets_the_change_and_the_student_only_its_line(graded):
    step = results(graded, "drills")["ada"]["steps"]["cheapest"]
    assert (step["score"], step["repair"]["cell"], step["repair"]["line"]) == (0, 1, 5)
    assert step["repair"]["source"] == WRONG.replace(" > ", " < ") and step["findings"][0]["trace"]
    assert "prices[name] &lt; prices[best]" in next(graded.rglob("report.html")).read_text(encoding="utf-8")
    feedback = page(graded, "ada", "drills")
    assert "One small change on line 5" in feedback and "Watch it run" in feedback
    given = [path for path in graded.rglob("*.*") if {"feedback", "autograded"} & set(path.parts)]
    assert given and not any(sign in path.read_text("utf-8") for path in given for sign in ("] < p", "] &lt; p"))


@pytest.mark.parametrize(
    ("edited", "shown"),
    [
        ("elif (n > 1 or (n < 0)):", "elif n > 1 or n < 0:"),
        ("elif (n + 1) * 2 > (n - 1):", "elif (n + 1) * 2 > n - 1:"),
    ],
)
def test_a_change_has_only_the_brackets_that_it_needs(edited, shown):
    source = "def f(n):\n    if n:\n        return (1)\n    elif n > 1:\n        return 2"
    function = ast.parse(source).body[0]
    rows = rows_of(function)
    text = students_text([*rows[:3], rows[3]._replace(code=edited), rows[4]], rows, function, source)
    assert text == source.replace("elif n > 1:", shown)


def test_changing_an_argument_is_judged_by_what_the_solution_does(graded):
    ada, bob = (results(graded, "drills")[name]["steps"] for name in ("ada", "bob"))
    assert [steps["in_order"]["status"] for steps in (ada, bob)] == ["passed", "passed"]
    assert [steps["drop_first"]["status"] for steps in (ada, bob)] == ["passed", "failed"]


def mean_step():
    step = Step("mean")
    step.example([], raises=ValueError)
    for items in ([1], [2, 4], [3, 3, 9], [5, 1], [8], [1, 2, 6], [7, 9]):
        step.example(items, returns=sum(items) / len(items))
    return step


@pytest.mark.parametrize("slip", ["raise Exception('empty')", "return ValueError('empty')", "ValueError('empty')"])
def test_a_crash_that_happens_to_be_the_wanted_error_is_no_repair(notebook, slip):
    source = f"def mean(xs):\n    if len(xs) == 0:\n        {slip}\n    return sum(xs) / len(xs)"
    assert "One small change on line 3" in notebook(mean_step()).run(source).check("mean")


def test_an_error_of_a_subclass_is_the_wanted_one(notebook):
    source = "import statistics\ndef mean(xs):\n    return statistics.mean(xs)"
    assert notebook(mean_step()).run(source).check("mean").startswith("✓")


@pytest.mark.parametrize(
    "line",
    ["[out.append(x) for x in items if x > 2]", "out = [x * 10**x for x in items]", "out = [1] * len(items) ** 2"],
)
def test_no_edit_runs_into_the_clock(notebook, monkeypatch, line):
    rings = []
    monkeypatch.setattr(Harness, "_on_alarm", lambda harness, *_: rings.append(1) or harness._loops.stop("time"))
    said = notebook().run(f"def total(items):\n    out = []\n    {line}\n    return sum(out)").check("total")
    assert said.startswith("✗") and not rings


def test_a_check_that_an_edit_upsets_costs_only_that_edit(notebook):
    step = total_step()

    @step.check
    def is_small(student):
        """Long lists work."""
        assert student.value("total", list(range(20))) >= 0

    said = notebook(step).run("def total(items):\n    if len(items) > 9:\n        return sum(items)").check("total")
    assert said.startswith("✗")


def test_a_line_must_give_the_solutions_type(notebook):
    step = Step("has_zero")
    for items in ([0], [1], [], [2, 0], [3, 4], [0, 5, 6], [7, 8, 9], [1, 1]):
        step.example(items, returns=0 in items)
    source = "def has_zero(items):\n    count = items.count(0)\n    return items"

    said = notebook(step).run(source).check("has_zero")

    assert "It is about what is returned" not in said
