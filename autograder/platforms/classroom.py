"""Google Classroom. Its downloads are plain files, so only its grade export needs reading:

Last Name,First Name,Email Address,Lab 1
Date,,,"Sep 14, 2026"
Points,,,100
Okafor,Mira,mira@example.org,
"""

from autograder.platforms.base import Platform
from autograder.platforms.people import NUMBER, Roster, RosterTable
from autograder.sheets import Sheet

_COLUMNS = {"last": [0], "first": [1], "email": [2]}
_DATE_ROW, _POINTS_ROW = 1, 2


class Classroom(Platform):
    name, title = "classroom", "Google Classroom"

    def read_roster(self, table: RosterTable) -> Roster | None:
        if not _is_export(table.sheet):
            return None
        people = RosterTable(table.sheet, 0, _COLUMNS).people()
        return Roster(self.name, 0, [person for person in people if person.row > _POINTS_ROW])

    def maximum(self, sheet: Sheet, roster: Roster, column: int) -> str:
        return sheet.cell(_POINTS_ROW, column) if roster.platform == self.name else ""


def _is_export(sheet: Sheet) -> bool:
    """Whether two rows have a label but no first name or address. Their words follow the user's language."""
    rows = sheet.rows[_DATE_ROW : _POINTS_ROW + 1]
    if len(rows) < 2 or not all(len(row) > 3 and row[0] and not any(row[1:3]) for row in rows):
        return False
    dates, points = ([cell for cell in row[3:] if cell] for row in rows)
    has_addresses = any("@" in sheet.cell(row, 2) for row in range(len(sheet.rows)))
    # Two students with one name each and no address would have the same kind of thing in both rows.
    has_maxima = any(map(NUMBER.fullmatch, points)) and not any(map(NUMBER.fullmatch, dates))
    return [row[0] for row in rows] == ["Date", "Points"] or (has_addresses and has_maxima)


PLATFORM = Classroom()
