"""Rosters, teams, late work and regrading."""

import json

import pytest

from autograder.course.discovery import find_course
from autograder.errors import UserError
from tests.pipeline.classes import ROSTER, ZONE, attempt, with_team
from tests.support import code_cell, filled, page


def test_ties_strangers_and_absentees_are_reported_and_never_guessed(instructor):
    files = {
        "hw - Okafor Mira.ipynb": filled(),
        "Ana Li.ipynb": filled(),
        "<b>zed.ipynb": filled(),
        "S1002_hw.ipynb": filled(),
    }
    rows = instructor.grade(files, ROSTER)
    assert {row.roster_id for row in rows.values()} == {"s1001", "s1002", ""}
    assert instructor.results.book.missing == ["Dee Ray (s1005)"]
    report = (instructor.out / "results/bulls_cows/report.html").read_text(encoding="utf-8")
    assert "Tie: Ana_Li could be Ana Li (s1003) or Ana Li (s1004)" in report and "Stranger: b_zed" in report
    instructor.configure('[aliases]\nAna_Li = "s1004"')
    assert instructor.export(ROSTER).decode().splitlines()[3:5] == ["Ana Li,s1003,", "Ana Li,s1004,22"]


def test_a_teammate_who_handed_in_nothing_is_offered_the_teams_mark(instructor):
    rows = instructor.grade({"s1001.ipynb": with_team("Mira Okafor", "Ito, Ben", "Ana Li")}, ROSTER)
    assert (rows["ben_ito"].status, rows["ben_ito"].score, rows["ben_ito"].teammate_of) == ("needs_review", 22, "s1001")
    assert len(rows) == 2 and "names 'Ana Li', who fits 2" in instructor.warnings
    instructor.mark("s1001", **{"testing": 3, "types-1": 1, "types-2": 1, "reflection": 2})
    assert b"Mira Okafor,s1001,29\nBen Ito,s1002,\n" in instructor.export(ROSTER, allow_pending=False)
    instructor.mark("ben_ito", testing=3)
    assert b"Ben Ito,s1002,29\n" in instructor.export(ROSTER, allow_pending=False)
    assert set(instructor.grade({"s1002.ipynb": filled()})) == {"s1001", "s1002"}


def test_namesakes_are_listed_with_their_ids(instructor):
    rows = instructor.grade({f"{id}.ipynb": filled() for id in ("s1002", "s1003", "s1004")}, ROSTER)
    assert [row.label for row in rows.values()] == ["Ben Ito", "Ana Li (s1003)", "Ana Li (s1004)"]


def test_a_team_of_four_shares_nothing(instructor):
    assert len(instructor.grade({"s1001.ipynb": with_team("Ben Ito, Dee Ray and s1003")}, ROSTER)) == 1
    assert "over the limit of 3" in instructor.results.warnings[0]


def test_a_due_date_needs_a_named_zone_which_is_printed_back(instructor):
    for top, message in [("", "needs a time zone"), ('time_zone = "America/NewYork"', "America/New_York")]:
        instructor.configure(top, "due = 2026-09-14T23:59:00")
        with pytest.raises(UserError, match=message):
            find_course(instructor.course)
    instructor.configure(ZONE, "due = 2026-09-14")
    stamp = "2026-09-15 03:30:00.5 UTC"
    rows = instructor.grade(
        {
            "submitted/ben/bulls_cows/a.ipynb": filled(),
            "submitted/ben/bulls_cows/timestamp.txt": stamp,
            "submitted/cy/classic/a.ipynb": "",
        }
    )
    assert instructor.results.due == "Due 2026-09-14 23:59 America/New_York."
    assert [(row.student, row.submitted_at[:16], row.penalty) for row in rows.values()] == [
        ("ben", "2026-09-15T03:30", 0)
    ]


def test_penalties_follow_the_due_date_and_extensions_at_each_export(instructor):
    instructor.configure(ZONE, "due = 2026-09-14T12:00:00")
    times = {"s1001": "2026-09-14-12-10-00", "s1002": "2026-09-14-12-10-01", "s1005": "2026-09-15-12-00-01"}
    rows = instructor.grade({attempt(user, time): filled() for user, time in times.items()})
    assert [(row.late_days, row.score, row.raw_score) for row in rows.values()] == [
        (0, 22, 22),
        (1, 19, 22),
        (2, 16, 22),
    ]
    assert "less 6 for being 2 days late" in page(instructor.out, "s1005")
    instructor.configure(ZONE, 'due = 2026-09-15T09:00:00\nextensions = { "Dee Ray" = 2026-09-20 }')
    assert instructor.export(ROSTER).count(b",22\n") == 3
    assert "late" not in page(instructor.out, "s1005").partition("</style>")[2]


def test_a_download_without_times_gets_no_penalty_and_says_so(instructor):
    instructor.configure(ZONE, "due = 2001-01-01")
    (row,) = instructor.grade({"itoben_LATE_4821_99310_a.ipynb": filled()}).values()
    assert row.penalty == 0 and "marks this as late, but the download has no time" in row.notes[-1]


def test_an_excused_student_is_not_held_back_for_being_late(instructor):
    instructor.configure(ZONE, "due = 2001-01-01")
    instructor.grade({"itoben_LATE_4821_99310_a.ipynb": filled()})
    (row,) = instructor.decide("itoben_4821", "excused").values()
    assert row.doubts == []


def test_an_extension_that_the_decided_days_overrule_is_asked_about(instructor):
    instructor.configure(ZONE, "due = 2001-01-01")
    instructor.grade({"ana.ipynb": filled()})
    instructor.decide("ana", "late", "1")
    extended = instructor.decide("ana", "extension", "2030-01-01")["ana"]
    settled = instructor.decide("ana", "late", "0")["ana"]
    assert "still counts as 1 day late" in extended.doubts[0].text
    assert (settled.penalty, settled.doubts) == (0, [])


def test_an_older_attempt_never_replaces_a_newer_one(instructor):
    instructor.grade({attempt("ben", "2026-09-15-12-00-00"): filled()})
    assert instructor.grade({attempt("ben", "2026-09-14-12-00-00"): ""})["ben"].score == 22


def test_a_regrade_reruns_only_what_changed_and_keeps_marks_when_cells_are_added(instructor):
    files = {"a.ipynb": filled(), "b.ipynb": filled()}
    instructor.grade(files)
    instructor.mark("a", reflection=2)
    assert (instructor.grade(files)["a"].score, instructor.results.graded_now) == (24, 0)
    instructor.grade(files | {"b.ipynb": filled(after=["1"])})
    assert instructor.results.graded_now == 1
    instructor.configure("[limits]\nsteps = 99999")
    instructor.grade(files)
    assert instructor.results.graded_now == 2
    source = instructor.course / "solutions/bulls_cows/bulls_cows.ipynb"
    notebook = json.loads(source.read_bytes())
    label = {"grade": True, "solution": True, "locked": False, "schema_version": 3, "points": 1, "grade_id": "more"}
    notebook["cells"].append(code_cell("1") | {"id": "more", "metadata": {"nbgrader": label}})
    source.write_bytes(json.dumps(notebook).encode())
    instructor.grade(files)
    instructor.mark("a", more=1)
    assert (instructor.grade(files)["a"].score, instructor.results.grades[0].max_score) == (25, 31)


def test_the_report_ranks_mistakes_and_groups_the_rest_by_behaviour(instructor):
    cows, odd = filled(edit={"count_cows": [" - ", " + "]}), {"count_bulls": ["return bulls", "return bulls + 7"]}
    instructor.grade(
        {
            "a.ipynb": filled(edit={"response": ["len(first)", "4"]}),
            "b.ipynb": cows,
            "c.ipynb": cows,
            "d.ipynb": filled(edit=odd),
            "e.ipynb": filled(edit=odd, after=["1"]),
        }
    )
    report = (instructor.out / "results/bulls_cows/report.html").read_text(encoding="utf-8")
    named, _, unnamed = report.partition("Other failures")
    assert named.index("<b>2</b> in <i>Step 3. Count the cows</i>: adds-bulls") < named.index("assumes-length")
    assert "<b>2</b> in <i>Step 1. Count the bulls</i>" in unnamed and " src=" not in report
    assert "</i>: <code>count_bulls(" in unnamed


def test_the_report_and_the_table_follow_the_decisions(instructor):
    wrong = filled(edit={"count_cows": [" - ", " + "]})
    instructor.grade({"ana.ipynb": filled(), "ben.ipynb": wrong, "cy.ipynb": wrong})
    instructor.decide("ben", "excused")
    instructor.decide("cy", "ignored")
    ana = instructor.decide("count_bulls", "dropped")["ana"]
    report = (instructor.out / "results/bulls_cows/report.html").read_text(encoding="utf-8")
    table = (instructor.out / "results/bulls_cows/grades.csv").read_text(encoding="utf-8")
    assert ana.max_score < 30
    assert f"The median so far is {ana.score:g} of {ana.max_score:g}." in report
    assert "dropped for everybody</span>" in report
    assert "<span>50%</span>" not in report  # Only the excused student failed a step.
    assert [row.split(",")[4] for row in table.splitlines()[1:]] == ["graded", "excused", "ignored"]
