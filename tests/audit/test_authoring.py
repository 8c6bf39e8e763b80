"""An instructor's own assignments, made as docs/authoring.md says."""

import json
import re

import pytest

from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import notebook_json
from tests.support import ROOT, cli, code_cell, labelled, page, results, run, stock_totals, write_files

pytestmark = pytest.mark.slow
TUTORIAL = (ROOT / "docs" / "authoring.md").read_text("utf-8")
BLOCK = re.compile(r"(?s)```\w+\n# (cell|file): (\S+)\n(.*?)```")
EXAMPLES = BLOCK.findall(TUTORIAL)


def nbgrader_cell(grade_id, source, points=None):
    label = {
        "grade_id": grade_id,
        "grade": bool(points),
        "solution": not points,
        "locked": bool(points),
        "schema_version": 3,
    }
    return code_cell(source) | {
        "id": grade_id,
        "metadata": {"nbgrader": label | ({"points": points} if points else {})},
    }


def handed_in(course, id, cell, source):
    notebook = json.loads((course / "assignments" / id / f"{id}.ipynb").read_bytes())
    labelled(notebook, cell)["source"] = source
    return notebook


def test_a_new_assignment_works_as_it_is(tmp_path):
    cli("init", "mine", cwd=tmp_path)
    for command in ("new", "release", "audit"):
        cli(command, "dice", cwd=tmp_path / "mine")
    assert [path.name for path in (tmp_path / "mine/assignments/dice").iterdir()] == ["dice.ipynb"]


def test_the_tutorial_grades_floats_dictionaries_and_an_exception(course):
    cli("new", "shop", cwd=course)
    folder = course / "solutions" / "shop"
    notebook = json.loads((folder / "shop.ipynb").read_text("utf-8").replace("add_up", "bill"))
    cells = {name: source for kind, name, source in EXAMPLES if kind == "cell"}
    labelled(notebook, "bill")["source"] = cells["bill"]
    notebook["cells"].append(nbgrader_cell("test_large", cells["test_large"], 1))
    write_files(folder, {"shop.ipynb": notebook} | {name: source for kind, name, source in EXAMPLES if kind == "file"})
    cli("release", "shop", cwd=course)
    cli("audit", "shop", cwd=course)
    answers = {
        "right": cells["bill"],
        "once": cells["bill"].replace(" * count", ""),
        "vague": cells["bill"].replace("(item)", ""),
    }
    write_files(
        course / "class",
        {f"{name}.ipynb": handed_in(course, "shop", "bill", source) for name, source in answers.items()},
    )
    cli("grade", "shop", "class", cwd=course)
    rows = results(course / "grading", "shop")
    assert {name: (row["score"], row["steps"]["bill"]["mistakes"]) for name, row in rows.items()} == {
        "right": (3, []),
        "once": (1.33, ["ignores-counts"]),
        "vague": (2.33, ["vague-error"]),
    }


def test_plain_test_cells_are_confined_hidden_and_scored_as_by_nbgrader(tmp_path):
    hide = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format
    cells = [
        nbgrader_cell("half", "def half(n):\n    ### BEGIN SOLUTION\n    return n / 2\n    ### END SOLUTION"),
        nbgrader_cell("even", hide("PLANTED = 8\nassert half(PLANTED) == 4"), 2),
        nbgrader_cell("partly", hide("sum(half(n) == n / 2 for n in (PLANTED, 3, 5))"), 3),
        nbgrader_cell("odd", hide("assert half(7) == 3.5\nhalf('PLANTED' and 1)\nNone"), 1),
    ]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    write_files(
        tmp_path,
        {"course.toml": 'title = "T"\n[assignments.plain]\ntitle = "P"', "solutions/plain/plain.ipynb": notebook},
    )
    cli("release", cwd=tmp_path)
    answers = {"floor": "def half(n):\n    return n // 2", "broken": "def half(n):\n    return {}[n]"}
    write_files(
        tmp_path / "class",
        {f"{name}.ipynb": handed_in(tmp_path, "plain", "half", source) for name, source in answers.items()},
    )
    cli("grade", "plain", "class", cwd=tmp_path)
    out = tmp_path / "grading"
    ours = {name: row["score"] for name, row in results(out, "plain").items()}
    assert ours == {"floor": 3, "broken": 0}
    assert "PLANTED" not in page(out, "floor", "plain") + page(out, "broken", "plain") + json.dumps(
        results(out, "plain")
    )
    run("nbgrader", "autograde", "plain", "--force", cwd=out)
    assert stock_totals(out) == ours


def test_the_question_cell_of_the_tutorial_is_released_with_its_examples_only(tmp_path):
    cells = [Cell(source) for source in re.findall(r"(?s)```python\n(.*?)\n```", TUTORIAL)[:2]]
    settings = 'title = "T"\n[assignments.hw]\ntitle = "One"'
    write_files(tmp_path, {"course.toml": settings, "solutions/hw/hw.ipynb": notebook_json(cells, {})})
    cli("release", cwd=tmp_path)
    released = (tmp_path / "assignments/hw/hw.ipynb").read_text("utf-8")
    assert re.findall(r"running_total\(\[.*?\)", released) == ["running_total([1, 2, 3])"]


def test_plain_tests_with_a_csv_and_a_plot(tmp_path):
    table = "day,mm\nMon,4\nTue,0\n"
    blocks = {
        "plot": "import pandas as pd\naxes = pd.read_csv('rain.csv').plot.bar(x='day', y='mm', ylabel='Rain (mm)')",
        "test_plot": "assert 'mm' in axes.get_ylabel(), 'Put the unit on the y axis.'",
    }
    cells = [nbgrader_cell(id, source, 2 if id.startswith("test_") else None) for id, source in blocks.items()]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    write_files(tmp_path / "solutions/rain", {"rain.ipynb": notebook, "rain.csv": table})
    write_files(tmp_path, {"course.toml": 'title = "T"\n[assignments.rain]\ntitle = "Rain"'})
    cli("release", cwd=tmp_path)
    assert (tmp_path / "assignments/rain/rain.csv").read_text("utf-8") == table
    write_files(tmp_path, {"ana.ipynb": json.dumps(notebook).replace("Rain (mm)", "")})
    cli("grade", "rain", "ana.ipynb", cwd=tmp_path)
    feedback = page(tmp_path / "grading", "ana", "rain")
    assert "Put the unit on the y axis." in feedback
    assert "data:image/png" in feedback
