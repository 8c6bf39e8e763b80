"""The people in a platform's gradebook export, or in a plain list."""

import re
from dataclasses import dataclass, field

from autograder.errors import UserError
from autograder.roster.sheets import Sheet
from autograder.roster.worksheet import HandIn, read_hand_in

_HEADINGS = {
    "name": "name fullname student studentname names students displayname",
    "first": "firstname first givenname forename",
    "last": "lastname last surname familyname",
    "email": "email emailaddress mail",
    "group": "group",
    "id": "id studentid userid sisuserid sisloginid integrationid orgdefinedid username user login identifier idnumber"
    " studentnumber studentno number githubusername github netid",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_PARTICIPANT = re.compile(r"([^\d,]+?) ?(\d+)")


@dataclass
class Person:
    """`platform_id` is the number that this platform also puts in its file names."""

    row: int
    name: str
    ids: list[str] = field(default_factory=list)
    platform_id: str = ""
    group: str = ""
    hand_in: HandIn | None = None

    @property
    def reference(self) -> str:
        """What a decision calls them."""
        return self.ids[0] if self.ids else self.name

    @property
    def label(self) -> str:
        return f"{self.name} ({self.ids[0]})" if self.name and self.ids else self.name or self.ids[0]


@dataclass
class Roster:
    """`header` is the row of headings, or -1 for a bare list."""

    platform: str
    header: int
    people: list[Person]


def read_roster(sheet: Sheet) -> Roster:
    header, columns = _find_columns(sheet)
    platform = _platform(sheet, header)
    if platform == "moodle":
        columns = {"id": [_participant_column(sheet, header)], "name": [1]} | {
            role: found for role, found in columns.items() if role != "id"
        }
    people = []
    for row in range(header + 1, len(sheet.rows)):
        cells = {role: [sheet.cell(row, column) for column in found] for role, found in columns.items()}
        ids = [_id(id) for id in cells.get("id", []) + cells.get("email", []) if _key(id)]
        ids += [cell for cell in sheet.rows[row] if re.fullmatch(r"\S+@\S+\.\w+", cell) and cell not in ids]
        name = " ".join(filter(None, cells.get("first", [])[:1] + cells.get("last", [])[:1]))
        name = name if {"first", "last"} <= cells.keys() else " ".join(filter(None, [*cells.get("name", [])[:1], name]))
        person = Person(row, name, ids, group="".join(cells.get("group", [])[:1]))
        if platform == "canvas":
            person.platform_id = _id(sheet.cell(row, list(map(_key, sheet.rows[header])).index("id")))
        elif platform == "moodle" and (match := _PARTICIPANT.fullmatch(cells["id"][0])):
            person.platform_id, person.name = match[2], name or match[1]
            person.hand_in = read_hand_in(sheet, header, row)
        is_student = person.platform_id if platform in ("canvas", "moodle") else _key(name) or ids
        is_heading = header >= 0 and sheet.rows[row] == sheet.rows[header]
        if is_student and not is_heading and name != "Student, Test":
            people.append(person)
    if not people:
        raise UserError(f"{sheet.name} lists no students.")
    return Roster(platform, header, people)


def _id(cell: str) -> str:
    """Without Brightspace's # or the decimals that a spreadsheet may add."""
    return re.sub(r"^#|(?<=\d)[.,]0+$", "", cell)


def _participant_column(sheet: Sheet, header: int) -> int:
    headings = list(map(_key, sheet.rows[header])) if header >= 0 else []
    return headings.index("identifier") if "identifier" in headings else 0


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _find_columns(sheet: Sheet) -> tuple[int, dict[str, list[int]]]:
    counts = [sum(_key(cell) in _ROLES for cell in row) for row in sheet.rows[:30]]
    filled = [number for number, row in enumerate(sheet.rows) if any(row)]
    if any(counts):
        header = counts.index(max(counts))
        columns: dict[str, list[int]] = {}
        for column, cell in enumerate(sheet.rows[header]):
            if role := _ROLES.get(_key(cell)):
                columns.setdefault(role, []).append(column)
        return header, columns
    # Moodle's headings follow the user's language.
    first = next((row for row in filled if _PARTICIPANT.fullmatch(sheet.cell(row, 0)) and len(sheet.rows[row]) > 4), 0)
    if first and _platform(sheet, first - 1) == "moodle":
        return first - 1, {}
    width = max((len(sheet.rows[row]) for row in filled), default=0)
    if width > 3:
        raise UserError(f"{sheet.name} has no heading that names the students, such as Name, ID, Username or Email.")
    # A bare list. "Okafor, Mira" was split at its comma, so its words are joined again.
    has_ids = [any(re.search(r"[\d@:]", sheet.cell(row, column)) for row in filled) for column in range(width)]
    words = [column for column in range(width) if not has_ids[column]]
    return -1, {"id": list(range(width)), "first": words[:1], "last": words[1:2]}


def _platform(sheet: Sheet, header: int) -> str:
    headings = list(map(_key, sheet.rows[header])) if header >= 0 else []
    if {"id", "section"} <= set(headings) and not {"student", "lastname"}.isdisjoint(headings):
        return "canvas"
    rows = [number for number in range(header + 1, len(sheet.rows)) if any(sheet.rows[number])]
    column = _participant_column(sheet, header)
    words = {match[1] if (match := _PARTICIPANT.fullmatch(sheet.cell(row, column))) else "" for row in rows}
    if len(words) == 1 and "" not in words and (len(min(words)) > 4 or not min(words).isascii()):
        return "moodle" if {"identifier", "grade"} <= set(headings) or maximum_column(sheet, rows) else ""
    return ""


def maximum_column(sheet: Sheet, rows: list[int]) -> int | None:
    """In a Moodle worksheet of any language, the maximum grade is the last column with one number for everybody."""
    for column in range(len(sheet.rows[rows[0]]) - 1, 2, -1):
        values = {sheet.cell(row, column) for row in rows}
        if len(values) == 1 and re.fullmatch(r"\d+([.,]\d+)?", min(values)):
            return column
    return None
