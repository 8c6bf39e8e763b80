"""Whatever has changed, a run that redoes only what is stale leaves what a run from nothing does."""

import json
import random
import shutil
import sqlite3
import zipfile
from contextlib import closing
from io import BytesIO
from unittest import mock

import pytest

from autograder.course.discovery import find_course
from autograder.gradebook.events import ItemEdit, RubricSlot, Score
from autograder.gradebook.folder import output_folder
from autograder.pipeline.grade import record_decision
from autograder.pipeline.update import Watcher, open_book
from autograder.platforms import read_roster
from autograder.reports.upload import pack_feedback
from autograder.sheets import parse_sheet
from tests.benchmarks.copying import dealt, disguised
from tests.nbgrader_courses.building import NbgraderCourse, answer, essay, graded, scores
from tests.support import edit, write_files

pytestmark = pytest.mark.slow
DICE = random.Random(2)
AL, CY, DI, *_ = dealt("wrong_answers_3", DICE)
CODE = {"al_101": AL, "bo_102": disguised(AL, DICE), "cy_103": CY, "di_104": DI}
SETTINGS = (
    'time_zone = "UTC"\n[late]\npercent_per_day = 10\ndays_if_flagged = 1\n[assignments.ps1]\ntitle = "Old title"'
)


def opened(course):
    found = find_course(course.root)
    return open_book(found, output_folder(found, "ps1", None), Watcher())


def hand_in(course, student, code, why):
    notebook = course.filled(own="\n".join(["ready = True", *code]), why=why)
    write_files(course.root, {f"download/{student}_9{student[-3:]}_one.ipynb": notebook})


def grade(course, **options):
    course.grade([course.root / "download"], **options)


def decide(course, *words):
    with opened(course) as book:
        course.results = record_decision(book, *words, False, Watcher())


def run_sql(course, statement):
    with closing(sqlite3.connect(course.root / "gradebook.db")) as database, database:
        return database.execute(statement).fetchall()


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    """A download from Canvas in which Bo copies Al, whose essay is marked by a rubric."""
    course = NbgraderCourse(tmp_path_factory.mktemp("second-use") / "course")
    course.write(answer("own", "ready = True"), graded("test", "assert ready"), essay("why"))
    write_files(course.root, {"course.toml": SETTINGS})
    for student, code in CODE.items():
        hand_in(course, student, code, f"The essay of {student}.")
    grade(course)
    mark = Score(course.results.book.cell("al_101", "one/why"), 1, ("item",))
    course.results.folder.journal.add([ItemEdit(RubricSlot("one/why", ("item",)), (1, "Half right.")), mark])
    grade(course)
    course.results.changes.mark_as_seen(is_listed=True)
    grade(course)  # Now no change is left to list, so this run's files are those that a next would keep.
    course.save_snapshot()
    return course


@pytest.fixture
def course(graded_once):
    graded_once.restore_snapshot()
    return graded_once


def outcome(course):
    """All that a run leaves, but for the list of changed scores."""
    root, results = course.root, course.results
    paths = [*root.glob("feedback/*/*/*"), *root.glob("autograded/*/*/*"), root / "results/ps1/grades.csv"]
    packed = zipfile.ZipFile(BytesIO(pack_feedback(results.book, results.grades).content))
    return {
        "files": {path: path.read_text("utf-8") for path in paths},
        "results": json.loads((root / "results/ps1/results.json").read_bytes()) | {"changes": []},
        "report": (root / "results/ps1/report.html").read_text("utf-8").partition("<h2>Scores</h2>")[2],
        "zip": {name: packed.read(name) for name in packed.namelist()},
        "gradebook": scores(root),
        "marks": run_sql(course, "SELECT manual_score, needs_manual_grade FROM grade ORDER BY 1, 2"),
        "groups": [(each.likenesses, each.own_work) for each in results.folder.submissions().values()],
    }


def from_nothing(course):
    """Grades again with only the journal, the received files and the roster."""
    roster = course.results.folder.roster()
    for name in ("results", "feedback", "autograded"):
        shutil.rmtree(course.root / name)
    (course.root / "gradebook.db").unlink()
    grade(course, roster=roster)
    return outcome(course)


def a_file_is_edited_in_place(course):
    hand_in(course, "di_104", disguised(CY, random.Random(3)), "Another essay.")


def a_roster_is_given(course):
    rows = b"Student,ID,Section\nAl Ito,101,A\nBo Li,102,A\nCy Park,103,A\nEd Ray,105,A\n"
    course.results.folder.remember(course.root, read_roster(parse_sheet("roster.csv", rows)))


def the_title_is_changed(course):
    edit(course.root / "course.toml", "Old title", "New title")


def a_due_date_is_set(course):
    edit(course.root / "course.toml", "title =", "due = 2026-09-14\ntitle =")


def a_rubric_item_is_reworded(course):
    course.results.folder.journal.add([ItemEdit(RubricSlot("one/why", ("item",)), (1, "Partly right."))])


def the_site_gives_a_mark(course):
    course.results.folder.journal.add([Score(course.results.book.cell("cy_103", "one/why"), 2)])


def the_formgrader_clears_a_mark(course):
    run_sql(course, "UPDATE grade SET manual_score = NULL")


def the_formgrader_gives_marks(course):
    run_sql(course, "UPDATE grade SET manual_score = 0.5 WHERE needs_manual_grade")


def another_tool_overwrites_the_automatic_scores(course):
    run_sql(course, "UPDATE grade SET auto_score = 0")


def files_are_deleted_or_damaged(course):
    for name in ("feedback/al_101/ps1/one.html", "results/ps1/returned/bo_102/one.ipynb", "results/ps1/similar.json"):
        (course.root / name).unlink()
    write_files(course.root / "results/ps1", {"report.html": "", "fingerprints.json": "{"})


def a_run_is_interrupted(course):
    a_file_is_edited_in_place(course)
    interrupting = mock.patch("autograder.pipeline.update.class_report", side_effect=KeyboardInterrupt)
    with interrupting, pytest.raises(KeyboardInterrupt):
        grade(course)


@pytest.mark.parametrize(
    "change",
    [
        a_file_is_edited_in_place,
        a_roster_is_given,
        the_title_is_changed,
        a_due_date_is_set,
        a_rubric_item_is_reworded,
        the_site_gives_a_mark,
        the_formgrader_clears_a_mark,
        the_formgrader_gives_marks,
        another_tool_overwrites_the_automatic_scores,
        files_are_deleted_or_damaged,
        a_run_is_interrupted,
    ],
)
def test_a_regrade_leaves_nothing_stale(course, change):
    change(course)
    grade(course)
    found, wanted = outcome(course), from_nothing(course)
    assert found == wanted


@pytest.mark.parametrize("words", [("al_101", "late", "1"), ("bo_102", "ignored", None), ("test", "dropped", None)])
def test_a_decision_leaves_nothing_stale(course, words):
    the_formgrader_gives_marks(course)
    decide(course, *words)
    found, wanted = outcome(course), from_nothing(course)
    assert found == wanted


def test_a_regrade_of_nothing_writes_no_page_and_no_report(course):
    paths = [*course.root.glob("feedback/*/*/*"), course.root / "results/ps1/report.html"]
    before = [path.stat().st_mtime_ns for path in paths]
    grade(course)
    assert [path.stat().st_mtime_ns for path in paths] == before


def test_leaving_one_out_reads_no_notebook_to_compare_the_rest(course, monkeypatch):
    monkeypatch.delattr("autograder.similarity.pairs.blocks_at")
    decide(course, "di_104", "ignored", None)
    assert [pair.students for pair in course.results.similar] == [["al_101", "bo_102"]]
