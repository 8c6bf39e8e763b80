"""Moodle. A folder is called Mira Okafor_5512_assignsubmission_file, where 5512 is a participant or a group.

The download has no times. Those are in the offline grading worksheet, whose headings follow the user's language.
"""

import re

from autograder.dates import read_time
from autograder.errors import OptionError
from autograder.platforms.base import Origin, Platform, Stamp, safe_id
from autograder.platforms.people import NUMBER, HandIn, Person, Roster, RosterTable
from autograder.sheets import Sheet
from autograder.words import share_a_word, tokens

_NAME = re.compile(r"(?P<who>(?P<name>.+?)(?:_(?P<number>\d+))?)_assignsubmission_(?P<plugin>[a-z]+)(?P<file>_.*)?")
_PARTICIPANT = re.compile(r"([^\d,]+?) ?(\d+)")
_GRADE_ITEM = re.compile(r"[^:]+: ?.+ \([^\W\d]+\)")  # As in "Assignment: Lab 1 (Real)".
_STATUS = re.compile(r"stat(us|ut|o)|estado|estat|état|tila|stav|durum|статус|состояние")
# The only date in a status, in any language: "Submitted - Extension granted until: Friday, 18 September 2026, 2:10 AM".
_EXTENSION = re.compile(r"(?:: |：)([^:：]*\b\d{4}\b.*?)(?: -(?: |$)|$)")
_DRAFT = {"draft", "entwurf", "brouillon", "borrador", "concept", "bozza", "rascunho", "utkast", "kladde"}


class Moodle(Platform):
    name, title = "moodle", "Moodle"
    strictness = 1
    link_pages = ("onlinetext.html",)
    has_worksheet = True
    heading_suffix = r"\((?:Real|Réel|Brut|Punkte|Echt|Reale|Reell)\)"
    skips_extra_credit = True
    needs_upload_prefix = True

    def read_name(self, name: str) -> Stamp | None:
        if not (match := _NAME.fullmatch(name)):
            return None
        file, ids = match["file"] or "", [match["number"]] if match["number"] else []
        prefix = f"{match['who']}_assignsubmission_file" + (f"{file}/" if file in ("", "_") else "_")
        origin = Origin(safe_id(match["who"]), match["name"], self.name, ids, upload_prefix=prefix)
        return Stamp(origin, file.lstrip("_- "))

    def read_roster(self, table: RosterTable) -> Roster | None:
        """Reads the worksheet. The ordinary gradebook export is a plain table."""
        sheet, header = table.sheet, table.header
        if not table.columns:  # The headings are in another language, above the first participant.
            rows = (n for n, row in enumerate(sheet.rows) if len(row) > 4 and _PARTICIPANT.fullmatch(row[0]))
            header = next(rows, 0) - 1
        column = table.keys.index("identifier") if "identifier" in table.keys else 0
        worksheet = RosterTable(sheet, header, {"name": [1]} | table.columns | {"id": [column]})
        if header < 0 or not _is_worksheet(worksheet, column):
            return None
        people = worksheet.people()
        for person in people:
            if match := _PARTICIPANT.fullmatch(sheet.cell(person.row, column)):
                person.platform_id, person.name = match[2], person.name or match[1]
                person.hand_in = _hand_in(sheet, header, person.row)
        return Roster(self.name, header, people)

    def is_owner(self, person: Person, origin: Origin) -> bool:
        """A group's number may equal a participant's, so the name has to agree, unless marking is blind."""
        return len(tokens(origin.name)) == 1 or share_a_word(person.name, origin.name)

    def ids_and_name(self, origin: Origin) -> tuple[list[str], str]:
        """A participant's number means nothing outside one assignment."""
        return [], origin.name

    def group_name(self, origin: Origin) -> str:
        return origin.name

    def why_unmatched(self, origin: Origin, roster: Roster) -> str:
        if roster.platform == self.name or " " in origin.name:
            return ""
        return "Under blind marking, only Moodle's grading worksheet says who is who."

    def grade_column(self, sheet: Sheet, roster: Roster) -> int:
        headings = [heading.casefold() for heading in sheet.rows[roster.header]]
        if "grade" in headings:
            return headings.index("grade")
        if maximum := _maximum_column(sheet, [person.row for person in roster.people]):
            return maximum - 1
        raise OptionError(f"{sheet.name} has no column that is clearly the grade. Name it with", "column")

    def maximum(self, sheet: Sheet, roster: Roster, column: int) -> str:
        if roster.platform != self.name:
            return ""
        headings = [heading.casefold() for heading in sheet.rows[roster.header]]
        column = headings.index("maximum grade") if "maximum grade" in headings else column + 1
        return sheet.cell(roster.people[0].row, column)

    def maximum_to_ask_for(self, headings: list[str], heading: str) -> str:
        if _GRADE_ITEM.fullmatch(heading) or any("downloaded from" in each for each in headings):
            return "with the maximum grade that Moodle has for it, which is 100 unless you changed it."
        return ""


def _is_worksheet(table: RosterTable, column: int) -> bool:
    """Whether every row has one word, such as "Participant", before a number, and there is a grade to fill in."""
    sheet = table.sheet
    rows = [row for row in range(table.header + 1, len(sheet.rows)) if any(sheet.rows[row])]
    words = {match[1] if (match := _PARTICIPANT.fullmatch(sheet.cell(row, column))) else "" for row in rows}
    if len(words) != 1 or (len(min(words)) <= 4 and min(words).isascii()):
        return False
    return {"identifier", "grade"} <= set(table.keys) or bool(_maximum_column(sheet, rows))


def _maximum_column(sheet: Sheet, rows: list[int]) -> int | None:
    """Returns the maximum grade's column in any language: the last with the same number for everybody."""
    for column in range(len(sheet.rows[rows[0]]) - 1, 2, -1):
        values = {sheet.cell(row, column) for row in rows}
        if len(values) == 1 and NUMBER.fullmatch(min(values)):
            return column
    return None


def _hand_in(sheet: Sheet, header: int, row: int) -> HandIn:
    headings = [heading.casefold() for heading in sheet.rows[header]]
    status = next((n for n, heading in enumerate(headings) if _STATUS.fullmatch(heading)), None)
    words, time = tokens(sheet.cell(row, status)), read_time(sheet.cell(row, _time_column(headings)))
    extension = _EXTENSION.search(sheet.cell(row, status))
    return HandIn(
        time,
        is_draft=not _DRAFT.isdisjoint(words[:2]),
        is_late="late" in words,
        extension=read_time(extension[1]) if extension else "",
        has_status=status is not None,
    )


def _time_column(headings: list[str]) -> int | None:
    """In any language, two headings differ only in their brackets: the submission's time, and then the grade's."""
    if "last modified (submission)" in headings:
        return headings.index("last modified (submission)")
    starts = [heading.partition("(")[0] if "(" in heading else "" for heading in headings]
    return next((column for column, start in enumerate(starts) if start and starts.count(start) == 2), None)


PLATFORM = Moodle()
