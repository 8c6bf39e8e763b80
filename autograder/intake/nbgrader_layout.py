"""Reads nbgrader's submitted/ folder."""

from dataclasses import replace

from autograder.course.assignment import Assignment
from autograder.course.nbgrader.config import NbgraderConfig
from autograder.course.nbgrader.database import known_students
from autograder.course.nbgrader.layout import spelled_as_in
from autograder.errors import UserError
from autograder.intake.entries import DownloadedFile, by_part, is_zip, list_as_they_are, refused, text_of, unzip_inner
from autograder.intake.submissions import Submission
from autograder.platforms.base import Origin, plain_origin
from autograder.platforms.nbgrader import PLATFORM as NBGRADER


def nbgrader_submissions(entries: list[DownloadedFile], depth: int, assignment: str, folder: str) -> list[Submission]:
    """Returns the submissions in a download that is laid out as STUDENT/ASSIGNMENT/, or none if it is not."""
    ours = []
    for files in by_part([entry for entry in entries if len(entry.parts) > depth + 2], depth).values():
        folders = by_part(files, depth + 1)
        ours += folders.get(spelled_as_in(folders, assignment), [])
    if folder != "submitted" and not all(len(entry.parts) > depth + 2 for entry in entries):
        return []
    if folder != "submitted" and not any(entry.parts[-1] == NBGRADER.time_file for entry in ours):
        return []
    if not ours and entries and all(len(entry.parts) > depth + 2 for entry in entries):
        raise UserError(f"{folder} holds no submission of {assignment}.")
    return [submission_in(plain_origin(student), files, depth + 2) for student, files in by_part(ours, depth).items()]


def submitted_in_course(settings: NbgraderConfig, assignment: Assignment) -> list[Submission]:
    """Returns the submissions in the course's own submitted/, where a folder's name is the student's id."""
    folders, known = settings.layout.submitted(assignment.id), known_students(settings.layout.database)
    if not folders:
        place = settings.layout.folder("submitted", assignment.id, "STUDENT")
        raise UserError(f"There is no {place} for any student. Collect the work first, or name a download to grade.")
    replaced = assignment.support_files.keys() - set(assignment.spec.rules.students_files)
    submissions = []
    for student, folder in folders.items():
        if student not in settings.excluded_students:
            files = [entry for entry in list_as_they_are(folder, settings.ignored) if entry.name not in replaced]
            if not any(".ipynb" in entry.name for entry in files):
                files += [
                    inner for entry in files if is_zip(entry.name) for inner in unzip_inner(entry.read, entry.parts)
                ]
            name, ids = known.get(student, ("", []))
            submission = submission_in(Origin(student, name, NBGRADER.name, [student, *ids]), files, 0)
            submissions.append(replace(submission, download=folder))
    return submissions


def is_collected(files: list[DownloadedFile], depth: int) -> bool:
    """Whether nbgrader has put its time stamp into the folder that is `depth` steps down."""
    return any(entry.parts[depth:] == (NBGRADER.time_file,) for entry in files)


def submission_in(origin: Origin, files: list[DownloadedFile], depth: int) -> Submission:
    """Returns the submission in one student's folder for the assignment, which is `depth` steps down."""
    exchanged = {entry.parts[-1]: entry for entry in files if "/".join(entry.parts[depth:]) in NBGRADER.exchange_files}
    work = [entry for entry in files if entry not in exchanged.values()]
    if NBGRADER.time_file in exchanged:
        origin.submitted_at = NBGRADER.read_time(text_of(exchanged[NBGRADER.time_file]))
    empty = refused(files[0].parts[:depth] if depth else (origin.student,), "holds no notebook.")
    place = "/".join(files[0].parts[:depth]) if depth else ""
    return Submission(origin, work or [empty], exchange_files=list(exchanged.values()), place=place)
