"""What Moodle's grading worksheet says of each submission. The download itself has no times."""

import re
from dataclasses import dataclass, field

from autograder.roster.months import read_time
from autograder.roster.sheets import Sheet
from autograder.roster.words import tokens

_DRAFT = {"draft", "entwurf", "brouillon", "borrador", "concept", "bozza", "rascunho", "utkast", "kladde"}


@dataclass
class HandIn:
    """`times` are all that the worksheets have given for this participant, in order."""

    submitted_at: str = ""
    is_draft: bool = False
    is_late: bool = False
    times: list[str] = field(default_factory=list)


def read_hand_in(sheet: Sheet, header: int, row: int) -> HandIn:
    headings = [heading.casefold() for heading in sheet.rows[header]]
    time, status = _time_column(headings), _status_column(headings)
    words = tokens(sheet.cell(row, status)) if status is not None else ()
    submitted_at = read_time(sheet.cell(row, time)) if time is not None else ""
    return HandIn(submitted_at, is_draft=not _DRAFT.isdisjoint(words[:2]), is_late="late" in words)


def _time_column(headings: list[str]) -> int | None:
    """In any language, two headings differ only in their brackets: the submission's time, and then the grade's."""
    if "last modified (submission)" in headings:
        return headings.index("last modified (submission)")
    starts = [heading.partition("(")[0] if "(" in heading else "" for heading in headings]
    return next((column for column, start in enumerate(starts) if start and starts.count(start) == 2), None)


def _status_column(headings: list[str]) -> int | None:
    return next((n for n, heading in enumerate(headings) if re.fullmatch(r"stat(us|ut|o)|estado", heading)), None)
