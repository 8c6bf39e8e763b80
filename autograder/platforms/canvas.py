"""Canvas. A file is called okaformira_LATE_4821_99310_lab1-1.ipynb: name, flag, user id, attachment id, own name."""

import re

from autograder.platforms.base import FolderListing, Origin, Platform, Stamp, safe_id
from autograder.platforms.people import Roster, RosterTable, clean_id
from autograder.sheets import Sheet

_NAME = re.compile(
    r"(?P<name>[^\sA-Z]*?)(?P<late>_(?:LATE|late))?_(?P<user>[1-9]\d*)_(?P<rest>(?:[1-9]\d*)_.+|(?:link|text)\.html)"
)
_WITH_LONG_IDS = re.compile(_NAME.pattern.replace(r"[1-9]\d*", r"[1-9]\d\d+"))
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+)_(?P<rest>\d+_.+|(?:link|text)\.html)")
_COPY_NUMBER = re.compile(r"-(\d{1,2}|[0-9a-f]{8}-[0-9a-f-]{27})(?=\.\w+$)")


class Canvas(Platform):
    name, title = "canvas", "Canvas"
    strictness = -1
    link_pages = ("_link.html", "_text.html")
    id_headings = ("sisuserid", "sisloginid", "integrationid")
    heading_suffix = r"\(\d+\)"
    excused_cell = "EX"
    takes_notebooks = True

    def read_name(self, name: str) -> Stamp | None:
        # Names and file names may hold numbers too, so a pair of long ones is likeliest to be the two ids.
        match = _ANONYMOUS.fullmatch(name) or _WITH_LONG_IDS.fullmatch(name) or _NAME.fullmatch(name)
        if not match:
            return None
        attachment, _, file = match["rest"].partition("_")
        student, own_name = safe_id(f"{match['name']}_{match['user']}"), _COPY_NUMBER.sub("", file)
        origin = Origin(student, "", self.name, [match["user"]], flagged_late=bool(match["late"]))
        origin.upload_prefix, origin.order = name.removesuffix(file or match["rest"]), int(attachment) if file else 0
        return Stamp(origin, own_name, (origin.order,), series=own_name)

    def read_names(self, listing: FolderListing) -> dict[str, Stamp]:
        """Plain names such as hw_1_2_mira.ipynb fit the pattern too, so most names must fit, with unique ids."""
        stamps = super().read_names(listing)
        attachments = [(stamp.origin.student, stamp.attempt) for stamp in stamps.values() if stamp.series]
        students = {stamp.origin.student: stamp.origin.ids[0] for stamp in stamps.values()}
        are_unique = len(set(students.values())) == len(students) and len(set(attachments)) == len(attachments)
        return stamps if are_unique and len(stamps) >= len(listing) / 2 else {}

    def read_roster(self, table: RosterTable) -> Roster | None:
        keys = table.keys
        if not {"id", "section"} <= set(keys) or {"student", "lastname"}.isdisjoint(keys):
            return None
        people = table.people()
        for person in people:
            person.platform_id = clean_id(table.sheet.cell(person.row, keys.index("id")))
        students = [person for person in people if person.platform_id and person.name != "Student, Test"]
        return Roster(self.name, table.header, students)

    def ids_and_name(self, origin: Origin) -> tuple[list[str], str]:
        return origin.ids, origin.name or _joined_name(origin)

    def is_same_group(self, origin: Origin, other: Origin) -> bool:
        """A group's files carry the group's name, and the id of whichever member handed them in."""
        return _joined_name(origin) == _joined_name(other)

    def why_unmatched(self, origin: Origin, roster: Roster) -> str:
        if not origin.student.startswith("anon_"):
            return ""
        return "Canvas hides who wrote what while grading is anonymous. Switch that off, and download again."

    def maximum(self, sheet: Sheet, roster: Roster, column: int) -> str:
        rows = (number for number, row in enumerate(sheet.rows[:12]) if "points possible" in map(str.casefold, row))
        return next((sheet.cell(row, column) for row in rows), "")

    def feedback_name(self, origin: Origin, notebook: str, file: str) -> str:
        """Canvas returns feedback under the student's own file name, so that must be a notebook's.

        A notebook inside a student's zip may still bear the name under which Canvas gave out somebody else's.
        """
        name = file.rpartition("/")[2]
        stamp = self.read_name(name)
        is_own = stamp and stamp.origin.order and stamp.origin.ids == origin.ids
        return name if name.lower().endswith(".ipynb") and is_own else ""


def _joined_name(origin: Origin) -> str:
    return origin.student.rpartition("_")[0]


PLATFORM = Canvas()
