"""Tells a roster that lies among the submissions from a table that a student handed in."""

import re

from autograder.errors import Unreadable, UserError
from autograder.intake.entries import DownloadedFile
from autograder.intake.folders import FolderReader, label_of
from autograder.intake.submissions import Submission
from autograder.platforms import read_roster
from autograder.sheets import parse_sheet

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".txt")
_USUAL_NAME = re.compile(r"(?i)roster|class.?list|students|participants|gradebook|grades")


def loose_table(submission: Submission) -> DownloadedFile | None:
    """Returns the table that is all there is to a submission, or that lists it as a link."""
    files = submission.kept or submission.files
    if submission.origin.platform or len(files) != 1 or not files[0].name.lower().endswith(_TABLES):
        return None
    return files[0] if submission.kept or submission.place == files[0].name else None


def is_roster(table: DownloadedFile, has_links: bool, others: list[Submission], reader: FolderReader) -> bool:
    """Whether a table only lists the class. `others` are the submissions that came with it."""
    try:
        roster = read_roster(parse_sheet(table.name, table.read()))
    except (Unreadable, UserError):
        return False
    if has_links:  # A platform's worksheet repeats the links that are in its download.
        return bool(roster.platform) and any(each.origin.platform == roster.platform for each in others)
    if roster.platform or roster == reader.roster or _USUAL_NAME.search(label_of(table.parts[-1])):
        return True
    listed = reader.count_listed(roster, [each.origin for each in others])
    return listed > 0 and listed >= len(others) / 2
