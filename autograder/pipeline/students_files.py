"""Writes one student's feedback pages, and the copies of their work that nbgrader's tools read."""

from contextlib import suppress
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.nbgrader.layout import Stage
from autograder.files import MB, write_whole
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.grades import Grade
from autograder.gradebook.nbgrader.notebook import notebook_copy
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.files import files_beside
from autograder.reports.feedback import feedback_page

_LARGEST_COPIED = 5 * MB


def students_paths(assignment: Assignment, folder: OutputFolder, student: str) -> list[Path]:
    names = [notebook.name for notebook in assignment.notebooks]
    copies = [folder.file(stage, student, f"{name}.ipynb") for stage in folder.copy_stages for name in names]
    return copies + [folder.file("feedback", student, f"{name}.html") for name in names]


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
    _write_exchange_files(folder, submission, grade)


def _copy_other_files(assignment: Assignment, folder: OutputFolder, submission: StoredSubmission) -> None:
    assert submission.result
    graded = next(iter(submission.result.files.values()), "")
    own = files_beside(graded, folder.contents(submission.files))
    left = {name: own[name] for name in assignment.spec.rules.students_files if name in own}
    for stage in folder.copy_stages:
        files = own | assignment.support_files | left if stage == "autograded" else own
        for name, content in files.items():
            if len(content) <= _LARGEST_COPIED and all(len(part.encode()) < 250 for part in name.split("/")):
                with suppress(FileExistsError, IsADirectoryError, NotADirectoryError):  # A folder has that name.
                    write_whole(folder.file(stage, submission.student, name), content)


def _write_exchange_files(folder: OutputFolder, submission: StoredSubmission, grade: Grade) -> None:
    """Writes timestamp.txt and submission_secret.txt where `nbgrader release_feedback` looks for them."""
    files = {file.name.rpartition("/")[2]: folder.read(file) for file in submission.exchange_files if file.copy}
    stages: list[Stage] = [*folder.copy_stages, "feedback"] if files else folder.copy_stages
    if grade.submitted_at:
        files.setdefault("timestamp.txt", f"{grade.submitted_at[:19].replace('T', ' ')} UTC".encode())
    for stage in stages:
        for name, content in files.items():
            write_whole(folder.file(stage, submission.student, name), content)
