"""Stock nbgrader and nbval on our notebooks."""

import csv
import sqlite3
import sys
from collections import Counter
from contextlib import closing

import pytest

from tests.support import (
    IDS,
    ROOT,
    bare_solution,
    cli,
    filled,
    listed,
    released,
    results,
    run,
    solution_cells,
    write_files,
)

STUCK = "while True:\n    try:\n        int(input())\n    except:\n        pass"


def stock_totals(out):
    run("nbgrader", "export", "--to", "stock.csv", cwd=out)
    with open(out / "stock.csv", encoding="utf-8") as file:
        totals = Counter()
        for row in csv.DictReader(file):
            totals[row["student_id"]] += round(float(row["raw_score"]), 2)
    return dict(totals)


def test_stock_autograde_gives_the_same_totals(tmp_path):
    files = {
        "partial.ipynb": filled(answer=listed("bulls_cows", "prints the cows")),
        "blank.ipynb": released(),
        "stuck.ipynb": filled(before=[STUCK, "check = 3", "exit()"]),
        "bare.ipynb": bare_solution() | {"metadata": {"kernelspec": {"name": "conda-env-py"}, "widgets": {"a": {}}}},
    }
    out = tmp_path / "out"
    cli("grade", "bulls_cows", write_files(tmp_path / "class", files), "--out", out)
    ours = {student: row["score"] for student, row in results(out).items()}
    assert ours == {"partial": 19.2, "blank": 0, "stuck": 22, "bare": 22}
    with closing(sqlite3.connect(out / "gradebook.db")) as database, database:
        database.execute("UPDATE grade SET auto_score = 1 WHERE cell_id IN (SELECT id FROM grade_cells)")
    run("nbgrader", "autograde", "bulls_cows", "--force", cwd=out)
    assert stock_totals(out) == ours


def test_stock_autograde_agrees_on_top_level_code_and_on_scripts(tmp_path):
    out = tmp_path / "out"
    hunter = filled("warmer_colder", listed("warmer_colder", "no bounds, and ten away is cold"))
    classic = "\n".join(solution_cells("classic", edit={"read_guess": ["== length", "== 4"]})) + "\nplay()"
    write_files(tmp_path, {"hunter.ipynb": hunter, "coder.py": classic})
    cli("grade", "warmer_colder", tmp_path / "hunter.ipynb", "--out", out)
    cli("grade", "classic", tmp_path / "coder.py", "--out", out)
    ours = {
        "hunter": results(out, "warmer_colder")["hunter"]["score"],
        "coder": results(out, "classic")["coder"]["score"],
    }
    assert ours == {"hunter": 6, "coder": 10.6}
    for id in ("warmer_colder", "classic"):
        run("nbgrader", "autograde", id, "--force", cwd=out)
    assert stock_totals(out) == ours


def test_validate_agrees_with_the_checks(tmp_path):
    stray_input = {"count_bulls": ["def count_bulls", "input()\ndef count_bulls"]}
    wrong = {"count_cows": [" - ", " + "]}
    write_files(tmp_path, {"right.ipynb": filled(edit=stray_input), "wrong.ipynb": filled(edit=wrong)})
    assert "Success" in run("nbgrader", "validate", "right.ipynb", cwd=tmp_path).stdout
    said = run("nbgrader", "validate", "wrong.ipynb", cwd=tmp_path).stdout
    assert "VALIDATION FAILED" in said and "Success" not in said


@pytest.mark.parametrize("id", IDS)
def test_nbval_runs_the_source_notebook(id):
    source = ROOT / "solutions" / id / f"{id}.ipynb"
    said = run(
        sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "-p", "no:cacheprovider", source, cwd=ROOT
    )
    assert " passed" in said.stdout
