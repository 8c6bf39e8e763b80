"""A submission is stopped before Gradescope would stop the whole run."""

import json

import pytest

from autograder.gradescope import run
from tests.nbgrader_courses.building import answer, cell, graded, notebook
from tests.support import write_files


@pytest.mark.slow
@pytest.mark.parametrize("excess", ["while True: pass", "herd = bytearray(600 * 2**20)"])
def test_the_points_earned_before_an_excess_are_written(tmp_path, monkeypatch, excess):
    first, second = graded("first", "assert x == 1"), graded("second", "assert y == 2")
    given = cell("import pandas", "given", locked=True)
    source = notebook(given, answer("a", "x = 1"), first, answer("b", "y = 2"), second)
    handed_in = notebook(
        given, answer("a", "x = len(pandas.Series([0]))"), first, answer("b", f"{excess}\ny = 2"), second
    )
    files = {
        "source/assignment.txt": "ps",
        "source/course/course.toml": 'format = 1\ntitle = "C"\n[assignments.ps]\ntitle = "P"\n',
        "source/course/solutions/ps/ps.ipynb": source,
        "submission/ps.ipynb": handed_in,
    }
    write_files(tmp_path, files)
    monkeypatch.setenv("AUTOGRADER_MINUTES", "0.3")
    monkeypatch.setattr(run, "container_memory_mb", lambda: 768)
    run.main(tmp_path)
    results = json.loads((tmp_path / "results/results.json").read_bytes())
    assert [test["score"] for test in results["tests"]] == [1, 0]
