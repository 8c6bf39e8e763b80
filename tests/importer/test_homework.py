"""An ordinary homework, from import to grades."""

import json

import pytest

from autograder.notebooks.alignment import align
from autograder.notebooks.documents import read_document
from autograder.release.packed_cell import release_content, unpacked
from tests.kernels import kernel, run_all
from tests.support import cli

pytestmark = pytest.mark.slow
LOOP = "bill = 0\nwhile True:\n    text = input('Next? ')\n    if text == 'done':\n        break\n    {}\n{}"
READ = "import pandas as pd\ndf = pd.read_csv('weather.csv')\n"
MEANS = "df.groupby('city').temp_c.mean()"
BARS = "import matplotlib.pyplot as plt\nplt.{}(mean_temp.index, {})\nplt.ylabel('C')\nplt.show()"


def test_the_table_has_a_row_for_each_question(homework):
    rows = [line.split()[:4] for line in homework.table.splitlines()[1:7]]
    assert rows == [
        ["running_total", "3", "2", "values"],
        ["shout", "5", "2", "values"],
        ["q3", "7", "3", "output"],
        ["q4", "9", "3", "values"],
        ["q5", "11", "2", "plot"],
        ["q6", "13", "4", "hand"],
    ]


@pytest.mark.parametrize("secret", ["so_far", "groupby", "extremes", "too short", "20.5", "11.25", "(solutions)"])
def test_the_release_holds_no_answer(homework, secret):
    text = "\n".join(unpacked("".join(cell["source"])) for cell in json.loads(homework.released)["cells"])
    ours = text.partition("_course_questions =")[2] + text.partition("Made by the course")[0]
    assert secret not in ours


def test_the_release_says_how_to_write_in_a_text_cell(homework):
    assert "To write in a text cell, double-click it." in homework.released


def test_a_release_with_the_earlier_instructions_is_neither_stale_nor_the_students_writing(homework):
    earlier = json.loads(homework.released)
    how = next(cell for cell in earlier["cells"] if cell["id"] == "how-it-works")
    how |= {"source": "".join(how["source"]).rpartition("\n")[0], "metadata": {}}
    content = json.dumps(earlier).encode()

    aligned = align(read_document("hw.ipynb", content), homework.grader.assignment.notebooks[0].cells)

    assert aligned.own_cells == []
    assert release_content(content) == release_content(homework.released.encode())


def test_a_blank_notebook_is_not_attempted(homework):
    steps = homework.grader.grade({"work.ipynb": homework.released.encode()}).steps
    assert {step.status for step in steps.values()} == {"not_attempted"}


@pytest.mark.parametrize(
    ("step", "source"),
    [
        ("running_total", "def running_total(xs):\n    return [sum(xs[:n + 1]) for n in range(len(xs))]"),
        ("shout", "def shout(s):\n    return s[0].upper() + s[1:3] + s[3].upper() + s[4:]"),
        ("q3", LOOP.format("bill += float(text)", "print(f'You owe ${bill:,.2f}, 1 payment')")),
        ("q4", f"{READ}mean_temp = df.temp_c.groupby(df.city).sum() / df.city.value_counts().sort_index()"),
        ("q4", f"{READ}mean_temp = {MEANS}\nprint(mean_tmp)"),
        ("q5", BARS.format("barh", "mean_temp")),
    ],
)
def test_another_right_answer_passes(homework, step, source):
    result = homework.grade(**{step: source})[step]
    assert result.status == "passed", result.message


@pytest.mark.parametrize(
    ("step", "source", "status", "words"),
    [
        ("running_total", "def running_total(xs):\n    return xs", "failed", "first difference"),
        ("running_total", "def running_total(xs):\n    return [1, 3, 6]", "needs_review", ""),
        ("q3", LOOP.format("bill = float(text)", "print(bill)"), "needs_review", "not the right one"),
        ("q3", "bill = 0\nwhile True:\n    bill += float(input())\nprint(bill)", "needs_review", "error"),
        ("q3", "while True:\n    input()", "needs_review", "asks for more input"),
        ("q4", f"{READ}mean_temp = {MEANS}.to_frame()", "failed", "should be a Series, but yours is a DataFrame"),
        ("q4", f"{READ}mean_temp = {MEANS}.head(2)", "failed", "should have 3 rows"),
        ("q4", f"{READ}mean_temp = df.groupby('city').temp_c.max()", "failed", "is `30`, at `'Austin'`"),
        ("q4", f"{READ}mean_temp = {MEANS}.sort_values()", "needs_review", "in another order"),
        ("q4", f"{READ}mean_temp = {MEANS}\ndel df['month']", "failed", "lacks these columns: `'month'`"),
        ("q4", f"{READ}means = {MEANS}", "failed", "does not set `mean_temp`"),
        ("q5", BARS.format("plot", "mean_temp"), "failed", "draws a line plot"),
        ("q5", BARS.format("bar", "mean_temp * 2"), "failed", "right numbers"),
        ("q5", BARS.format("bar", "sorted(mean_temp)"), "failed", "under the wrong names"),
        ("q3", LOOP.format("pass", "print(*(n / 4 for n in range(999)))"), "needs_review", "not the right one"),
        ("q5", "mean_temp.plot.bar()", "failed", "a label on the y axis"),
    ],
)
def test_a_wrong_answer_is_told_how_it_differs(homework, step, source, status, words):
    result = homework.grade(**{step: source})[step]
    assert (result.status, words in result.message) == (status, True), result.message


def test_an_answer_that_is_never_right_waits_on_that_too(homework):
    step = homework.grade(q3=LOOP.format("pass", "print(-1)"))["q3"]
    assert "passing no case" in step.unconfirmed


def test_a_wrong_table_does_not_cost_the_plot_of_it(homework):
    steps = homework.grade(q4=f"{READ}mean_temp = df.groupby('city').temp_c.max()")
    assert steps["q5"].status == "passed"


def test_a_later_change_to_a_table_does_not_cost_its_question(homework):
    steps = homework.grade(q5="df['temp_c'] = 0\nmean_temp.plot.bar(ylabel='C')")
    assert steps["q4"].status == "passed"


def test_each_kind_of_answer_is_found_in_a_python_file(homework):
    parts = [
        "import itertools\ndef running_total(xs):\n    return list(itertools.accumulate(xs))",
        LOOP.format("bill += float(text)", "print(bill)"),
        "print(input('Anything else? '))",
        f"{READ}mean_temp = {MEANS}\ndf['more'] = 1",
        BARS.format("bar", "mean_temp"),
    ]
    steps = homework.grader.grade({"mine.py": "\n\n".join(parts).encode()}).steps
    assert [name for name, step in steps.items() if step.status == "passed"] == ["running_total", "q3", "q4", "q5"]


def test_the_audit_passes(homework):
    done = cli("audit", "hw", cwd=homework.root)
    assert "FAIL" not in done.stdout


@pytest.mark.parametrize("has_ids", [True, False])
def test_check_fails_and_then_passes_in_an_empty_folder(homework, tmp_path, has_ids):
    wrong = homework.filled(q4=f"{READ}mean_temp = df.groupby('city').temp_c.max()")
    with kernel("newest", tmp_path) as run:
        said = []
        for notebook in (homework.released, wrong, homework.filled()):
            cells = [cell | {"id": cell["id"] if has_ids else None} for cell in json.loads(notebook)["cells"]]
            said.append(run_all(run, {"cells": cells})[-1])
    assert [text.partition(" steps")[0] for text in said] == ["0 of 5", "3 of 5", "5 of 5"], said
    assert "Q6: marked by hand" in said[-1]
