"""A mark belongs to the work that it was given for."""

import json
import zipfile

import pytest

from autograder.errors import UserError
from autograder.grading.grader import Grader
from tests.pipeline.classes import ROSTER, WRITTEN, WRONG, ZONE, attempt, with_team
from tests.support import cli, edit, filled, page, released, write_files

pytestmark = pytest.mark.slow

SOURCE = "solutions/bulls_cows/bulls_cows.ipynb"


def test_changed_work_is_reopened_with_the_old_mark_offered_and_unchanged_work_keeps_its_mark(instructor):
    instructor.grade({"ana.ipynb": WRONG})
    instructor.mark(
        "ana", **WRITTEN, test_bulls_cows=5, test_count_cows=1, test_count_bulls=1, comments={"reflection": "Deep."}
    )
    changed = filled(cells={"reflection": "Other words.", "bulls_cows": "def bulls_cows():\n    1 / 0"})
    steps = instructor.grade({"ana.ipynb": changed})["ana"].steps
    assert {
        name: (steps[name].status, steps[name].score)
        for name in ("bulls_cows", "count_cows", "count_bulls", "types", "reflection")
    } == {
        "bulls_cows": ("needs_review", 0),
        "count_cows": ("needs_review", 2),
        "count_bulls": ("failed", 1),
        "types": ("passed", 2),
        "reflection": ("pending", 0),
    }
    (old,) = steps["reflection"].previous
    assert (old.score, old.comment) == (3, "Deep.") and "Deep." not in page(instructor.out, "ana")
    assert instructor.nbgraders_total("ana") == instructor.rows["ana"].score
    assert instructor.grade({"ana.ipynb": WRONG})["ana"].is_final and "Deep." in page(instructor.out, "ana")
    instructor.grade({"ana.ipynb": changed})
    assert instructor.decide("ana", "kept")["ana"].steps["reflection"].score == 3 and not instructor.warnings


def test_a_question_that_is_worth_less_reopens_its_marks_until_they_are_rescaled(instructor):
    instructor.grade({"s1001.ipynb": filled()}, ROSTER)
    instructor.mark("s1001", **WRITTEN)
    instructor.configure(assignment="points = { reflection = 1, count_cows = 1 }")
    with pytest.raises(UserError, match="reflection to mark again. It was marked out of 3, and is now worth 1"):
        instructor.export(ROSTER, allow_pending=False)
    instructor.decide("reflection", "rescaled")
    assert b"s1001,27\n" in instructor.export(ROSTER, allow_pending=False) and instructor.nbgraders_total("s1001") == 27


def test_marks_follow_a_renamed_question_and_come_back_with_a_removed_one(instructor):
    instructor.grade({"ana.ipynb": filled()})
    instructor.mark("ana", reflection=2, testing=1)
    source = (instructor.course / SOURCE).read_bytes()
    edit(instructor.course / SOURCE, '"grade_id": "reflection"', '"grade_id": "thoughts"')
    notebook = json.loads((instructor.course / SOURCE).read_bytes())
    write_files(
        instructor.course,
        {SOURCE: notebook | {"cells": [cell for cell in notebook["cells"] if cell["id"] != "bu-testing"]}},
    )
    assert instructor.regrade()["ana"].steps["thoughts"].score == 2 and "marks for testing" in instructor.warnings
    write_files(instructor.course, {SOURCE: source})
    assert instructor.regrade()["ana"].score == 25


@pytest.mark.parametrize("lost", ["gradebook.db", "marks-and-decisions.db"])
def test_marks_outlive_either_database(instructor, lost):
    instructor.grade({"ana.ipynb": filled()})
    instructor.mark("ana", reflection=2)
    instructor.regrade()
    (instructor.out / lost).unlink()
    assert instructor.grade({"ana.ipynb": filled()})["ana"].score == instructor.nbgraders_total("ana") == 24


def test_a_teammate_gets_all_of_the_teams_marks_and_keeps_them_on_handing_in(instructor):
    instructor.configure(ZONE, "due = 2026-09-14\nextensions = { s1001 = 2026-09-20 }")
    work = with_team("Mira Okafor", "Ben Ito")
    instructor.grade({attempt("s1001", "2026-09-16-10-00-00"): work}, ROSTER)
    instructor.mark("s1001", **WRITTEN, test_style=1, extra={"reflection": 0.5}, comments={"reflection": "Deep."})
    instructor.mark("ben_ito", extra={"types-1": 1})
    rows = instructor.decide("ben_ito", "accepted")
    assert rows["ben_ito"].is_final and rows["ben_ito"].score == rows["s1001"].score + 1 == instructor.nbgraders_total(
        "ben_ito"
    )
    assert "Deep." in page(instructor.out, "ben_ito")
    later = instructor.grade({attempt("s1002", "2026-09-17-10-00-00"): work}, name="later.zip")
    assert (
        list(later) == ["s1001", "s1002"] and later["s1002"].is_final and later["s1002"].score == rows["ben_ito"].score
    )


def test_a_written_answer_alone_does_not_reopen_testing(instructor):
    instructor.grade({"ana.ipynb": filled()})
    instructor.mark("ana", testing=2)
    grade = instructor.grade({"ana.ipynb": filled(cells={"reflection": "Other words."})})["ana"]
    assert grade.steps["testing"].score == 2


def test_an_export_with_other_ids_keeps_an_extension(instructor):
    instructor.configure(ZONE, "due = 2026-09-14\nextensions = { s1001 = 2026-09-20 }")
    instructor.grade({attempt("s1001", "2026-09-16-10-00-00"): filled()}, ROSTER)
    exported = instructor.export("Name,Email,Bulls and Cows\nMira Okafor,mira@example.edu,\n")
    assert exported.endswith(b",22\n")


def test_a_review_states_its_price_and_accepting_it_keeps_the_reason(instructor):
    instructor.grade({"ana.ipynb": filled(cells={"count_cows": "def count_cows(a, b):\n    import nowhere"})})
    (doubt,) = instructor.rows["ana"].doubts
    step = instructor.decide("ana", "accepted", "Use plain Python.")["ana"].steps["count_cows"]
    assert "“Step 3. Count the cows” could not be judged automatically. Accepting gives 0 of those 2" in doubt.text
    assert "`nowhere`" in step.message
    assert step.comments == ["Use plain Python."]


def test_an_override_drops_what_contradicts_it(instructor):
    instructor.grade({"ana.ipynb": WRONG, "bo.ipynb": WRONG})
    instructor.mark("ana", test_count_cows=2)
    instructor.mark("bo", test_count_cows=1)
    full, partial = (row.steps["count_cows"] for row in instructor.regrade().values())
    assert (full.findings, full.groups, full.repair) == ([], [], None)
    assert partial.findings
    assert (partial.groups, partial.automatic_score) == ([], 0)


def test_a_team_can_be_named_or_refused(instructor):
    instructor.grade({"s1001.ipynb": with_team("Ben Ito", "Ana Li")}, ROSTER)
    assert list(instructor.decide("s1001", "team", "s1004")) == ["ana_li", "s1001"] and not instructor.warnings
    assert list(instructor.decide("s1001", "team", "none")) == ["s1001"]


def test_an_unreadable_file_is_settled_by_one_score_and_its_comments_reach_the_student(instructor):
    instructor.grade({"s1001.ipynb": "{"}, ROSTER)
    instructor.mark("s1001", comments={"reflection": "Send it again."})
    instructor.decide("s1001", "comment", "I read the PDF.")
    assert instructor.decide("s1001", "score", "12,5")["s1001"].is_final and instructor.nbgraders_total("s1001") == 12.5
    assert all(text in page(instructor.out, "s1001") for text in ("Send it again.", "I read the PDF.", "12.5"))
    assert instructor.grade({"s1001.ipynb": filled()})["s1001"].score == 22


def test_a_blank_notebook_and_a_mark_above_the_maximum_are_pointed_out(instructor):
    instructor.grade({"s1001.ipynb": released(), "s1002.ipynb": filled()}, ROSTER)
    instructor.mark("s1002", **WRITTEN | {"reflection": 25})
    assert instructor.export(ROSTER).decode().splitlines()[1:3] == ["Mira Okafor,s1001,0", "Ben Ito,s1002,"]
    instructor.regrade()
    assert (
        "s1001 handed in a blank notebook" in instructor.warnings
        and "25 of 3 for “Make it your own”" in instructor.warnings
    )


def test_a_question_can_be_dropped_or_credited_and_a_student_excused(instructor):
    instructor.grade({"s1001.ipynb": WRONG}, ROSTER)
    instructor.decide("count_cows", "credited")
    row = instructor.decide("reflection", "dropped")["s1001"]
    assert (row.score, row.max_score, row.pending, instructor.nbgraders_total("s1001")) == (22, 27, 5, 22)
    assert instructor.decide("count_cows", "credited", undo=True)["s1001"].score == 20
    instructor.decide("Dee Ray", "excused")
    assert (
        instructor.decide("s1001", "excused")["s1001"].is_final
        and "Dee Ray (s1005)" not in instructor.results.book.missing
    )


def test_export_runs_no_code_leaves_out_the_ignored_and_mends_nbgraders_pages(instructor, monkeypatch):
    instructor.configure('[aliases]\nstray = ""')
    instructor.grade({"s1001.ipynb": filled(), "stray.ipynb": filled()}, ROSTER)
    instructor.mark("s1001", **WRITTEN)
    write_files(instructor.out, {"feedback/s1001/bulls_cows/bulls_cows.html": "hidden_score"})
    monkeypatch.setattr(Grader, "__init__", None)
    instructor.export(ROSTER, allow_pending=False)
    packed = zipfile.ZipFile(instructor.root / "feedback.zip")
    assert [b"hidden_score" in packed.read(name) for name in packed.namelist()] == [False]
    edit(instructor.course / "solutions/bulls_cows/hidden.py", "\n\n\n", "\n\n\n\n")
    with pytest.raises(UserError, match="The tests or their data have changed since the class was graded"):
        instructor.export(ROSTER, allow_pending=False)


def test_the_command_lists_records_and_refuses(instructor):
    instructor.configure(ZONE, "due = 2026-09-14")
    instructor.grade(
        {attempt("s1001", "2026-09-16-10-00-00"): filled(), attempt("zed", "2026-09-10-10-00-00"): filled()}, ROSTER
    )

    def decide(*words, status=0):
        done = cli("decide", "bulls_cows", *words, cwd=instructor.root, status=status)
        return done.stdout + done.stderr

    assert "Stranger: zed" in decide()
    assert "Mira Okafor (s1001): 16 of 30 -> 22 of 30: the late penalty went from 6 to 0" in decide(
        "mira okafor", "extension", "2026-09-17"
    )
    assert "Did you mean 'excused'?" in decide("s1001", "excuse", status=2)
    assert "Mira Okafor (s1001): 22 of 30 -> excused" in decide("s1001", "excused")


def test_keeping_marks_vouches_for_those_marks_only(instructor):
    instructor.grade({"s1001.ipynb": filled()}, ROSTER)
    instructor.mark("s1001", **WRITTEN | {"testing": 4})
    instructor.grade({"s1001.ipynb": filled(cells={"reflection": "Other words."})})
    instructor.mark("s1001", testing=4)
    assert instructor.decide("s1001", "kept")["s1001"].score == 31 and not instructor.warnings
    assert instructor.decide("s1001", "kept", undo=True)["s1001"].steps["reflection"].status == "pending"
    instructor.decide("s1001", "kept")
    instructor.mark("s1001", testing=33)
    instructor.configure(assignment="points = { reflection = 1 }")
    assert instructor.regrade()["s1001"].steps["reflection"].status == "pending" and "33 of 3" in instructor.warnings


def test_one_score_allows_for_decided_questions_and_outlives_saving_again(instructor):
    instructor.grade({"ana.ipynb": filled()})
    instructor.decide("count_bulls", "dropped")
    instructor.decide("reflection", "credited")
    assert instructor.decide("ana", "score", "12.5")["ana"].score == 12.5
    assert instructor.grade({"ana.ipynb": filled() | {"nbformat_minor": 4}})["ana"].score == 12.5
    instructor.grade({"ana.ipynb": WRONG})
    assert "ana was given 12.5 for a version that has since changed" in instructor.warnings


def test_marks_follow_their_answers_when_questions_are_renumbered(instructor):
    notebook = filled()
    for each in notebook["cells"]:
        each["metadata"] = {}
    instructor.grade({"ana.ipynb": notebook})
    instructor.mark("ana", **{"types-1": 0.5, "types-2": 1})
    for old, new in (("types-2", "types-3"), ("types-1", "types-2")):
        edit(instructor.course / SOURCE, f'"grade_id": "{old}"', f'"grade_id": "{new}"')
    assert [(part.id, part.score) for part in instructor.regrade()["ana"].steps["types"].parts] == [
        ("types-2", 0.5),
        ("types-3", 1),
    ]
