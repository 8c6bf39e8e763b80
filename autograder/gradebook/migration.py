"""Brings an output folder from before there was a journal up to date. No mark changes its value."""

from collections.abc import Callable
from dataclasses import replace

from autograder.course.assignment import Assignment
from autograder.errors import Unreadable
from autograder.gradebook.answers import GradedNotebooks, answer_digests
from autograder.gradebook.attempts import Attempt
from autograder.gradebook.events import Work
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.inbox import names_in
from autograder.gradebook.nbgrader import edits
from autograder.gradebook.nbgrader.cells import copy_database, has_assignment
from autograder.gradebook.submissions import Inputs, StoredSubmission, Submissions
from autograder.grading.files import should_hold_work
from autograder.notebooks.alignment import align
from autograder.notebooks.documents import read_document
from autograder.platforms import platform_of

_REPLACED = "This replaces an earlier submission."
_COUNT_NOTE = "attempts was graded."


def migrate(folder: OutputFolder, assignment: Assignment, stored: Submissions, tell: Callable[[str], None]) -> None:
    """Moves attempts and marks into the journal. The records are saved last, so it can safely be run again."""
    old = {student: each for student, each in stored.items() if not each.attempt and each.result}
    if not old:
        return
    attempts = {
        student: _attempt(each, folder, assignment) for student, each in old.items() if not each.origin.teammate_of
    }
    folder.journal.add_attempts(list(attempts.values()))
    shown = {}
    for student, submission in old.items():
        if attempt := attempts.get(submission.origin.teammate_of or student):
            submission.attempt, submission.inputs = attempt.id, Inputs(tests=assignment.tests_fingerprint)
            shown[student] = _shown(submission, attempt, folder, assignment)
    if has_assignment(folder.gradebook, folder.id):
        if not (backup := folder.root / "gradebook.format-1.db").exists():
            copy_database(folder.gradebook, backup)
            tell(f"The gradebook as it was is kept as {backup}.")
        with edits.editing(folder) as database:
            edits.take_in(database, folder.journal, shown)
    for submission in old.values():
        folder.save(replace(submission, notes=[]))


def _attempt(submission: StoredSubmission, folder: OutputFolder, assignment: Assignment) -> Attempt:
    origin = replace(submission.origin, notes=[note for note in submission.origin.notes if _COUNT_NOTE not in note])
    parts = [part for file in submission.files for part in file.name.split("/")]
    origin.order = max(map(platform_of(origin).attempt_order, parts), default=0)
    copies = [folder.root / file.copy for file in submission.files]
    received = max((path.stat().st_mtime_ns for path in copies if path.is_file()), default=0)
    names = names_in(folder.contents(submission.files), assignment)
    return Attempt(origin, submission.files, submission.exchange_files, names, downloaded=received)


def _shown(submission: StoredSubmission, attempt: Attempt, folder: OutputFolder, assignment: Assignment) -> edits.Shown:
    assert submission.result
    teammate = submission.student.removesuffix("-team") if submission.origin.teammate_of else ""
    about = Work(submission.student, attempt.id, teammate, content=attempt.content)
    answers = answer_digests(assignment, folder.graded_notebooks(submission, assignment), submission.result)
    if not any(note.startswith(_REPLACED) for note in submission.notes):
        return edits.Shown(about, answers)
    # Nothing says which version was marked, so a mark stands only where all the versions agree.
    current = {folder.root / file.copy for file in submission.files}
    for path in set((folder.root / "received" / attempt.origin.student / folder.id).glob("*/*")) - current:
        try:
            document = read_document(path.name, path.read_bytes()) if should_hold_work(path.name) else None
        except Unreadable:
            continue
        if document:
            earlier = answer_digests(assignment, GradedNotebooks(align(document, assignment.cells)), submission.result)
            answers = {key: answer for key, answer in answers.items() if earlier.get(key) == answer}
    return edits.Shown(replace(about, content="unknown"), answers)
