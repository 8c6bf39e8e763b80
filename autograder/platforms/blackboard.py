"""Blackboard. A file is called Lab 1_mokafor_attempt_2026-09-14-21-05-33_lab1.ipynb, beside a receipt in a .txt."""

import re
from dataclasses import replace
from datetime import datetime

from autograder.files import printable
from autograder.platforms.base import FolderListing, Origin, Platform, Stamp, safe_id
from autograder.platforms.people import NUMBER, Roster
from autograder.sheets import Sheet

_NAME = re.compile(r"(?P<head>.+_.+)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?P<file>_.+|\.txt)")
_RECEIPT_STUDENT = re.compile(r"[^:\n]+: *(.*) \((.+)\)")
_RECEIPT_FILE = re.compile(r"(?m)^[ \t]+[^:\n]+: *(.+?) *\n[ \t]+[^:\n]+: *(.+?) *$")


class Blackboard(Platform):
    name, title = "blackboard", "Blackboard"
    heading_suffix = r"\[Total Pts.*|\|\d+"

    def read_name(self, name: str) -> Stamp | None:
        if not (match := _NAME.fullmatch(name)):
            return None
        words = match["head"].split("_")
        ids = ["_".join(words[start:]) for start in range(1, len(words))]  # The username may start at any of them.
        origin = Origin(safe_id(ids[0]), "", self.name, ids, _time(match["time"]))
        return Stamp(origin, match["file"].lstrip("_- "), (match["time"],), is_receipt=match["file"] == ".txt")

    def read_names(self, listing: FolderListing) -> dict[str, Stamp]:
        """Adds what the receipts say: a student's name and username, and which files were given a code for a name."""
        stamps, students = super().read_names(listing), {}
        for receipt, stamp in list(stamps.items()):
            text = read() if stamp.is_receipt and (read := listing[receipt]) else ""
            for original, stored in _RECEIPT_FILE.findall(text):
                if stored in listing and not stored.endswith(original):
                    name = f"{receipt.removesuffix('.txt')}_{printable(original).replace('/', '_')}"
                    renamed = name if listing[stored] else ""
                    stamps[stored] = Stamp(replace(stamp.origin), attempt=stamp.attempt, renamed=renamed)
            if (match := _RECEIPT_STUDENT.match(text[:500])) and match[2] in stamp.origin.ids:
                students[stamp.origin.ids[0]] = match[1], match[2]
        for origin in (stamp.origin for stamp in stamps.values() if stamp.origin.ids[0] in students):
            origin.name, username = students[origin.ids[0]]
            origin.student, origin.ids = safe_id(username), [username]
        return stamps

    def maximum(self, sheet: Sheet, roster: Roster, column: int) -> str:
        match = re.search(rf"(?i)Total Pts:(?: up to)?\s*({NUMBER.pattern})", sheet.cell(roster.header, column))
        return match[1] if match else ""


def _time(text: str) -> str:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S").isoformat()
    except ValueError:
        return ""


PLATFORM = Blackboard()
