"""The work on one submission, which any process can do: grading it, and writing its pages and copies."""

import errno
import json
import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment
from autograder.course.nbgrader.layout import Stage
from autograder.course.settings import CourseSettings
from autograder.errors import UserError
from autograder.files import MB, digest, write_whole
from autograder.gradebook.answers import answer_digests
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.grades import Grade
from autograder.gradebook.likeness import likenesses, own_work_digest
from autograder.gradebook.marked_work import data_digests
from autograder.gradebook.nbgrader.course import is_registered, register
from autograder.gradebook.nbgrader.notebook import notebook_copy
from autograder.gradebook.submissions import Inputs, StoredSubmission, current_inputs, size_and_date
from autograder.grading.borrowing.lenders import Lenders
from autograder.grading.files import Files, files_beside
from autograder.grading.results import Result
from autograder.platforms import platform_of
from autograder.reports.feedback import feedback_page
from autograder.reports.feedback_notebook import feedback_notebook
from autograder.similarity.pairs import Comparison, Pair

if TYPE_CHECKING:
    from autograder.grading.grader import Grader

_BUSY_PERCENT = 90  # Of all cores, while our own workers are idle.
# Errors such as a full disk, which are no fault of one submission's.
_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EMFILE, errno.EAGAIN, errno.EROFS)


def _failed_by_timeout(result: Result) -> bool:
    has_hit = result.hit_clock or any(step.hit_clock for step in result.steps.values())
    return has_hit and any(step.status not in ("passed", "pending") for step in result.steps.values())


def ungraded(assignment: Assignment, files: Files, error: Exception) -> Result:
    """Returns the result of a submission on which the grader itself failed."""
    note = f"These files could not be graded ({type(error).__name__}: {str(error)[:200]})."
    steps = {name: StepResult("needs_review", 0, points, message=note) for name, points in assignment.points.items()}
    return Result("unreadable", steps, next(iter(files), ""), [note])


@dataclass
class Jobs:
    """Each job saves the submission last, so that an interrupted one is simply done again."""

    assignment: Assignment
    folder: OutputFolder

    @cached_property
    def _grader(self) -> "Grader":
        from autograder.grading.grader import Grader  # Slow to import, and a decision or an export grades nothing.

        return Grader(self.assignment, search_folder=self._searches)

    def close(self) -> None:
        if "_grader" in vars(self):
            self._grader.close()
            self.forget_searches()

    def forget_searches(self) -> None:
        shutil.rmtree(self._searches, ignore_errors=True)

    @property
    def _searches(self) -> Path:
        return self.folder.results / "searches"

    @cached_property
    def inputs(self) -> Inputs:
        """Today's inputs, apart from a submission's files."""
        return current_inputs(self.assignment, self.folder.root)

    @cached_property
    def key(self) -> str:
        """A hash of today's inputs, for what is made once for the whole class."""
        return digest(self.inputs)

    def needs_grading(self, submission: StoredSubmission) -> bool:
        lacks_outputs = bool(self.assignment.executed_notebooks) and not self.folder.outputs_file(submission).exists()
        is_stale = submission.inputs != self.inputs.with_files(submission.files)
        return submission.result is None or is_stale or lacks_outputs or submission.hit_clock_under_load

    def grade_files(self, files: Files, classmates: Lenders | None = None) -> Result:
        """Returns the result for one student's files. Whatever is wrong with them stops nobody else's."""
        grader = self._grader
        try:
            return grader.grade(files, classmates)
        except UserError:
            raise
        except Exception as error:
            if isinstance(error, OSError) and error.errno in _MACHINE_ERRORS:
                raise
            return ungraded(self.assignment, files, error)

    def grade(self, submission: StoredSubmission) -> tuple[StoredSubmission, bool]:
        """Grades a submission beside others. Returns whether its result was kept, which a clock failure is not."""
        return self.keep_first_try(submission, self.grade_files(self.folder.contents(submission.files)))

    def keep_first_try(self, submission: StoredSubmission, result: Result) -> tuple[StoredSubmission, bool]:
        return (submission, False) if _failed_by_timeout(result) else (self.keep_result(submission, result), True)

    def keep_second_try(self, submission: StoredSubmission, result: Result) -> StoredSubmission:
        """Keeps the result of grading a submission alone. If the machine is busy even so, the next run tries again."""
        import psutil

        is_under_load = _failed_by_timeout(result) and psutil.cpu_percent(interval=0.3) > _BUSY_PERCENT
        return self.keep_result(submission, result, is_under_load)

    def keep_result(
        self, submission: StoredSubmission, result: Result, is_under_load: bool = False
    ) -> StoredSubmission:
        if self.assignment.executed_notebooks:
            self.folder.save_outputs(submission, result.notebooks)
        submission.result, submission.inputs = replace(result, notebooks={}), self.inputs.with_files(submission.files)
        submission.page_key, submission.lenders_key, submission.hit_clock_under_load = "", "", is_under_load
        return self.find_answers(submission)

    def borrow(self, submission: StoredSubmission, lenders: Lenders) -> StoredSubmission:
        """Grades the files again with classmates' answers at hand, and takes over nothing but the checked lines."""
        assert submission.result
        again = self.grade_files(self.folder.contents(submission.files), lenders).steps
        for name in submission.result.without_line.keys() & again.keys():
            step, new = submission.result.steps[name], again[name]
            if [each.message for each in step.findings] == [each.message for each in new.findings]:
                step.message, step.repair = new.message, new.repair
                for finding, other in zip(step.findings, new.findings, strict=True):
                    finding.checked_line = other.checked_line
        submission.lenders_key = digest(lenders)
        self.folder.save(submission)
        return submission

    def needs_answers(self, submission: StoredSubmission) -> bool:
        return submission.result is not None and submission.answers_key != digest(self.key, submission.inputs)

    def find_answers(self, submission: StoredSubmission) -> StoredSubmission:
        assert submission.result
        notebooks = self.folder.graded_notebooks(submission, self.assignment)
        submission.answers = answer_digests(self.assignment, notebooks, submission.result)
        submission.likenesses = likenesses(self.assignment, notebooks)
        submission.own_work = own_work_digest(self.assignment, notebooks)
        scripts = self.folder.contents([file for file in submission.files if file.name.endswith(".py")])
        modules = files_beside(next(iter(submission.result.files.values()), ""), scripts)
        submission.data = data_digests(self.assignment, notebooks, modules, self.inputs.readable)
        submission.answers_key = digest(self.key, submission.inputs)
        self.folder.save(submission)
        return submission

    def needs_files(self, submission: StoredSubmission, grade: Grade) -> bool:
        return submission.result is not None and submission.page_key != self._page_key(submission, grade)

    def write_files(self, submission: StoredSubmission, grade: Grade) -> None:
        write_students_files(self.assignment, self.folder, submission, grade)
        submission.page_key = self._page_key(submission, grade)
        self.folder.save(submission)

    def needs_registering(self) -> bool:
        return not is_registered(self.folder, self.key)

    def register(self, settings: CourseSettings, tries_solution: bool) -> None:
        """Enters the assignment in nbgrader's gradebook."""
        if tries_solution and self.assignment.steps:
            _ = self._grader  # It runs the solution. One that is broken must not replace one that works.
        register(self.folder, self.assignment, settings, self.key)

    def compare(self, comparison: Comparison) -> list[Pair]:
        return comparison.pairs()

    def _page_key(self, submission: StoredSubmission, grade: Grade) -> str:
        """A hash of all that the pages show. It covers their dates, since nbgrader may replace them with its own."""
        written = list(map(size_and_date, students_paths(self.assignment, self.folder, submission)))
        return digest(self.key, submission.inputs, submission.origin, submission.exchange_files, grade.digest, written)


_LARGEST_COPIED = 5 * MB


def students_paths(assignment: Assignment, folder: OutputFolder, submission: StoredSubmission) -> list[str]:
    endings: dict[Stage, str] = dict.fromkeys(folder.copy_stages, "ipynb")
    endings["feedback"] = "html"
    places = [(folder.layout.folder(stage, folder.id, submission.student), end) for stage, end in endings.items()]
    if platform_of(submission.origin).takes_notebooks:
        places.append((folder.returned(submission.student), "ipynb"))
    return [f"{place}/{notebook.name}.{ending}" for place, ending in places for notebook in assignment.notebooks]


def write_students_files(
    assignment: Assignment, folder: OutputFolder, submission: StoredSubmission, grade: Grade
) -> None:
    assert submission.result
    student, notebooks = submission.student, folder.graded_notebooks(submission, assignment)
    if assignment.executed_notebooks:
        _copy_other_files(assignment, folder, submission)
    for source in assignment.notebooks:
        copy = notebook_copy(assignment, source, notebooks, submission.result, grade)
        for stage in folder.copy_stages:
            write_whole(folder.file(stage, student, f"{source.name}.ipynb"), copy)
        page = feedback_page(assignment, source.name, grade, notebooks, submission.result.status == "unreadable")
        write_whole(folder.file("feedback", student, f"{source.name}.html"), page)
        if platform_of(submission.origin).takes_notebooks:  # Made now, so that an export has only to pack it.
            returned = json.dumps(feedback_notebook(assignment, source.name, grade, notebooks))
            write_whole(folder.returned(student) / f"{source.name}.ipynb", returned)
    _write_exchange_files(folder, submission, grade)


def _copy_other_files(assignment: Assignment, folder: OutputFolder, submission: StoredSubmission) -> None:
    assert submission.result
    graded = next(iter(submission.result.files.values()), "")
    own = files_beside(graded, folder.contents(submission.files))
    left = {name: own[name] for name in assignment.spec.rules.students_files if name in own}
    for stage in folder.copy_stages:
        files = own | assignment.support_files | left if stage == "autograded" else own
        for name, content in files.items():
            if len(content) <= _LARGEST_COPIED:
                folder.write_copy(stage, submission.student, name, content)


def _write_exchange_files(folder: OutputFolder, submission: StoredSubmission, grade: Grade) -> None:
    """Copies timestamp.txt and its kin to where `nbgrader release_feedback` looks for them."""
    files = {file.name.rpartition("/")[2]: folder.read(file) for file in submission.exchange_files if file.copy}
    stages: list[Stage] = [*folder.copy_stages, "feedback"] if files else folder.copy_stages
    if grade.submitted_at:
        files.setdefault("timestamp.txt", f"{grade.submitted_at[:19].replace('T', ' ')} UTC".encode())
    for stage in stages:
        for name, content in files.items():
            write_whole(folder.file(stage, submission.student, name), content)
