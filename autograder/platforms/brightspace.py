"""Brightspace. A folder is called 30412-88107 - Mira Okafor - Sep 14, 2026 905 PM, and so starts a flat file."""

import re

from autograder.dates import read_time
from autograder.platforms.base import Origin, Platform, Stamp, safe_id
from autograder.platforms.people import NUMBER, Roster
from autograder.sheets import Sheet

_NAME = re.compile(
    r"(?P<prefix>(?P<user>\d+)-\d+ ?- ?(?P<who>.+?) ?- ?(?P<time>(?:\w+\.? \d\d?|"
    r"\d\d?\.? (?:de )?\w+\.?(?: de)?),? \d{4},? [\d_:.h]+(?:\s?[AaPp]\.?\s?[Mm]\.?)?))(?P<file> ?-.+|\.zip)?"
)
_STUDENT_NUMBER = re.compile(r"\b[A-Za-z]?\d{4,}\b")
_WORD = re.compile(r"[^\W\d]{2}")


class Brightspace(Platform):
    name, title = "brightspace", "Brightspace"
    id_headings = ("orgdefinedid",)
    heading_suffix = r"Points Grade\b.*"
    needs_upload_prefix = True

    def read_name(self, name: str) -> Stamp | None:
        if not (match := _NAME.fullmatch(name)):
            return None
        # A group's folder gives the group, and then whichever member handed it in.
        group, _, member = match["who"].rpartition(" - ")
        sender = _STUDENT_NUMBER.sub("", member if _WORD.search(member) else group).strip(" -_")
        is_group = bool(_WORD.search(group)) and sender == member
        student, time = safe_id(f"{group if is_group else sender}_{match['user']}"), read_time(match["time"])
        origin = Origin(student, sender, self.name, _STUDENT_NUMBER.findall(match["who"]), time)
        origin.upload_prefix = match["prefix"] + (" - " if match["file"] else "/")
        if is_group:
            origin.notes.append(f"{sender} handed this in for {group}.")
        return Stamp(origin, (match["file"] or "").lstrip("_- "), (time or match["time"],))

    def why_unmatched(self, origin: Origin, roster: Roster) -> str:
        if any(person.name for person in roster.people):
            return ""
        return "Brightspace's download gives only names, and this roster has none. Export it with first and last names."

    def maximum(self, sheet: Sheet, roster: Roster, column: int) -> str:
        match = re.search(rf"(?i)Max ?Points:\s*({NUMBER.pattern})", sheet.cell(roster.header, column))
        return match[1] if match else ""


PLATFORM = Brightspace()
