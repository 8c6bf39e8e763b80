"""Reads nbgrader's submitted/ folder."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from autograder.course.assignment import Assignment
from autograder.course.database import known_students
from autograder.course.nbgrader_import import import_nbgrader
from autograder.course.nbgrader_settings import NbgraderSettings
from autograder.errors import UserError
from autograder.intake.entries import DownloadedFile, by_part, is_zip, list_as_they_are, refused, text_of, unzip_inner
from autograder.intake.submissions import Submission
from autograder.roster.origins import Origin, plain_origin

_EXCHANGE_FILES = [("timestamp.txt",), ("submission_secret.txt",)]


def nbgrader_submissions(entries: list[DownloadedFile], depth: int, assignment: str, folder: str) -> list[Submission]:
    """nbgrader's layout is STUDENT/ASSIGNMENT/, with the time of collection in timestamp.txt."""
    ours = [entry for entry in entries if entry.parts[depth + 1 : -1][:1] == (assignment,)]
    if folder != "submitted" and not all(len(entry.parts) > depth + 2 for entry in entries):
        return []
    if folder != "submitted" and not any(entry.parts[-1] == "timestamp.txt" for entry in ours):
        return []
    if not ours and entries and all(len(entry.parts) > depth + 2 for entry in entries):
        raise UserError(f"{folder} holds no submission of {assignment}.")
    return [_submission(plain_origin(student), files, depth + 2) for student, files in by_part(ours, depth).items()]


def submitted_in_course(settings: NbgraderSettings, assignment: Assignment) -> list[Submission]:
    """The course's own submitted/, where a folder's name is the student's id as it stands."""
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
            submission = _submission(Origin(student, name, "nbgrader", [student, *ids]), files, 0)
            submissions.append(replace(submission, download=folder))
    return submissions


def _submission(origin: Origin, files: list[DownloadedFile], depth: int) -> Submission:
    exchanged = {entry.parts[-1]: entry for entry in files if entry.parts[depth:] in _EXCHANGE_FILES}
    work = [entry for entry in files if entry not in exchanged.values()]
    if "timestamp.txt" in exchanged:
        origin.submitted_at = _nbgrader_time(text_of(exchanged["timestamp.txt"]))
    empty = refused(files[0].parts[:depth] if depth else (origin.student,), "holds no notebook.")
    place = "/".join(files[0].parts[:depth]) if depth else ""
    return Submission(origin, work or [empty], exchange_files=list(exchanged.values()), place=place)


def _nbgrader_time(text: str) -> str:
    match = re.fullmatch(r"(\S+[ T][\d:.]+) ?(\S*)", text.strip())
    try:
        if match and match[2][:1].isalpha() and match[2] != "Z":
            return datetime.fromisoformat(match[1]).replace(tzinfo=ZoneInfo(match[2])).isoformat()
        time = datetime.fromisoformat("".join(match.groups()) if match else "")
        return time.replace(tzinfo=time.tzinfo or UTC).isoformat()
    except (ValueError, KeyError, OSError):
        return _as_nbgrader_reads(text.strip())


def _as_nbgrader_reads(text: str) -> str:
    """It takes more forms, such as a zone's abbreviation."""
    import_nbgrader()
    from nbgrader.utils import parse_utc

    try:
        return str(parse_utc(text).replace(tzinfo=UTC).isoformat()) if text else ""
    except (ValueError, OverflowError):
        return ""
