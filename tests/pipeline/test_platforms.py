"""From each platform's download and gradebook export to the file to upload. All names are made up."""

import io
import zipfile

import nbformat
import pytest

from autograder.errors import UserError
from autograder.pipeline.export import Wanted, export_grades, graded_earlier
from autograder.pipeline.update import Watcher
from tests.pipeline.classes import ZONE
from tests.support import filled, released, zipped

pytestmark = pytest.mark.slow

RIGHT, SLIP = filled(), filled(edit={"get_guess": ["len(set(text)) != 4", "False"]})

CANVAS = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Classic Bulls and Cows (7732),Bulls and Cows (7731),Final Score\r
,,,,,,Manual Posting,\r
    Points Possible,,,,,11.00,30.00,(read only)\r
"Okafor, Mira",4821,007,mokafor,A,9.50,{},88.1\r
"Ñúñez, José",4822,008,jnunez,A,,{},\r
"Okafor, Mira",4823,009,mokafor2,B,,12.00,\r
"=Li, Bo",4824,010,bli,B,,EX,\r
"Student, Test",9999,,abc,A,,,\r
"""
MOODLE = """\ufeffID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung);Feedback
Teilnehmer/in5512;"Mira Okafor";mira@example.org;"Zur Bewertung; abgegeben";{};60,00;-;
Teilnehmer/in5513;"José Ñúñez";jose@example.org;abgegeben;{};60,00;-;"Zwei
Zeilen"
Teilnehmer/in5514;"Bo Li";bo@example.org;"Keine Abgabe";3,00;60,00;-;
"""
BLACKBOARD = """\ufeff"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"HW 2: Bulls & Cows [Total Pts: 30 Score] |48213"\r
"Okafor"\t"Mira"\t"m_okafor"\t"007"\t"{}"\r
"Ñúñez"\t"José"\t"jnunez"\t"008"\t"{}"\r
"Li"\t"Bo"\t"okafor"\t"010"\t""\r
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,Bulls and Cows Points Grade <Numeric MaxPoints:30>,End-of-Line Indicator
#700123,#mokafor,Okafor,Mira,{},#
#700124,#jnunez,Nunez,Jose,{},#
#700125,#bli,Li,Bo,,#
#700126,#bli2,Li,Bo,,#
"""
PLATFORMS = {
    "canvas": (
        {
            "okaformira_LATE_4821_99310_lab1.ipynb": released(),
            "okaformira_LATE_4821_99377_lab1-1.ipynb": RIGHT,
            "ñúñezjosé_2_4822_99311_my_1_2.ipynb": SLIP,
            "libo_4824_99312_lab1.ipynb": RIGHT,
        },
        CANVAS,
        "utf-8",
        ("22", "21.2"),
        "okaformira_LATE_4821_99377_lab1-1.ipynb",
    ),
    "moodle": (
        {
            "Mira Okafor_5512_assignsubmission_file/work/lab1.ipynb": RIGHT,
            "José Ñúñez_5513_assignsubmission_file_lab1.ipynb": SLIP,
            "Team Teal_5514_assignsubmission_file/lab1.ipynb": RIGHT,
        },
        MOODLE,
        "utf-8",
        ("44", "42,4"),
        "Mira Okafor_5512_assignsubmission_file/bulls_cows-feedback.html",
    ),
    "blackboard": (
        {
            "Lab_1_m_okafor_attempt_2026-09-14-21-05-33_lab1.ipynb": RIGHT,
            "Lab_1_m_okafor_attempt_2026-09-14-21-05-33.txt": "Name: Mira Okafor (m_okafor)\nAssignment: Lab_1",
            "Lab_1_jnunez_attempt_2026-09-13-08-00-00_lab1.ipynb": RIGHT,
            "Lab_1_jnunez_attempt_2026-09-14-08-00-00_final.ipynb": SLIP,
        },
        BLACKBOARD,
        "utf-16-le",
        ("22", "21.2"),
        "m_okafor-bulls_cows-feedback.html",
    ),
    "brightspace": (
        {
            "index.html": "<html></html>",
            "30412-88107 - Mira Okafor - Sep 14, 2026 1105 AM/lab1.ipynb": SLIP,
            "30412-88107 - Mira Okafor - Sep 14, 2026 905 PM/lab1.ipynb": RIGHT,
            "30413-88107 - José Ñúñez - Sep 9, 2026 1205 AM - lab1.ipynb": SLIP,
            "30414-88107 - Bo Li - Sep 9, 2026 100 PM - lab1.ipynb": RIGHT,
        },
        BRIGHTSPACE,
        "utf-8",
        ("22", "21.2"),
        "30412-88107 - Mira Okafor - Sep 14, 2026 905 PM/bulls_cows-feedback.html",
    ),
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_only_the_students_cells_change(instructor, platform):
    download, gradebook, encoding, scores, feedback_name = PLATFORMS[platform]
    rows = instructor.grade(download)
    upload = instructor.export(gradebook.format("", "").encode(encoding))
    received = [path for path in (instructor.out / "received").rglob("*") if path.is_file()]
    assert len(rows) == (2 if platform == "blackboard" else 3)
    assert upload == gradebook.format(*scores).encode(encoding)
    assert feedback_name in zipfile.ZipFile(instructor.root / "feedback.zip").namelist()
    assert len(received) == len(download.keys() - {"index.html"})


def test_classrooms_column_is_filled_to_its_own_maximum(instructor):
    export = "Last Name,First Name,Email Address,Bulls and Cows\nDate,,,14-Sep-26\nPoints,,,100\nOkafor,Mira,mo@example.org,{}\n"
    instructor.grade({"Mira Okafor - lab1.ipynb": RIGHT}, export.format(""))
    instructor.decide("Mira Okafor", "score", "30")
    upload = instructor.export(export.format(""), allow_pending=False)
    assert upload == export.format("100").encode()


def test_export_refuses_and_lists_pending_marks_until_they_are_given(instructor):
    instructor.grade({"okaformira_4821_99310_a.ipynb": RIGHT})
    with pytest.raises(UserError, match=r"Okafor, Mira \(8 points\): testing, types, reflection to mark"):
        instructor.export(CANVAS.format("", ""), allow_pending=False)
    assert not (instructor.root / "upload.csv").exists()
    instructor.mark("okaformira_4821", **{"testing": 3, "types-1": 1, "types-2": 0.5, "reflection": 0, "test_style": 1})
    upload = instructor.export(CANVAS.format("", ""), allow_pending=False)
    assert upload == CANVAS.format("25.5", "").encode()


def test_an_unreadable_file_never_becomes_a_zero(instructor):
    instructor.grade({"okaformira_4821_99310_a.ipynb": "", "x_4822_99311_a.ipynb": RIGHT})
    upload = instructor.export(CANVAS.format("7", ""))
    assert upload == CANVAS.format("7", "22").encode()


def test_a_missing_column_or_a_foreign_gradebook_is_refused(instructor):
    instructor.grade({"okaformira_4821_99310_a.ipynb": RIGHT})
    renamed = CANVAS.replace(",Bulls and Cows (", ",Week 3 (")
    with pytest.raises(UserError, match="no column for 'Bulls and Cows'.*--column"):
        instructor.export(renamed.format("", ""))
    upload = instructor.export(renamed.format("", ""), column="week 3")
    assert upload == renamed.format("22", "").encode()
    with pytest.raises(UserError, match="No submission fits anybody"):
        instructor.export(CANVAS.replace("4821", "1"))


def test_a_column_that_only_mentions_the_assignment_is_never_overwritten(instructor):
    instructor.grade({"okaformira_4821_99310_a.ipynb": RIGHT})
    with pytest.raises(UserError, match="no column for 'Bulls and Cows'.*'Bulls and Cows quiz \\(7731\\)'"):
        instructor.export(CANVAS.replace(",Bulls and Cows (", ",Bulls and Cows quiz (").format("", ""))


def test_canvas_gets_a_notebook_back_and_those_who_get_nothing_are_named(instructor):
    instructor.grade({"okaformira_4821_99310_lab 1.ipynb": SLIP, "x_4822_99311_a.py": "import random"})
    instructor.export(CANVAS.format("", ""))
    packed = zipfile.ZipFile(instructor.root / "feedback.zip")
    returned = nbformat.reads(packed.read("okaformira_4821_99310_lab 1.ipynb").decode(), 4)
    nbformat.validate(returned)
    assert "**21.2 of 30**" in returned.cells[0].source
    assert "hidden_score" not in str(returned)
    assert len(packed.namelist()) == 1
    assert "return it under: Ñúñez, José." in instructor.said[-1]


def test_a_late_flag_without_a_policy_is_said_to_cost_nothing(instructor):
    instructor.grade({"okaformira_LATE_4821_99310_a.ipynb": RIGHT})
    assert "That costs nothing until course.toml has percent_per_day" in instructor.warnings


def test_canvass_late_flag_becomes_a_penalty_once_the_days_are_given(instructor):
    instructor.configure("[late]\npercent_per_day = 10")
    instructor.grade({"okaformira_LATE_4821_99310_a.ipynb": RIGHT, "x_LATE_4822_99311_a.ipynb": RIGHT})
    instructor.decide("x_4822", "score", "30")
    instructor.decide("x_4822", "late", "2")
    instructor.decide("okaformira_4821", "score", "30")
    upload = instructor.export(CANVAS.format("", ""), allow_pending=False)
    assert upload == CANVAS.format("", "24").encode()
    instructor.configure("[late]\npercent_per_day = 10\ndays_if_flagged = 1")
    upload = instructor.export(CANVAS.format("", ""), allow_pending=False)
    assert upload == CANVAS.format("27", "24").encode()


def test_moodles_worksheet_gives_times_and_drafts_and_its_gradebook_needs_a_maximum(instructor):
    worksheet = """Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)
Participant 5512,Mira Okafor,Submitted for grading - 1 day late,,30.00,"Tuesday, 15 September 2026, 2:10 AM",-
Participant 5513,Bo Li,Draft (not submitted),,30.00,"Monday, 14 September 2026, 2:10 PM",-
"""
    instructor.configure(ZONE, "due = 2026-09-14")
    files = {f"{who}_assignsubmission_file/a.ipynb": RIGHT for who in ("Mira Okafor_5512", "Bo Li_5513")}
    rows = instructor.grade(files, worksheet)
    assert [row.penalty for row in rows.values()] == [0, 3]
    assert "Bo_Li_5513 left a draft" in instructor.warnings
    ordinary = (
        "First name,Last name,Assignment: Bulls and Cows (Real),Last downloaded from this course\nMira,Okafor,{},1\n"
    )
    with pytest.raises(UserError, match="Add --out-of"):
        instructor.export(ordinary.format("-"))
    upload = instructor.export(ordinary.format("-"), out_of=60)
    assert upload == ordinary.format(38).encode()


def test_a_worksheets_time_belongs_to_the_work_that_came_with_it(instructor):
    def worksheet(day):
        return f'Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\nParticipant 1,Bo Li,,30,"{day} September 2026, 2:10 PM"\n'

    name = "Bo Li_1_assignsubmission_file/a.ipynb"
    instructor.configure(ZONE, "due = 2026-09-14")
    instructor.grade({name: SLIP}, worksheet(14), name="old.zip")
    upload = instructor.export(worksheet(17))
    assert b",21.2," in upload
    instructor.export(worksheet(17), allow_pending=False)
    assert "shows a later submission" in instructor.said[0]
    instructor.grade({name: RIGHT}, worksheet(17), name="new.zip")
    rows = instructor.grade({name: SLIP}, worksheet(14), name="old again.zip")
    assert rows["Bo_Li_1"].score == 13


@pytest.mark.parametrize(
    ("name", "subject"),
    [
        ("stranger_7777_99310_a.ipynb", "stranger_7777"),
        pytest.param("ñúñezjosé_4822_99310_a.ipynb", "ñúñezjosé_4822#1", marks=pytest.mark.slow),
        pytest.param("Zed Ray_7777_assignsubmission_file/a.ipynb", "Zed_Ray_7777", marks=pytest.mark.slow),
    ],
)
def test_reassigned_work_is_left_out_of_the_feedback_and_named(instructor, name, subject):
    instructor.grade({name: RIGHT}, CANVAS.format("", ""))
    instructor.decide(subject, "is", "4821")
    instructor.export(CANVAS.format("", ""))
    assert zipfile.ZipFile(instructor.root / "feedback.zip").namelist() == []
    assert "could go to somebody else: Okafor, Mira." in instructor.said[-1]


def test_a_classmates_file_name_inside_a_zip_does_not_route_the_feedback(instructor):
    instructor.grade({"okaformira_4821_99310_work.zip": zipped({"libo_4824_99312_a.ipynb": RIGHT})})
    instructor.export(CANVAS.format("", ""))
    assert zipfile.ZipFile(instructor.root / "feedback.zip").namelist() == []


@pytest.mark.parametrize(("owner", "pages"), [("Mira Okafor", 0), ("libo_4824", 1)])
def test_without_a_roster_only_work_given_to_somebody_else_is_left_out(instructor, owner, pages):
    instructor.grade({"libo_4824_99312_a.ipynb": RIGHT})
    instructor.decide("libo_4824", "is", owner)
    wanted = Wanted(None, feedback=True, allow_pending=True)
    made = export_grades(*graded_earlier("bulls_cows", instructor.out, None), wanted, Watcher())
    assert len(zipfile.ZipFile(io.BytesIO(made.feedback.content)).namelist()) == pages
