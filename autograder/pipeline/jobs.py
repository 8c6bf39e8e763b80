"""The work on one submission, which any process can do: grading it, and writing its files."""

from dataclasses import dataclass, replace
from functools import cached_property

from autograder.course.assignment import Assignment
from autograder.course.settings import CourseSettings
from autograder.files import digest
from autograder.gradebook.answers import answer_digests
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.grades import Grade
from autograder.gradebook.inputs import Inputs, current_inputs
from autograder.gradebook.nbgrader.course import is_registered, register
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.files import Files
from autograder.grading.grader import Grader
from autograder.grading.results import Result
from autograder.pipeline.students_files import students_paths, write_students_files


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

    @cached_property
    def inputs(self) -> Inputs:
        return current_inputs(self.assignment)

    @property
    def key(self) -> str:
        """A hash of today's inputs, for what is made once for the whole class."""
        return digest(self.inputs)

    def needs_grading(self, submission: StoredSubmission) -> bool:
        lacks_outputs = bool(self.assignment.executed_notebooks) and not self.folder.outputs_file(submission).exists()
        return (
            submission.result is None or submission.inputs != self.inputs.with_files(submission.files) or lacks_outputs
        )

    def grade_files(self, files: Files) -> Result:
        return self._grader.grade(files)

    def grade(self, submission: StoredSubmission) -> StoredSubmission:
        return self.keep_result(submission, self.grade_files(self.folder.contents(submission.files)))

    def keep_result(self, submission: StoredSubmission, result: Result) -> StoredSubmission:
        if self.assignment.executed_notebooks:
            self.folder.save_outputs(submission, result.notebooks)
        submission.result, submission.inputs = replace(result, notebooks={}), self.inputs.with_files(submission.files)
        submission.page_key = ""
        return self.find_answers(submission)

    def needs_answers(self, submission: StoredSubmission) -> bool:
        return submission.result is not None and submission.answers_key != digest(self.key, submission.inputs)

    def find_answers(self, submission: StoredSubmission) -> StoredSubmission:
        assert submission.result
        notebooks = self.folder.graded_notebooks(submission, self.assignment)
        submission.answers = answer_digests(self.assignment, notebooks, submission.result)
        submission.answers_key = digest(self.key, submission.inputs)
        self.folder.save(submission)
        return submission

    def needs_files(self, submission: StoredSubmission, grade: Grade) -> bool:
        return submission.result is not None and submission.page_key != self._page_key(submission, grade)

    def write_files(self, submission: StoredSubmission, grade: Grade) -> None:
        write_students_files(self.assignment, self.folder, submission, grade)
        submission.page_key = self._page_key(submission, grade)
        self.folder.save(submission)

    def register(self, settings: CourseSettings, tries_solution: bool) -> None:
        """Enter the assignment in nbgrader's course, unless it is there as it is now."""
        if not is_registered(self.folder, self.key):
            if tries_solution and self.assignment.steps:
                _ = self._grader  # It runs the solution. One that is broken must not replace one that works.
            register(self.folder, self.assignment, settings, self.key)

    def _page_key(self, submission: StoredSubmission, grade: Grade) -> str:
        """A hash of all that the pages show. It covers their dates, since nbgrader may replace them with its own."""
        paths = students_paths(self.assignment, self.folder, submission.student)
        written = [(path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None for path in paths]
        return digest(self.key, submission.inputs, submission.origin, submission.exchange_files, grade, written)
