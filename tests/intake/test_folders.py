"""Which files are one student's."""

import pytest

from autograder.course.discovery import bundled_root, find_course
from autograder.gradebook.inbox import folder_reader
from autograder.intake.folders import FolderReader
from autograder.intake.sorter import collect
from autograder.platforms import read_roster
from autograder.sheets import parse_sheet
from tests.support import write_files, zipped


@pytest.fixture(scope="module")
def reader():
    return folder_reader(find_course(bundled_root()).assignment("bulls_cows"), None)


def found(tmp_path, files, reader=None):
    write_files(tmp_path / "download", files if isinstance(files, dict) else dict.fromkeys(files, "x"))
    return collect([tmp_path / "download"], "bulls_cows", tmp_path / "out", reader)


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["SectionA/ana.ipynb", "SectionA/bo.ipynb", "Section B/cy.ipynb"], "cy ana bo"),
        (
            ["Rossi/Ana Li.ipynb", "Rossi/Bo Chen.ipynb", "Weber/s1001.ipynb", "Weber/s1002.ipynb"],
            "Ana_Li Bo_Chen s1001 s1002",
        ),
        (["late/ana/bulls_cows.ipynb", "late/bo/bulls_cows.ipynb"], "ana bo"),
        (["ana/bulls_cows.ipynb", "ana/practice.ipynb", "ana/tools.py", "bo/v1.ipynb", "bo/v2.ipynb"], "ana bo"),
        (["Team 1/bulls_cows.ipynb", "Team 2/ours.ipynb"], "Team_1 Team_2"),
        (["monday/liana_11_21_a.ipynb", "friday/chenbo_12_22_a.ipynb"], "chenbo_12 liana_11"),
        ({"cs101.zip": zipped({"ana.ipynb": "x", "bo.ipynb": "y"})}, "ana bo"),
        ({"cs101.zip": zipped({"cs101/ana/a.ipynb": "x", "cs101/bo/a.ipynb": "y"})}, "ana bo"),
        ({"ana.zip": zipped({"bulls_cows.ipynb": "x", "tools.py": "y"})}, "ana"),
    ],
)
def test_sections_are_opened_and_a_students_folder_is_not(tmp_path, files, students):
    submissions = found(tmp_path, files)
    assert [each.origin.student for each in submissions] == students.split()


def test_the_notebooks_of_one_assignment_are_kept_together(tmp_path):
    files = ["ana_part1.ipynb", "ana_Part 2.ipynb", "bo-part1.ipynb"]
    submissions = found(tmp_path, files, FolderReader(["ps1"], ["part1", "part 2"]))
    assert [(each.origin.student, len(each.files)) for each in submissions] == [("ana", 2), ("bo", 1)]


def graded_at(tmp_path, path, files, **known):
    write_files(tmp_path, files if isinstance(files, dict) else dict.fromkeys(files, "import tools"))
    return collect([tmp_path / path], "hw", tmp_path / "out", FolderReader(["hw"], ["hw"], **known))


@pytest.mark.parametrize("path", ["lena", "lena/hw"])
@pytest.mark.parametrize("files", [["notebook.ipynb"], ["hw.ipynb", "tools.py", "data/weather.csv"], ["hw.py"]])
def test_a_students_own_folder_is_one_submission_under_their_name(tmp_path, path, files):
    submissions = graded_at(tmp_path, path, [f"lena/hw/{name}" for name in files])
    assert [(each.origin.student, len(each.files)) for each in submissions] == [("lena", len(files))]


def test_a_students_other_assignments_are_no_students(tmp_path):
    submissions = graded_at(tmp_path, "lena", ["lena/HW/hw.ipynb", "lena/loops/a.ipynb"], other_assignments=["loops"])
    assert [(each.origin.student, each.place) for each in submissions] == [("lena", "HW")]


def test_a_students_own_folder_keeps_its_time(tmp_path):
    files = {"lena/hw/mine.ipynb": "x", "lena/hw/timestamp.txt": "2026-03-02 12:00:00 UTC"}
    (submission,) = graded_at(tmp_path, "lena", files)
    assert submission.origin.submitted_at == "2026-03-02T12:00:00+00:00"


@pytest.mark.parametrize(
    ("path", "files", "students"),
    [
        ("cs101/hw", ["hw/ana.ipynb"], "ana"),
        ("cs101", ["hw/Ana Li.ipynb", "hw/Bo Chen.ipynb"], "Ana_Li Bo_Chen"),
        ("cs101/hw", ["hw/hw.ipynb", "hw/hw (1).ipynb"], "hw_1 hw"),
        ("cs101/hw", ["hw/hw.ipynb", "hw/bo.py"], "bo hw"),
        ("cs101", ["hw/hw.ipynb", "bo/hw.ipynb"], "bo hw"),
        ("cs101/submitted", ["submitted/ana/HW/hw.ipynb", "submitted/bo/hw/hw.ipynb"], "ana bo"),
    ],
)
def test_a_class_in_a_folder_named_for_the_assignment_is_still_a_class(tmp_path, path, files, students):
    submissions = graded_at(tmp_path, path, [f"cs101/{name}" for name in files])
    assert [each.origin.student for each in submissions] == students.split()


WORKSHEET = "Identifier,Full name,Grade,Online text\nParticipant 1,Ana Li,,{}\nParticipant 2,Bo Chen,,\n"


@pytest.mark.parametrize(
    ("table", "work"),
    [
        ({"cs101.csv": "Name,ID\nAna Li,s1001\nBo Chen,s1002"}, "Ana Li.ipynb"),
        ({"names.txt": "Ana Li\nBo Chen"}, "Ana Li.ipynb"),
        ({"roster.csv": "Name\nAna Li\nBo Chen"}, "Untitled.ipynb"),
        ({"cs101.csv": WORKSHEET.format("")}, "Ana Li_1_assignsubmission_file/a.ipynb"),
        ({"cs101.csv": WORKSHEET.format("https://example.invalid/a")}, "Ana Li_1_assignsubmission_file/a.ipynb"),
    ],
)
def test_a_roster_in_the_download_is_no_student(tmp_path, reader, table, work):
    submissions = found(tmp_path, table | {work: "x"}, reader)
    assert [entry.name for each in submissions for entry in each.files] == [work]


def test_the_given_roster_is_no_student_though_no_file_is_named_for_anybody(tmp_path):
    text = b"Name\nAna Li\nBo Chen"
    reader = FolderReader(["bulls_cows"], roster=read_roster(parse_sheet("a.csv", text)))
    submissions = found(tmp_path, {"cs101.csv": text, "Untitled.ipynb": "x"}, reader)
    assert [each.origin.student for each in submissions] == ["Untitled"]


def test_a_roster_does_not_hide_nbgraders_layout(tmp_path, reader):
    files = {"ana/bulls_cows/a.ipynb": "x", "ana/bulls_cows/timestamp.txt": "2026-03-02 12:00:00 UTC"}
    (submission,) = found(tmp_path, files | {"cs101.csv": "ID\nana"}, reader)
    assert submission.origin.submitted_at


def test_a_table_that_a_student_handed_in_is_still_theirs(tmp_path, reader):
    submissions = found(tmp_path, {"ana.ipynb": "x", "bo.csv": "id,name\n1,Oslo\n2,Lima"}, reader)
    assert [each.origin.student for each in submissions] == ["ana", "bo"]


def test_a_submitted_folder_in_one_students_zip_stops_nobody(tmp_path):
    submissions = found(tmp_path, {"ana.ipynb": "x", "bo.zip": zipped({"submitted/bo/week1/a.ipynb": "x"})})
    assert [each.origin.student for each in submissions] == ["ana", "bo"]
