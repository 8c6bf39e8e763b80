"""What users wrote and stored under format 1 works unchanged. make_format_1.py says what the archive holds."""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.kernels import kernel, run_all
from tests.support import IDS, ROOT, cli, labelled, page, results, run, stock_totals, write_files

pytestmark = pytest.mark.slow

OWN_IDS = ["dice", "shop"]
EXPORT = ["export", "bulls_cows", "--gradebook", "roster.csv", "--to", "today.csv", "--allow-pending"]

# What that release got wrong: a group failed for another's crash, docstrings were all or nothing, a slip had no name.
CORRECTED = {
    ("bulls_cows", "carmen", "count_bulls"): {"score": 1},
    ("bulls_cows", "carmen", "style"): {"score": 1.86},
    ("codebreaker", "dmitri", "still_possible"): {"mistakes": ["changes-what-it-loops-over"]},
    ("shop", "bao", "bill"): {"score": 1.33, "mistakes": ["missing-key"]},
}


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    course = tmp_path / "course"
    (course / "grading/results/bulls_cows/course.txt").write_text(str(course), encoding="utf-8")
    return course


def grades(document):
    return {
        row["student"]: (
            row["status"],
            row["score"],
            {name: (step["status"], step["score"], step["mistakes"][:1]) for name, step in row["steps"].items()},
        )
        for row in document["submissions"]
    }


def fields(value, path=""):
    """The path and the type of everything in a JSON document."""
    if isinstance(value, dict):
        return {field for key, item in value.items() for field in fields(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {field for item in value for field in fields(item, f"{path}[]")}
    return {(path, "number" if type(value) in (int, float) else type(value).__name__)}


def regrade(old, id, course):
    """The results of a class that filled in the notebook as it was released then: those of then, and today's."""
    today = json.loads(cli("grade", id, f"classes/{id}", "--out", "new", "--course", course, "--json", cwd=old).stdout)
    then = json.loads((old / "classes" / f"{id}.json").read_bytes())
    for row in then["submissions"]:
        for name, step in row["steps"].items():
            correction = CORRECTED.get((id, row["student"], name), {})
            row["score"] = round(row["score"] + correction.get("score", step["score"]) - step["score"], 2)
            step.update(correction)
            for finding, mistake in zip(step["findings"], correction.get("mistakes", []), strict=False):
                finding["mistake"] = mistake
    return then, today


@pytest.mark.parametrize("id", IDS + OWN_IDS)
def test_the_course_gives_the_same_grades_in_the_same_json(old, id):
    then, today = regrade(old, id, old)
    assert grades(today) == grades(then)
    assert fields(then) <= fields(today)


@pytest.mark.parametrize("id", ["bulls_cows", "classic", "codebreaker"])
def test_its_notebooks_get_the_same_grades_from_todays_course(old, id):
    then, today = regrade(old, id, ROOT)
    assert grades(today) == grades(then)


def test_its_warmer_or_colder_notebooks_only_gain_from_todays_groups(old):
    then, today = map(grades, regrade(old, "warmer_colder", ROOT))
    for student, (status, _, steps) in then.items():
        assert today[student][0] == status
        for name, (verdict, score, mistakes) in steps.items():
            assert today[student][2][name][::2] == (verdict, mistakes)
            assert today[student][2][name][1] >= score


def test_its_output_folder_exports_the_same_grades_and_keeps_every_mark(old):
    then = results(old / "grading")
    cli(*EXPORT, cwd=old)
    assert (old / "today.csv").read_bytes() == (old / "upload.csv").read_bytes()
    cli("grade", "bulls_cows", "download", cwd=old)
    today = results(old / "grading")
    for field in ("status", "score", "pending", "penalty", "roster_id", "teammate_of", "submitted_at"):
        assert [row[field] for row in today.values()] == [row[field] for row in then.values()]
    assert (today["ben_ito"]["teammate_of"], today["s1003"]["penalty"]) == ("s1001", 6)
    assert "Good ideas." in page(old / "grading", "s1001")


@pytest.mark.parametrize("id", OWN_IDS)
def test_the_course_passes_its_audit_without_a_new_release(old, id):
    assert "FAIL" not in cli("audit", id, cwd=old).stdout


def test_its_output_folder_runs_under_stock_nbgrader_untouched(old):
    out = old / "grading"
    wanted = stock_totals(out)
    with closing(sqlite3.connect(out / "gradebook.db")) as database, database:
        database.execute("UPDATE grade SET auto_score = 0")
    assert stock_totals(out) != wanted
    run("nbgrader", "autograde", "bulls_cows", "--force", cwd=out)
    assert stock_totals(out) == wanted


def test_its_source_notebook_runs_with_checks_hidden_cells_and_the_board(old):
    source = json.loads((old / "solutions/bulls_cows/bulls_cows.ipynb").read_bytes())
    with kernel("newest", old / "solutions/bulls_cows") as run_cell:
        run_cell("del __import__('sys').modules['autograder']")
        outputs = run_all(run_cell, source)
    assert [output for output in outputs if "ERROR" in output and "StdinNotImplemented" not in output] == []
    assert any(output.startswith("8 of 8 steps passed") for output in outputs)


def test_its_marks_move_to_the_journal_and_are_tied_to_their_work(old):
    resubmitted = json.loads(next(old.glob("download/Lab_s1001*")).read_bytes())
    labelled(resubmitted, "reflection")["source"] = "New thoughts."
    write_files(old, {"later/Lab_s1001_attempt_2026-09-14-11-00-00_work.ipynb": resubmitted})
    cli("grade", "bulls_cows", "later", cwd=old)
    steps = results(old / "grading")["s1001"]["steps"]
    assert (steps["types"]["score"], steps["reflection"]["status"]) == (1.5, "pending")
    assert [(each["score"], each["comment"]) for each in steps["reflection"]["previous"]] == [(2, "Good ideas.")]
    assert (old / "grading/gradebook.format-1.db").exists()
