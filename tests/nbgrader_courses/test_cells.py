"""What a test cell earns, and what its student is told."""

import json

import pytest

from tests.nbgrader_courses.building import answer, cell, essay, graded, hidden
from tests.support import labelled

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


def earned(result):
    return {name: step.score for name, step in result.steps.items()}


def test_seeds_give_pythons_and_numpys_own_sequences(course):
    source = (
        "import random, numpy as np\nrandom.seed(1)\nnp.random.seed(0)\na = random.randint(1, 6)\nb = np.random.rand()"
    )
    course.write(
        answer("a", source), graded("t", "assert (a, round(b, 4), round(np.random.rand(), 4)) == (2, 0.5488, 0.7152)")
    )
    assert course.result(course.filled(a=source)).score == 1


def test_a_test_sees_the_value_of_its_own_place(course):
    course.write(
        answer("a", "x = 1"), graded("t1", "assert x == 1"), answer("b", "x = 2"), graded("t2", "assert x == 2")
    )
    assert earned(course.result(course.filled(a="x = 1", b="x = 5"))) == {"t1": 1, "t2": 0}
    assert earned(course.result(course.filled(a="x = 5", b="x = 1"))) == {"t1": 0, "t2": 0}


def test_a_failure_shows_the_message_or_the_students_line_and_no_hidden_test(course):
    quoting = "import warnings\nwarnings.warn('Careful.' + 'PLANTED' * 0)"
    course.write(
        answer("a", "def half(n):\n    return n / 2"),
        graded("message", hidden("assert half(7) == 3.5 or not 'PLANTED', 'Odd numbers have halves too.'")),
        graded("crash", hidden("assert half(0) == 0 or not 'PLANTED'")),
        graded("visible", "\n\nassert half(3) == 1.5"),
        graded("warning", hidden(quoting)),
    )
    handed_in = course.filled(a="\n\ndef half(n):\n    return n // 2 + 0 // n")
    handed_in["cells"].append(cell("print(In)\nprint(open('one.ipynb').read())\nIn"))
    course.hand_in("ana", handed_in)
    steps = course.grade()["ana"].steps
    assert steps["message"].message == "The test says: Odd numbers have halves too."
    assert (steps["crash"].findings[0].line, steps["crash"].findings[0].code) == (4, "return n // 2 + 0 // n")
    assert steps["visible"].findings[0].call == "half(3)"
    assert "Careful." in course.page("ana")
    assert "PLANTED" not in course.page("ana") + (course.root / "results/ps1/results.json").read_text("utf-8")


def test_a_missing_name_is_traced_to_the_cell_that_should_have_set_it(course):
    course.write(answer("a", "xs = [1]"), answer("b", "n = len(xs)"), graded("t", "assert n == 1"))
    finding = course.result(course.filled(a="xs = [1", b="n = len(xs)")).steps["t"].findings[0]
    assert (finding.mistake, finding.code) == ("syntax-error", "xs = [1")
    assert course.result(course.filled()).steps["t"].status == "not_attempted"
    needy = course.result(course.filled(a="import no_such_package\nxs = [1]", b="n = len(xs)"))
    assert needy.status == "needs_review"
    assert "`no_such_package`" in needy.steps["t"].message


def test_the_instructors_files_replace_the_students_whose_others_stay(course):
    course.write(
        answer("a", "import units, mine"),
        graded(
            "t",
            "assert (units.INCH, mine.X, open('data/x.csv').read(), open('todo.txt').read()) == (25, 1, 'a', 'mine')",
        ),
        files={"units.py": "INCH = 25", "data/x.csv": "a", "todo.txt": "theirs"},
        config="c.Autograde.exclude_overwriting = {'ps1': ['todo.txt']}",
    )
    files = {"one.ipynb": course.filled(a="import units, mine"), "mine.py": "X = 1", "todo.txt": "mine"}
    assert course.result(files | {"units.py": "INCH = 0", "data/x.csv": "b"}).score == 1
    assert course.result({f"lee_123_45{n}_{name}": files[name] for n, name in enumerate(files)}).score == 1


def test_locked_cells_are_restored_and_cannot_be_skipped(course):
    course.write(
        cell("prices = [1, 2]", "given", locked=True),
        answer("a", "bill = 3"),
        graded("t", "assert bill == sum(prices)"),
    )
    handed_in = course.filled(given="prices = [0]", a="bill = 0", t="pass")
    labelled(handed_in, "t")["metadata"]["tags"] = ["skip-execution"]
    result = course.result(handed_in)
    assert result.score == 0
    assert result.repairs == ["These read-only cells had been edited, and were restored: given, t."]


def test_nbgraders_rules_give_the_scores(course):
    tests = {
        "stderr": "import sys\nprint('FAILED', file=sys.stderr)",
        "ignored": "print('harmless', file=sys.stderr)",
        "partial": "0.5",
        "false": "False",
        "negative": "-1",
        "too_much": "9",
        "ipython": "from IPython.utils.capture import capture_output\nwith capture_output() as seen:\n    print(1)\nassert seen.stdout == '1\\n'",
        "slow": "while True: pass",
        "after": "import os\nassert os.environ['NBGRADER_EXECUTION'] == 'autograde'",
    }
    config = "c.Execute.timeout = 1\nc.IgnorePattern.enabled = True\nc.IgnorePattern.pattern = 'harmless'"
    course.write(*(graded(id, source, 2) for id, source in tests.items()), config=config)
    result = course.result(course.filled())
    assert list(earned(result).values()) == [0, 2, 0.5, 2, 2, 2, 2, 0, 2]
    assert result.steps["too_much"].status == "needs_review"
    assert result.steps["slow"].hit_clock


def test_written_answers_and_tasks_wait_unless_nothing_was_written(course):
    scheme = "Plot it.\n=== BEGIN MARK SCHEME ===\nPLANTED\n=== END MARK SCHEME ==="
    course.write(essay("why"), essay("how"), cell(scheme, "task", "markdown", task=True, locked=True, points=3))
    course.hand_in("ana", course.filled(why="Because."))
    grade = course.grade()["ana"]
    assert [step.status for step in grade.steps.values()] == ["pending", "not_attempted", "pending"]
    assert grade.pending == 5
    assert "PLANTED" not in course.page("ana")
    with course.gradebook() as book:
        assert book.find_comment("how", "one", "ps1", "ana").auto_comment == "No response."


def test_plots_tables_and_pictures_reach_the_page_and_the_marker_and_scripts_do_not(course):
    course.write(cell("", "plot", grade=True, solution=True, points=1), essay("why"))
    code = """import matplotlib.pyplot as plt, pandas
from IPython.display import HTML, Javascript, SVG
plt.plot([1, 2]); plt.savefig('saved.png'); plt.show()
display(pandas.DataFrame({'rain': [4]}), Javascript('run(1)'), HTML('<b onclick="run(2)">b</b><script>run(3)</script>'))
SVG('<svg xmlns="http://www.w3.org/2000/svg"><script>run(4)</script></svg>')"""
    text = (
        "![a](attachment:a.png) ![b](saved.png) ![c](http://127.0.0.1:9/c.png) [d](javascript:run(5)) `<class 'int'>`"
    )
    handed_in = course.filled(plot=code, why=f"{text} <img src=x onerror=run(6)> $a_1 * b_2 * c$")
    labelled(handed_in, "why")["attachments"] = {"a.png": {"image/png": PIXEL}}
    course.hand_in("ana", handed_in)
    course.grade()
    copy = json.loads((course.root / "autograded/ana/ps1/one.ipynb").read_bytes())
    shown = json.dumps([labelled(copy, "plot")["outputs"], labelled(copy, "why")["source"]])
    for output in (shown, course.page("ana")):
        assert output.count("iVBORw0KGgo") == 3
        assert "<th>rain</th>" in output
        assert "image/svg+xml" in output
        assert "&lt;class 'int'&gt;" in output
        assert not any(active in output for active in ("<script", "<b onclick", "onerror", "127.0.0.1", '"javascript'))
    assert "&#36;a_1 * b_2 * c&#36;" in shown
    assert "<msub>" in course.page("ana")


@pytest.mark.parametrize(
    ("accident", "note"),
    [
        ("while True: pass", "its time was up, and was stopped"),
        ("exit()", "`exit()`, which was ignored"),
        ("import os\nos._exit(0)", "shut Python down, so the notebook was run without it"),
        ("import os, time\nfor _ in range(8): os.fork()\ntime.sleep(9)", "more processes than are allowed"),
        ("junk = []\nwhile True: junk.append(bytearray(10**8))", ""),
        ("for n in range(99): open(f'{n}', 'wb').write(bytes(900_000))\nimport time; time.sleep(9)", "more files"),
    ],
)
def test_an_accident_costs_only_its_own_cell(course, accident, note):
    course.write(answer("a", "x = 1"), graded("t", "assert x == 1"))
    (course.root / "course.toml").write_text("[limits]\nwall_seconds = 2\nmemory_mb = 600\nfile_mb = 1", "utf-8")
    handed_in = course.filled(a="x = 1")
    handed_in["cells"].insert(0, cell(accident))
    result = course.result(handed_in)
    assert result.score == 1
    assert note in "".join(result.notes)


def test_neither_a_notebook_nor_its_programs_reach_the_course(course):
    source = course.root / "source/ps1/one.ipynb"
    course.write(answer("a", "seen = ''"), graded("t", "assert 'cells' not in seen and 'ok' in seen"))
    attempt = f"""lines = !cat {source}; ls {source.parent}; touch {course.root}/planted; echo ok
seen = ' '.join(lines)
try:
    seen += open('{source}').read()
except PermissionError:
    pass"""
    result = course.result(course.filled(a=attempt))
    if result.left_open:
        pytest.skip("this system cannot confine")
    assert result.score == 1
    assert not (course.root / "planted").exists()


def test_scripts_run_stored_values_carry_over_and_saved_pictures_are_shown(course):
    code = "import numpy, matplotlib.pyplot as plt\nkept = !./run.sh\n%store kept\nplt.imsave('made.png', numpy.random.rand(2, 2))"
    course.write(answer("a", code), files={"run.sh": "#!/bin/sh\necho ran"})
    course.write(graded("t", "%store -r kept\nassert kept == ['ran']"), name="two")
    files = {"one.ipynb": course.filled(a=code), "two.ipynb": course.filled("two")}
    first, second = course.result(files), course.result(files)
    assert first.score == 1
    assert list(first.notebooks["one"][-1].attachments) == ["made.png"]
    assert first.notebooks["one"][-1] == second.notebooks["one"][-1]


def test_no_test_runner_quotes_a_hidden_test(course):
    doctest = 'import doctest\ndef t():\n    """\n    >>> f(987654)\n    1975308\n    """\nassert not doctest.testmod().failed'
    unittest = "import unittest\nclass T(unittest.TestCase):\n    def test_987654(self):\n        self.assertTrue(f(1) == 2, 'Double it.')\nunittest.main(argv=[''], exit=False);"
    bash = "%%bash\n" + hidden("grep -q 987654 /dev/null")
    course.write(
        answer("a", "def f(n): return 2 * n"),
        graded("d", hidden(doctest)),
        graded("u", hidden(unittest)),
        graded("b", bash),
    )
    course.hand_in("ana", course.filled(a="def f(n): return n"))
    grades = course.grade()
    assert grades["ana"].score == 0
    assert "Double it." in course.page("ana")
    assert "987654" not in course.page("ana") + (course.root / "results/ps1/results.json").read_text("utf-8")


def test_a_failure_after_something_was_refused_needs_review(course):
    course.write(answer("a", "pass"), graded("t", "assert _exit_code == 0"))
    assert course.result(course.filled(a="!touch made; ./made")).status == "needs_review"


def test_what_a_program_wrote_in_one_notebook_does_not_reach_the_next(course):
    course.write(answer("a", "x = 1"), graded("first", "assert x == 1"))
    course.write(graded("second", "assert 1 + 1 == 2"), name="two")
    noisy = course.filled(a="import os\nx = 1 + os.system('echo oops >&2')")
    assert earned(course.result({"one.ipynb": noisy, "two.ipynb": course.filled("two")})) == {"first": 1, "second": 1}


def test_a_module_in_a_closed_folder_is_simply_not_found(course):
    course.write(graded("t", "from importlib.util import find_spec\nassert not find_spec('quickstart')"))
    assert earned(course.result(course.filled())) == {"t": 1}


def test_neither_a_saved_picture_nor_a_cell_magic_is_passed_off_as_something_else(course):
    course.write(answer("a", "x = 1"), graded("t", "%%time\nassert x == 1"), essay("why"))
    code = "import matplotlib.pyplot as plt\nplt.imsave('made.png', [[0, 1]])\nx = 2"
    course.hand_in("ana", course.filled(a=code, why="Because."))
    assert course.grade()["ana"].steps["t"].findings[0].call == ""
    assert course.page("ana").count("Your answer<") == course.page("ana").count("saved these pictures") == 1
