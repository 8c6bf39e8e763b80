"""Stock nbgrader and nbval on our notebooks."""

import sqlite3
import sys
from contextlib import closing

import pytest

from tests.support import (
    IDS,
    ROOT,
    bare_solution,
    cli,
    filled,
    results,
    run,
    stock_totals,
    write_files,
)

pytestmark = pytest.mark.slow
STUCK = "while True:\n    try:\n        int(input())\n    except:\n        pass"


def test_stock_autograde_gives_the_same_totals_for_messy_notebooks(tmp_path):
    files = {
        "stuck.ipynb": filled(before=[STUCK, "check = 3", "exit()"], edit={"get_guess": ["123456", "1234567"]}),
        "bare.ipynb": bare_solution() | {"metadata": {"kernelspec": {"name": "conda-env-py"}, "widgets": {"a": {}}}},
    }
    out = tmp_path / "out"
    cli("grade", "bulls_cows", write_files(tmp_path / "class", files), "--out", out)
    ours = {student: row["score"] for student, row in results(out).items()}
    assert ours == {"stuck": 21.2, "bare": 22}
    with closing(sqlite3.connect(out / "gradebook.db")) as database, database:
        database.execute("UPDATE grade SET auto_score = 1 WHERE cell_id IN (SELECT id FROM grade_cells)")
    run("nbgrader", "autograde", "bulls_cows", "--force", cwd=out)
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
