import pytest

from autograder.course.finding import find_course
from autograder.pipeline.export import Wanted, export_grades, graded_earlier
from autograder.pipeline.grade import Watcher, grade_class
from autograder.release.notebooks import build
from autograder.roster.people import read_roster
from autograder.roster.sheets import read_sheet
from tests.support import COURSE, assignment, write_files, zipped


@pytest.fixture(scope="session", autouse=True)
def nbgrader_is_imported():
    """Forked processes inherit it, which saves seconds in each test."""
    build(COURSE, assignment())


class Instructor:
    def __init__(self, root, course):
        self.root, self.course, self.out = root, course, root / "grading"

    def configure(self, top="", assignment=""):
        text = f'title = "Games"\n{top}\n[assignments.classic]\ntitle = "Classic Bulls and Cows"\n'
        write_files(
            self.course, {"course.toml": f'{text}[assignments.bulls_cows]\ntitle = "Bulls and Cows"\n{assignment}'}
        )

    def grade(self, files, roster=None):
        write_files(self.root, {"download.zip": zipped(files), "roster.csv": roster or ""})
        people = read_roster(read_sheet(self.root / "roster.csv")) if roster else None
        self.results = grade_class(
            find_course(self.course), "bulls_cows", [self.root / "download.zip"], self.out, Watcher(), people
        )
        return {row.student: row for row in self.results.grades}

    def export(self, gradebook, allow_pending=True, column=None):
        write_files(self.root, {"export.csv": gradebook})
        wanted = Wanted(
            self.root / "export.csv", self.root / "upload.csv", column, self.root / "feedback.zip", allow_pending
        )
        self.said = export_grades(*graded_earlier("bulls_cows", self.out, None), wanted, Watcher())
        return wanted.to.read_bytes()

    def mark(self, student, **scores):
        from nbgrader.api import Gradebook

        with Gradebook(f"sqlite:///{self.out / 'gradebook.db'}") as book:
            for cell, score in scores.items():
                book.find_grade(cell, "bulls_cows", "bulls_cows", student).manual_score = score
            book.db.commit()


@pytest.fixture
def instructor(tmp_path, course):
    return Instructor(tmp_path, course)
