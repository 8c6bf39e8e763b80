"""The work on one submission, which any process can do: grading it, and writing its files."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import autograder
from autograder.course.assignment import Assignment
from autograder.course.settings import CourseSettings
from autograder.files import digest
from autograder.gradebook import nbgrader_course
from autograder.gradebook.answers import answer_digests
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

    @property
    def key(self) -> str:
        """It changes whenever the assignment or this package does."""
        return f"{package_fingerprint()} {self.assignment.fingerprint}"

    def needs_grading(self, submission: StoredSubmission) -> bool:
        lacks_outputs = self.assignment.runs_cells and not self.folder.outputs_file(submission).exists()
        return submission.result is None or submission.result_key != digest(self.key, submission.files) or lacks_outputs

    def grade_files(self, files: Files) -> Result:
        return self._grader.grade(files)

    def grade(self, submission: StoredSubmission) -> StoredSubmission:
        return self.keep_result(submission, self.grade_files(self.folder.contents(submission.files)))

    def keep_result(self, submission: StoredSubmission, result: Result) -> StoredSubmission:
        if self.assignment.runs_cells:
            self.folder.save_outputs(submission, result.notebooks)
        submission.result, submission.result_key = replace(result, notebooks={}), digest(self.key, submission.files)
        submission.tests_key = self.assignment.tests_fingerprint
        return self.find_answers(submission)

    def needs_answers(self, submission: StoredSubmission) -> bool:
        return submission.result is not None and submission.answers_key != digest(self.key, submission.result_key)

    def find_answers(self, submission: StoredSubmission) -> StoredSubmission:
        assert submission.result
        notebooks = self.folder.graded_notebooks(submission, self.assignment)
        submission.answers = answer_digests(self.assignment, notebooks, submission.result)
        submission.answers_key = digest(self.key, submission.result_key)
        self.folder.save(submission)
        return submission

    def needs_files(self, submission: StoredSubmission, grade: Grade) -> bool:
        return submission.result is not None and submission.page_key != self._page_key(submission, grade)

    def write_files(self, submission: StoredSubmission, grade: Grade) -> None:
        write_students_files(self.assignment, self.folder, submission, grade)
        submission.page_key = self._page_key(submission, grade)
        self.folder.save(submission)

    def register(self, settings: CourseSettings, course_id: str, tries_solution: bool) -> None:
        """Enter the assignment in nbgrader's course, unless it is there as it is now."""
        if not nbgrader_course.is_registered(self.folder, self.key):
            if tries_solution and self.assignment.steps:
                _ = self._grader  # It runs the solution. One that is broken must not replace one that works.
            nbgrader_course.register(self.folder, self.assignment, settings, course_id, self.key)

    def _page_key(self, submission: StoredSubmission, grade: Grade) -> str:
        """It covers the files as they lie, since nbgrader's buttons replace ours with pages that show the tests."""
        paths = students_paths(self.assignment, self.folder, submission.student)
        written = [(path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None for path in paths]
        return digest(self.key, submission.result_key, submission.origin, submission.exchange_files, grade, written)
