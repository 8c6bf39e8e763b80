"""The work on one submission, which any process can do: grading it, and writing its files."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import autograder
from autograder.course.assignment import Assignment
from autograder.course.settings import CourseSettings
from autograder.gradebook import nbgrader_course
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.grades import Grade
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.files import Files
from autograder.grading.grader import Grader
from autograder.grading.results import Result
from autograder.pipeline.students_files import students_paths, write_students_files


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
        lacks_outputs = self.assignment.runs_cells and not self.folder.outputs_file(submission).exists()
        return submission.result is None or submission.result_key != self._result_key(submission) or lacks_outputs

    def grade_files(self, files: Files) -> Result:
        return self._grader.grade(files)

    def grade(self, submission: StoredSubmission) -> StoredSubmission:
        return self.keep_result(submission, self.grade_files(self.folder.contents(submission)))

    def keep_result(self, submission: StoredSubmission, result: Result) -> StoredSubmission:
        if self.assignment.runs_cells:
            self.folder.save_outputs(submission, result.notebooks)
        submission.result, submission.result_key = replace(result, notebooks={}), self._result_key(submission)
        self.folder.save(submission)
        return submission

    def needs_files(self, submission: StoredSubmission, grade: Grade) -> bool:
        is_whole = all(path.exists() for path in students_paths(self.assignment, self.folder, submission.student))
        return submission.page_key != self._page_key(submission, grade) or not is_whole

    def write_files(self, submission: StoredSubmission, grade: Grade) -> None:
        write_students_files(self.assignment, self.folder, submission, grade)
        submission.page_key = self._page_key(submission, grade)
        self.folder.save(submission)

    @property
    def key(self) -> str:
        """It changes whenever the assignment or this package does."""
        return f"{package_fingerprint()} {self.assignment.fingerprint}"

    def register(self, settings: CourseSettings, course_id: str) -> None:
        """Enter the assignment in nbgrader's course, unless it is there as it is now."""
        if not nbgrader_course.is_registered(self.folder, self.key):
            if self.assignment.steps:
                _ = self._grader  # It runs the solution. One that is broken must not replace one that works.
            nbgrader_course.register(self.folder, self.assignment, settings, course_id, self.key)

    def _result_key(self, submission: StoredSubmission) -> str:
        return _digest(self.key, submission.files)

    def _page_key(self, submission: StoredSubmission, grade: Grade) -> str:
        return _digest(submission.result_key, submission.origin, submission.exchange_files, grade)
