"""Reads nbgrader's submitted/ folder."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from autograder.errors import UserError
from autograder.intake.entries import Entry, by_part, refused, text_of
from autograder.intake.submissions import Submission
from autograder.roster.origins import plain_origin


def nbgrader_submissions(entries: list[Entry], depth: int, assignment: str, folder: str) -> list[Submission]:
    """nbgrader's layout is STUDENT/ASSIGNMENT/, with the time of collection in timestamp.txt."""
    ours = [entry for entry in entries if entry.parts[depth + 1 : -1][:1] == (assignment,)]
    if folder != "submitted" and not all(len(entry.parts) > depth + 2 for entry in entries):
        return []
    if folder != "submitted" and not any(entry.parts[-1] == "timestamp.txt" for entry in ours):
        return []
    if not ours and entries and all(len(entry.parts) > depth + 2 for entry in entries):
        raise UserError(f"{folder} holds no submission of {assignment}.")
    submissions = []
    for student, files in by_part(ours, depth).items():
        stamps = [entry for entry in files if entry.parts[depth + 2 :] == ("timestamp.txt",)]
        work = [entry for entry in files if entry not in stamps] or [refused(files[0].parts[:-1], "holds no notebook.")]
        origin = plain_origin(student)
        origin.submitted_at = _nbgrader_time(text_of(stamps[0])) if stamps else ""
        submissions.append(Submission(origin, work, stamps))
    return submissions


def _nbgrader_time(text: str) -> str:
    match = re.fullmatch(r"(\S+[ T][\d:.]+) ?(\S*)", text.strip())
    try:
        if match and match[2][:1].isalpha() and match[2] != "Z":
            return datetime.fromisoformat(match[1]).replace(tzinfo=ZoneInfo(match[2])).isoformat()
        time = datetime.fromisoformat("".join(match.groups()) if match else "")
        return time.replace(tzinfo=time.tzinfo or UTC).isoformat()
    except (ValueError, KeyError, OSError):
        return ""
