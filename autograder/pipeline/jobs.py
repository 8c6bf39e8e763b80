"""The work on one submission, which any process can do: grading it, and writing its files."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import autograder
from autograder.course.assignment import Assignment
from autograder.course.settings import CourseSettings
from autograder.files import write_whole
from autograder.gradebook import nbgrader_course
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.grades import grade_of
from autograder.gradebook.marks import Marks
from autograder.gradebook.nbgrader_notebook import notebook_copy
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.grader import Grader
from autograder.grading.results import Result
from autograder.reports.feedback import feedback_page

_COPIES = ("submitted", "autograded")


@cache
def package_fingerprint() -> str:
    package = Path(autograder.__file__).parent
    files = sorted(path for pattern in ("*.py", "*.html") for path in package.rglob(pattern))
    own = [path for path in files if not path.is_relative_to(package / "bundled")]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in own)).hexdigest()


def _digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()


@dataclass
class Jobs:
    """Each job saves the submission last, so that an interrupted one is simply done again."""

    assignment: Assignment
    folder: OutputFolder

    @cached_property
    def _grader(self) -> Grader:
        return Grader(self.assignment)

    def close(self) -> None:
        if "_grader" in vars(self):
            self._grader.close()

    def needs_grading(self, submission: StoredSubmission) -> bool:
        return submission.result is None or submission.result_key != self._result_key(submission)

    def grade(self, submission: StoredSubmission) -> StoredSubmission:
        return self.keep_result(submission, self._grader.grade(self.folder.contents(submission)))

    def keep_result(self, submission: StoredSubmission, result: Result) -> StoredSubmission:
        submission.result, submission.result_key = result, self._result_key(submission)
        self.folder.save(submission)
        return submission

    def needs_files(self, submission: StoredSubmission, marks: Marks) -> bool:
        files = [self.folder.file(stage, submission.student, "ipynb") for stage in _COPIES]
        files.append(self.folder.file("feedback", submission.student, "html"))
        return submission.page_key != self._page_key(submission, marks) or not all(path.exists() for path in files)

    def write_files(self, submission: StoredSubmission, marks: Marks) -> None:
        """The feedback page, and the copies of the notebook that nbgrader's tools read."""
        assert submission.result
        notebook = self.folder.graded_notebook(submission, self.assignment.cells)
        copy = notebook_copy(self.assignment, notebook, submission.result)
        for stage in _COPIES:
            path = self.folder.file(stage, submission.student, "ipynb")
            write_whole(path, copy)
            if time := submission.enrolment.lateness.submitted_at:
                write_whole(path.with_name("timestamp.txt"), f"{time[:19].replace('T', ' ')} UTC")
        page = feedback_page(self.assignment, grade_of(self.assignment, submission, marks), notebook)
        write_whole(self.folder.file("feedback", submission.student, "html"), page)
        submission.page_key = self._page_key(submission, marks)
        self.folder.save(submission)

    def register(self, settings: CourseSettings) -> None:
        """Enter the assignment in nbgrader's course, unless it is there as it is now."""
        key = f"{package_fingerprint()} {self.assignment.fingerprint}"
        if not nbgrader_course.is_registered(self.folder, key):
            _ = self._grader  # It runs the solution. One that is broken must not replace one that works.
            nbgrader_course.register(self.folder, self.assignment, settings, key)

    def _result_key(self, submission: StoredSubmission) -> str:
        return _digest(package_fingerprint(), self.assignment.fingerprint, submission.files)

    def _page_key(self, submission: StoredSubmission, marks: Marks) -> str:
        known = submission.origin, submission.notes, submission.enrolment
        return _digest(submission.result_key, known, sorted(marks.items()))
