"""Which files are one student's."""

import pytest

from autograder.intake.folders import FolderReader
from autograder.intake.sorter import collect
from tests.support import write_files, zipped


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
