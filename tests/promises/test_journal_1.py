"""What users stored with the first journal opens whole. make_journal_1.py says what the archive holds."""

import json
import sqlite3
import tarfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from autograder.marking.server import make_app, make_site
from autograder.pipeline.review import graded_assignments
from tests.marking.conftest import Visitor
from tests.support import cli, code_cell, results, write_files

pytestmark = pytest.mark.slow

STUDENT_FIELDS = ["status", "score", "pending", "penalty", "roster_id", "teammate_of", "excused", "ignored", "comments"]


@dataclass
class Stored:
    course: Path
    out: Path
    id: str

    def grades(self):
        return {
            student: ([row[name] for name in STUDENT_FIELDS], [each["counts"] for each in row["attempts"]], marks(row))
            for student, row in results(self.out, self.id).items()
        }

    def journal(self):
        with closing(sqlite3.connect(self.out / "marks-and-decisions.db")) as database:
            return database.execute("SELECT * FROM entries").fetchall()

    def export(self):
        options = ["--gradebook", "roster.csv", "--to", "today.csv", "--allow-pending"]
        cli("export", self.id, *options, cwd=self.course)
        return (self.course / "today.csv").read_bytes()


def marks(row):
    """Without those of a student who has one score for everything, which that release spread over the questions."""
    if row["student"] in ("s1004", "di"):
        return None
    return {
        name: (step["score"], step["decided"], step["comments"], step["parts"]) for name, step in row["steps"].items()
    }


@pytest.fixture
def unpacked(tmp_path):
    with tarfile.open(Path(__file__).with_name("journal_1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    (tmp_path / "own/grading/results/bulls_cows/course.txt").write_text(str(tmp_path / "own"), encoding="utf-8")
    return {
        "own": Stored(tmp_path / "own", tmp_path / "own/grading", "bulls_cows"),
        "nbgrader": Stored(tmp_path / "nbgrader", tmp_path / "nbgrader", "ps1"),
    }


@pytest.fixture(params=["own", "nbgrader"])
def old(request, unpacked):
    return unpacked[request.param]


def test_it_exports_the_same_file_from_the_same_marks(old):
    grades, journal = old.grades(), old.journal()
    exported = old.export()
    assert exported == (old.course / "upload.csv").read_bytes()
    assert old.grades() == grades
    assert old.journal()[: len(journal)] == journal


def test_a_regrade_changes_no_grade(old):
    grades = old.grades()
    cli("grade", old.id, cwd=old.course)
    assert old.grades() == grades


def test_its_marks_stand_when_a_resubmission_leaves_their_answers_alone(unpacked):
    old = unpacked["own"]
    notebook = json.loads(next(old.course.glob("download/Lab_s1005*")).read_bytes())
    notebook["cells"].append(code_cell("print('Finished')"))
    write_files(old.course, {"again/Lab_s1005_attempt_2026-09-14-11-00-00_work.ipynb": notebook})
    cli("grade", old.id, "again", cwd=old.course)
    steps = results(old.out)["s1005"]["steps"]
    assert steps["reflection"]["score"] == 2
    assert steps["count_cows"]["score"] == 1.5


def test_its_marks_stand_when_an_nbgrader_student_hands_in_the_same_answers_again(unpacked):
    old = unpacked["nbgrader"]
    notebook = json.loads((old.course / "submitted/bo/ps1/one.ipynb").read_bytes())
    write_files(old.course, {"submitted/bo/ps1/one.ipynb": json.dumps(notebook, indent=4)})
    cli("grade", old.id, cwd=old.course)
    steps = results(old.out, old.id)["bo"]["steps"]
    assert steps["why"]["score"] == 0.5
    assert steps["test_double"]["score"] == 1


def test_its_markers_links_open_the_site_with_the_rubric_that_was_made_there(unpacked):
    old = unpacked["own"]
    tokens = json.loads((old.out / "results/.markers/tokens.json").read_bytes())
    with closing(make_site(graded_assignments(old.out, None))) as site:
        assistant = Visitor(make_app(site, "127.0.0.1"), site.markers.with_token(tokens["Assistant"]), old.id)
        page = assistant.open("reflection&answer=only:s1001")
    assert "Marking as Assistant" in page
    assert "One change has no reason." in page
    assert "To be removed." not in page


def test_its_decisions_can_be_taken_back(unpacked):
    old = unpacked["own"]
    cli("decide", old.id, "s1005", "late", "--undo", cwd=old.course)
    assert results(old.out)["s1005"]["penalty"] == 0
