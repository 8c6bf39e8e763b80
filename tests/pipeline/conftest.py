import pytest

from autograder.course.discovery import find_course
from autograder.pipeline.export import Wanted, export_grades, graded_earlier
from autograder.pipeline.grade import Scope, grade_class, record_decision
from autograder.pipeline.update import Watcher, open_book
from autograder.platforms import read_roster
from autograder.release.notebooks import students_files
from autograder.sheets import parse_sheet, read_sheet
from tests.support import COURSE, as_bytes, assignment, write_files, zipped


@pytest.fixture(scope="session", autouse=True)
def nbgrader_is_imported():
    """Forked processes inherit it, which saves seconds in each test."""
    students_files(COURSE, assignment())


class Instructor:
    def __init__(self, root, course):
        self.root, self.course, self.out = root, course, root / "grading"

    def configure(self, top="", assignment=""):
        text = f'title = "Games"\n{top}\n[assignments.classic]\ntitle = "Classic Bulls and Cows"\n'
        write_files(
            self.course, {"course.toml": f'{text}[assignments.bulls_cows]\ntitle = "Bulls and Cows"\n{assignment}'}
        )

    def grade(self, files, roster=None, name="download.zip"):
        """A download that is called something.zip is one, and any other is a folder."""
        packed = {name: zipped(files)} if name.endswith(".zip") else {f"{name}/{file}": files[file] for file in files}
        write_files(self.root, {**packed, "roster.csv": roster or ""})
        people = read_roster(read_sheet(self.root / "roster.csv")) if roster else None
        self.results = grade_class(
            find_course(self.course), "bulls_cows", [self.root / name], self.out, Watcher(), people
        )
        return self.rows

    def regrade(self, **scope):
        course = find_course(self.course)
        self.results = grade_class(course, "bulls_cows", [], self.out, Watcher(), scope=Scope(**scope))
        return self.rows

    def decide(self, subject, kind, value=None, undo=False):
        """As `autograder decide` does, so that nothing is graded again unless the decision asks for it."""
        with open_book(*graded_earlier("bulls_cows", self.out, None), Watcher()) as book:
            self.results = record_decision(book, subject, kind, value, undo, Watcher())
        return self.rows

    @property
    def rows(self):
        return {row.student: row for row in self.results.grades}

    @property
    def warnings(self):
        return "\n".join(self.results.warnings)

    def export(self, gradebook, allow_pending=True, column=None, out_of=None):
        wanted = Wanted(parse_sheet("export.csv", as_bytes(gradebook)), True, allow_pending, column, out_of)
        made = export_grades(*graded_earlier("bulls_cows", self.out, None), wanted, Watcher())
        self.said = [*made.left_out, *made.gradebook.notes, *made.feedback.notes]
        write_files(self.root, {"feedback.zip": made.feedback.content})
        return made.gradebook.content

    def mark(self, student, extra=None, comments=None, **scores):
        """As the formgrader does."""
        from nbgrader.api import Gradebook

        with Gradebook(f"sqlite:///{self.out / 'gradebook.db'}") as book:
            for cell, score in scores.items():
                book.find_grade(cell, "bulls_cows", "bulls_cows", student).manual_score = score
            for cell, points in (extra or {}).items():
                book.find_grade(cell, "bulls_cows", "bulls_cows", student).extra_credit = points
            for cell, text in (comments or {}).items():
                book.find_comment(cell, "bulls_cows", "bulls_cows", student).manual_comment = text
            book.db.commit()

    def nbgraders_total(self, student):
        from nbgrader.api import Gradebook

        with Gradebook(f"sqlite:///{self.out / 'gradebook.db'}") as book:
            return book.find_submission("bulls_cows", student).score


@pytest.fixture
def instructor(tmp_path, course):
    return Instructor(tmp_path, course)
