"""No result or mark outlives what it was made from, and no score changes without being listed."""

import shutil
import site
import sqlite3
from contextlib import closing
from dataclasses import replace
from unittest import mock

import pytest

from autograder.course.discovery import find_course
from autograder.errors import UserError
from autograder.gradebook.answers import written_answer
from autograder.gradebook.events import Score
from autograder.gradebook.nbgrader.reconciler import Store
from autograder.grading.grader import Grader
from autograder.pipeline.export import Wanted, export_grades
from autograder.pipeline.grade import Scope, record_decision
from autograder.pipeline.update import Watcher, open_book, update_class
from tests.nbgrader_courses.building import answer, cell, essay, graded
from tests.support import cli, edit, run, write_files

pytestmark = pytest.mark.slow

JOURNAL, GRADEBOOK = "marks-and-decisions.db", "gradebook.db"
LINE, CURVE = "def f(x):\n    return x", "def f(x):\n    return x * x"
SHOW = "import helper\nprint(f(3), open('rates.txt').read())"
CELLS = [
    answer("f", CURVE),
    graded("test_f", "assert f(1) == 1", 4),
    cell("### BEGIN SOLUTION\nprint(f(3))\n### END SOLUTION", "show", grade=True, solution=True, points=2),
    essay("why"),
    cell("Test your function.", "testing", "markdown", task=True, locked=True, points=1),
]


def hand_in(course, student="ana", helper="", **changes):
    notebook = course.filled(**{"f": LINE, "show": SHOW, "why": "Because."} | changes)
    course.hand_in(student, {"one.ipynb": notebook, "helper.py": helper})
    return course.grade()[student]


def update(course, **options):
    course.results = update_class(find_course(course.root), course.results.folder, Watcher(), **options)
    return {grade.student: grade for grade in course.results.grades}


def mark(course, **scores):
    book = course.results.book
    book.folder.journal.add([Score(book.cell("ana", f"one/{id}"), score) for id, score in scores.items()], "Kim")
    return update(course)["ana"]


def decide(course, subject, word, value=None, undo=False):
    with open_book(find_course(course.root), course.results.folder, Watcher()) as book:
        course.results = record_decision(book, subject, word, value, undo, Watcher())
    return course.results.grades[0]


def export(course):
    return export_grades(find_course(course.root), course.results.folder, Wanted(None, feedback=True), Watcher())


def changes(course):
    return [str(change) for change in course.results.changes.new]


@pytest.fixture
def ps1(course):
    course.write(*CELLS, files={"rates.txt": "1"})
    hand_in(course)
    return course


@pytest.fixture
def marked(ps1):
    mark(ps1, show=0, why=2, testing=1)
    export(ps1)  # Which lists those marks.
    return ps1


def warnings_of_an_export(course):
    watcher = mock.Mock(wraps=Watcher())
    export_grades(find_course(course.root), course.results.folder, Wanted(None, True, allow_pending=True), watcher)
    return [warning for call in watcher.warn.call_args_list for warning in call.args[0]]


def test_an_export_names_the_work_that_was_collected_since_grading(ps1):
    before = warnings_of_an_export(ps1)
    ps1.hand_in("ana", ps1.filled(f=CURVE))
    ps1.hand_in("ben", ps1.filled(f=CURVE))
    collected = warnings_of_an_export(ps1)
    ps1.grade()

    assert before == warnings_of_an_export(ps1) == []
    assert collected == [
        "This export lacks the new or changed work of ana, ben. To grade it, run: autograder grade ps1"
    ]


def test_work_that_came_another_way_raises_no_warning_at_export(ps1, tmp_path):
    ps1.grade([write_files(tmp_path / "mail", {"ana.ipynb": ps1.filled(f=CURVE)})])
    assert warnings_of_an_export(ps1) == []


def reopened(grade):
    return [name for name, step in grade.steps.items() if step.previous]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"f": CURVE}, ["show", "testing"]),
        ({"helper": "mended = True"}, ["show", "testing"]),
        ({"why": "For another reason."}, ["why"]),
    ],
)
def test_a_resubmission_reopens_just_the_marks_that_depend_on_what_changed(marked, change, expected):
    grade = hand_in(marked, **change)
    assert reopened(grade) == expected


def test_a_corrected_data_file_reopens_the_answers_that_read_it_until_they_are_kept(marked):
    write_files(marked.root, {"source/ps1/rates.txt": "2"})
    before = marked.grade()["ana"]
    after = decide(marked, "show", "unaffected")
    assert reopened(before) == ["show"]
    assert after.is_final


def test_an_accepted_review_outlives_a_change_to_a_written_answer_but_not_to_the_code(ps1):
    hand_in(ps1, f="import not_installed")
    decide(ps1, "ana", "accepted")
    reworded = hand_in(ps1, f="import not_installed", why="In other words.")
    recoded = hand_in(ps1, f="import nor_this")
    assert reworded.steps["test_f"].status == "failed"
    assert recoded.steps["test_f"].status == "needs_review"


def test_a_corrected_readable_file_stops_the_export_and_is_graded_again(ps1, tmp_path):
    write_files(tmp_path, {"data/one.txt": "0", "course/course.toml": f'readable = ["{tmp_path / "data"}"]'})
    hand_in(ps1, f=f"def f(x):\n    return int(open('{tmp_path / 'data/one.txt'}').read())")
    mark(ps1, show=0, why=0, testing=0)
    export(ps1)
    write_files(tmp_path, {"data/one.txt": "1"})
    with pytest.raises(UserError, match="The files under `readable` have changed"):
        export(ps1)
    ps1.grade()
    assert changes(ps1) == ["ana: 0 of 9 -> 4 of 9: the files under `readable` changed (test_f 0 -> 4)"]


def test_a_new_package_or_force_has_the_class_graded_again(ps1, tmp_path, monkeypatch):
    def graded_now(**scope):
        ps1.grade(scope=Scope(**scope))
        return ps1.results.graded_now

    counts = [graded_now(), graded_now(force=True)]
    monkeypatch.setattr(site, "getusersitepackages", lambda: write_files(tmp_path, {"new-1.0.dist-info/RECORD": ""}))
    assert [*counts, graded_now(), graded_now()] == [0, 1, 1, 0]


@pytest.mark.parametrize(("tries_that_hit", "load", "is_asked"), [(1, 100, False), (2, 0, False), (2, 100, True)])
def test_a_clock_failure_is_tried_again_alone(ps1, tmp_path, monkeypatch, tries_that_hit, load, is_asked):
    def grade_slowly(grader, files, lenders=None, grade=Grader.grade):
        result, tries = grade(grader, files), len(list(tmp_path.glob("try-*")))  # Files, since the pool forks.
        write_files(tmp_path, {f"try-{tries}": ""})
        if tries < tries_that_hit:
            result.hit_clock, result.steps["test_f"].status, result.steps["test_f"].score = True, "failed", 0
        return result

    monkeypatch.setattr(Grader, "grade", grade_slowly)
    monkeypatch.setattr("psutil.cpu_percent", lambda interval: load)
    grade = hand_in(ps1, f=CURVE)
    ps1.grade()
    assert grade.score == (4 if tries_that_hit == 1 else 0)
    assert any("kept this machine busy" in doubt.text for doubt in grade.doubts) == is_asked
    assert ps1.results.graded_now == is_asked


def test_a_submission_that_breaks_the_grader_stops_nobody_elses(ps1, monkeypatch):
    def grade_or_fail(grader, files, lenders=None, grade=Grader.grade):
        if files.get("helper.py") == b"odd":
            raise OSError(36, "File name too long")
        return grade(grader, files)

    monkeypatch.setattr(Grader, "grade", grade_or_fail)
    hand_in(ps1, "bo", helper="odd")
    assert [grade.status for grade in ps1.results.grades] == ["graded", "unreadable"]


def test_a_whole_score_leaves_the_steps_as_they_are(ps1):
    grade = decide(ps1, "ana", "score", "2.5")
    with ps1.gradebook() as book:
        in_nbgrader = book.find_submission("ps1", "ana").score
    assert (grade.score, grade.is_final, in_nbgrader) == (2.5, True, 2.5)
    assert (grade.steps["test_f"].score, grade.steps["test_f"].marked) == (4, False)
    assert grade.steps["why"].status == "pending"
    assert "gave 2.5 for the whole submission" in ps1.page("ana")


def test_undoing_a_whole_score_leaves_nothing_behind(ps1):
    decide(ps1, "ana", "score", "2.5")
    decide(ps1, "ana", "score", undo=True)
    assert update(ps1)["ana"].score == 4


def test_a_mark_after_a_whole_score_is_pointed_out(ps1):
    decide(ps1, "ana", "score", "2.5")
    grade = mark(ps1, why=2)
    assert grade.score == 2.5
    assert "the marks given since then do not count" in grade.doubts[0].text


def test_marks_do_not_settle_the_doubt_about_a_wrong_file(ps1):
    other = ps1.filled() | {"cells": [cell("y = 1", f"other-{number}") for number in range(3)]}
    ps1.hand_in("ana", other)
    ps1.grade()
    after_marks = mark(ps1, show=0, why=0, testing=0)
    after_accepting = decide(ps1, "ana", "accepted")
    assert "wrong file" in after_marks.doubts[0].text
    assert not after_marks.is_final
    assert after_accepting.is_final


def test_a_change_is_listed_once_and_stays_in_the_report(marked):
    edit(marked.root / "source/ps1/one.ipynb", "f(1) == 1", "f(2) == 4")
    first, second = (cli("grade", "ps1", cwd=marked.root).stdout for _ in range(2))
    assert "ana: 7 of 9 -> 3 of 9: the tests or their data changed (test_f 4 -> 0)" in first
    assert "->" not in second
    assert "the tests or their data changed (test_f 4 -&gt; 0)" in (marked.root / "results/ps1/report.html").read_text(
        "utf-8"
    )


def test_the_first_run_names_its_backup_and_lists_what_differs_from_nbgraders_scores(course):
    course.write(*CELLS[:2])
    run("nbgrader", "generate_assignment", "ps1", cwd=course.root)
    course.hand_in("ana", course.filled(f=LINE))
    run("nbgrader", "autograde", "ps1", cwd=course.root)
    course.hand_in("ana", course.filled(f="f = str"))
    done = cli("grade", "ps1", cwd=course.root)
    assert "gradebook.before-ps1.db" in done.stderr
    assert "ana: 4 -> 0 of 4" in done.stdout


@pytest.mark.parametrize("path", ["submitted/bo", "submitted/bo/ps1", "submitted/bo/ps1/one.ipynb", None])
def test_one_student_is_graded_alone(ps1, path):
    for student in ("bo", "cy"):
        ps1.hand_in(student, ps1.filled())
    grades = ps1.grade([ps1.root / path]) if path else ps1.grade(scope=Scope(["bo"]))
    assert list(grades) == ["ana", "bo"]


def test_an_unknown_student_is_refused(ps1):
    with pytest.raises(UserError, match="No submission of ps1 is from 'zed'"):
        ps1.grade(scope=Scope(["zed"]))


@pytest.fixture
def backed_up(ps1, tmp_path):
    """The copies in `tmp_path` have one mark, and the course has a later one and a decision too."""
    mark(ps1, why=1)
    for name in (JOURNAL, GRADEBOOK):
        shutil.copy(ps1.root / name, tmp_path)
    mark(ps1, why=2)
    decide(ps1, "ana", "comment", "Later.")
    return ps1


@pytest.mark.parametrize("restored", [JOURNAL, GRADEBOOK])
def test_an_older_copy_of_either_store_stops_every_command(backed_up, tmp_path, restored):
    shutil.copy(tmp_path / restored, backed_up.root)
    for command in (update, export, type(backed_up).grade):
        with pytest.raises(UserError, match=f"{restored} is older than"):
            command(backed_up)


@pytest.mark.parametrize(
    ("restored", "trusted", "score", "comments"),
    [
        (JOURNAL, Store.GRADEBOOK, 2, ["Later."]),
        (JOURNAL, Store.JOURNAL, 1, []),
        (GRADEBOOK, Store.JOURNAL, 2, ["Later."]),
        (GRADEBOOK, Store.GRADEBOOK, 1, ["Later."]),
    ],
)
def test_the_instructor_says_which_store_wins(backed_up, tmp_path, restored, trusted, score, comments):
    shutil.copy(tmp_path / restored, backed_up.root)
    update(backed_up, trusted=trusted)
    grade = update(backed_up)["ana"]
    assert grade.steps["why"].score == score
    assert grade.comments == comments


def test_a_missing_journal_comes_back_with_its_decisions(backed_up):
    (backed_up.root / JOURNAL).unlink()
    grade = update(backed_up)["ana"]
    assert grade.steps["why"].parts[0].marked_by == "Kim"
    assert grade.comments == ["Later."]


def test_with_both_stores_missing_nothing_is_exported(backed_up):
    for name in (JOURNAL, GRADEBOOK):
        (backed_up.root / name).unlink()
    with pytest.raises(UserError, match="is missing or empty"):
        export(backed_up)


def type_into_gradebook(course, text):
    with closing(sqlite3.connect(course.root / GRADEBOOK)) as database, database:
        database.execute("UPDATE grade SET manual_score = ? WHERE manual_score = 2", [text])


def test_a_decimal_comma_in_the_gradebook_is_read(marked):
    type_into_gradebook(marked, "1,5")
    assert update(marked)["ana"].steps["why"].score == 1.5


def test_other_text_in_the_gradebook_is_refused(marked):
    type_into_gradebook(marked, "good")
    with pytest.raises(UserError, match="'good' as a mark of ana for one/why"):
        update(marked)


@pytest.mark.parametrize(
    "added", [[(0, "Mine.")], [(1, "Mine.")], [(1, "Mine."), (1, "")]], ids=["above", "below", "gap"]
)
def test_the_marker_is_shown_an_answer_beside_its_stub(course, added):
    course.write(cell("Why?", kind="markdown"), essay("why"))
    notebook = course.filled()
    for offset, text in added:
        notebook["cells"].insert(1 + offset, cell(text, kind="markdown"))
    course.hand_in("ana", notebook)
    course.grade()
    book = course.results.book
    notebooks = book.folder.graded_notebooks(book.submission("ana"), book.assignment)
    shown, _ = written_answer(book.assignment.parts[0].cell, book.assignment.notebooks[0], notebooks)
    assert [each.source for each in shown] == ["Mine."]


def test_a_mark_is_reopened_by_data_that_the_students_own_module_reads(ps1):
    hand_in(ps1, show="import helper\nprint(helper.RATES)", helper="RATES = open('rates.txt').read()")
    mark(ps1, show=2)
    write_files(ps1.root, {"source/ps1/rates.txt": "2"})
    assert reopened(ps1.grade()["ana"]) == ["show"]


def test_the_last_written_answer_is_not_reopened_by_a_picture_that_the_notebook_saves(course):
    course.write(*CELLS[:4])
    hand_in(course, show="open('a.png', 'w').write('1')")
    mark(course, why=2)
    assert reopened(hand_in(course, show="open('a.png', 'w').write('2')")) == []


def test_the_first_run_reopens_code_that_nbgrader_ran_on_other_data(course):
    course.write(*CELLS[:4], files={"rates.txt": "1"})
    run("nbgrader", "generate_assignment", "ps1", cwd=course.root)
    course.hand_in("ana", course.filled(f=LINE, show="print(open('rates.txt').read())", why="Because."))
    run("nbgrader", "autograde", "ps1", cwd=course.root)
    with closing(sqlite3.connect(course.root / GRADEBOOK)) as database, database:
        database.execute("UPDATE grade SET manual_score = 2 WHERE auto_score IS NULL")
    write_files(course.root, {"source/ps1/rates.txt": "2"})
    assert reopened(course.grade()["ana"]) == ["show"]


def test_a_trial_folder_starts_with_the_courses_decisions(ps1, tmp_path):
    decide(ps1, "ana", "score", "8")
    grade = ps1.grade(out=tmp_path / "trial")["ana"]
    assert grade.whole_score == 8
    assert grade.steps["test_f"].score == 4


def test_a_clone_with_only_the_gradebook_keeps_the_decisions(ps1):
    decide(ps1, "ana", "excused")
    (ps1.root / JOURNAL).unlink()
    for name in ("results", "received"):
        shutil.rmtree(ps1.root / name)
    assert ps1.grade()["ana"].excused


def test_a_corrected_read_only_cell_reopens_the_answers_that_use_it(course):
    course.write(cell("K = 1\nOTHER = 1", "setup", locked=True), *CELLS)
    hand_in(course, show="print(K)")
    mark(course, show=2)
    edit(course.root / "source/ps1/one.ipynb", "OTHER = 1", "OTHER = 2")
    unrelated = course.grade()["ana"]
    edit(course.root / "source/ps1/one.ipynb", "K = 1", "K = 2")
    assert reopened(unrelated) == []
    assert reopened(course.grade()["ana"]) == ["show"]


def test_a_mark_stands_that_an_earlier_release_tied_to_only_the_first_cell_of_its_answer(ps1):
    notebook = ps1.filled(f=LINE, why="Because.")
    notebook["cells"][4:4] = [cell("", kind="markdown"), cell("And more.", kind="markdown")]
    as_it_was_read = ps1.results.book.cell("ana", "one/why").answer
    ps1.hand_in("ana", notebook)
    ps1.grade()
    book = ps1.results.book
    book.folder.journal.add([Score(replace(book.cell("ana", "one/why"), answer=as_it_was_read), 2)])
    notebook["cells"][0]["source"] = CURVE
    ps1.hand_in("ana", notebook)
    assert ps1.grade()["ana"].steps["why"].score == 2


def test_accepting_one_wrong_file_does_not_accept_the_next(course):
    course.write(essay("why"), essay("how"))
    for topic in ("History.", "Biology."):
        course.hand_in("ana", course.filled() | {"cells": [cell(topic, f"other-{n}", "markdown") for n in range(3)]})
        grade = course.grade()["ana"]
        decide(course, "ana", "accepted")
    assert "wrong file" in grade.doubts[0].text


def test_an_interrupted_run_lists_no_false_change_and_loses_no_true_one(marked, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("autograder.pipeline.grade.preflight_warnings", mock.Mock(side_effect=KeyboardInterrupt))
        hand_in(marked, f="f = str")
    meanwhile = cli("decide", "ps1", cwd=marked.root).stdout
    marked.grade()
    assert "->" not in meanwhile
    assert changes(marked)[0].startswith("ana: 7 of 9 -> 2 of 9: another attempt counts now")


def test_the_commands_take_a_student_and_a_store_to_trust(backed_up, tmp_path):
    shutil.copy(tmp_path / JOURNAL, backed_up.root)
    refused = cli("grade", "ps1", "--student", "ana", cwd=backed_up.root, status=2)
    cli("decide", "ps1", "--trust", "gradebook", cwd=backed_up.root)
    forced = cli("grade", "ps1", "--student", "ana", "--force", cwd=backed_up.root)
    assert "autograder decide ps1 --trust gradebook" in refused.stderr
    assert "Graded 1." in forced.stdout


@pytest.mark.parametrize("own", [None, "2026-12-25 00:00:00.000000"])
def test_the_gradebooks_due_date_comes_back_when_course_toml_drops_its_own(ps1, own):
    with closing(sqlite3.connect(ps1.root / "gradebook.db")) as database, database:
        database.execute("UPDATE assignment SET duedate = ?", [own])
    for day in (19, 20):
        write_files(ps1.root, {"course.toml": f'time_zone = "UTC"\n[assignments.ps1]\ndue = 2026-12-{day}'})
        update(ps1)
    (ps1.root / "course.toml").unlink()
    update(ps1)
    with closing(sqlite3.connect(ps1.root / "gradebook.db")) as database:
        stored = database.execute("SELECT duedate FROM assignment").fetchall()
    assert stored == [(own,)]
    assert str(ps1.results.book.deadlines) == ("Due 2026-12-25 00:00 UTC." if own else "")


def test_a_date_that_course_toml_once_had_counts_when_the_instructor_enters_it(ps1):
    def enter(day):
        with closing(sqlite3.connect(ps1.root / "gradebook.db")) as database, database:
            database.execute("UPDATE assignment SET duedate = ?", [f"2026-12-{day} 10:00:00.000000"])
        update(ps1)

    write_files(ps1.root, {"course.toml": 'time_zone = "UTC"\n[assignments.ps1]\ndue = 2026-12-20T10:00:00'})
    enter(10)
    (ps1.root / "course.toml").unlink()
    enter(18)
    enter(20)
    assert str(ps1.results.book.deadlines) == "Due 2026-12-20 10:00 UTC."


def test_feedback_is_not_exported_with_hidden_tests_that_are_no_longer_to_be_shown(ps1):
    write_files(ps1.root, {"course.toml": '[assignments.ps1]\nshow_hidden = "tests"'})
    ps1.grade()
    (ps1.root / "course.toml").unlink()
    wanted = Wanted(None, feedback=True, allow_pending=True)
    with pytest.raises(UserError, match="`show_hidden` has changed"):
        export_grades(find_course(ps1.root), ps1.results.folder, wanted, Watcher())
