"""Fills one column of the instructor's own gradebook export."""

import re
from dataclasses import dataclass

from autograder.errors import UserError
from autograder.reports.pages import number
from autograder.roster.matching import tokens
from autograder.roster.people import Roster, maximum_column
from autograder.roster.sheets import Sheet

_DECORATION = re.compile(r"(?i)\s*(\(\d+\)|Points Grade\b.*|\[Total Pts.*|\|\d+)$")
_OUT_OF = re.compile(r"(?i)(?:Max ?Points:|Total Pts:(?: up to)?)\s*(\d+(?:[.,]\d+)?)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_EXCUSED = {"ex", "excused", "exempt", "n/a"}


@dataclass
class Upload:
    content: bytes
    heading: str
    filled: int
    notes: list[str]


def find_column(sheet: Sheet, roster: Roster, title: str, other_titles: list[str], wanted: str | None) -> int:
    if not sheet.encoding:
        raise UserError(
            f"{sheet.name} is an Excel workbook. Export the gradebook as CSV, which the platforms take back."
        )
    headings = sheet.rows[roster.header] if roster.header >= 0 else []
    if roster.platform == "moodle" and wanted is None:
        return _moodle_grade_column(sheet, roster)
    names = [_words(_DECORATION.sub("", heading)) for heading in headings]
    target = _words(wanted or title)
    found = [n for n, heading in enumerate(headings) if heading == wanted] or [
        n for n, name in enumerate(names) if name == target
    ]
    if not found and wanted is None:
        # "HW 2: Bulls and Cows" will do, but not another assignment whose title holds this one's.
        longer = [_words(other) for other in other_titles if target in _words(other)]
        found = [n for n, name in enumerate(names) if target in name and not any(other in name for other in longer)]
        found = [
            n
            for n in found
            if not re.search(r"(?i)(current|final|unposted) (score|points|grade)|scheme symbol", headings[n])
        ]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(f"'{headings[n]}'" for n in found or range(len(headings)))
    problem = "several columns for" if found else "no column for"
    raise UserError(
        f"{sheet.name} has {problem} '{wanted or title}'. Name one with --column: {listed or 'it has no headings'}."
    )


def _words(text: str) -> str:
    return f" {' '.join(tokens(text.replace('&', ' and ')))} "


def _moodle_grade_column(sheet: Sheet, roster: Roster) -> int:
    headings = [heading.casefold() for heading in sheet.rows[roster.header]]
    if "grade" in headings:
        return headings.index("grade")
    if maximum := maximum_column(sheet, [person.row for person in roster.people]):
        return maximum - 1
    raise UserError(f"{sheet.name} has no column that is clearly the grade. Name it with --column.")


def _out_of(sheet: Sheet, roster: Roster, column: int) -> float | None:
    texts = _OUT_OF.findall(sheet.cell(roster.header, column))
    texts += [
        sheet.cell(n, column) for n, row in enumerate(sheet.rows[:12]) if "points possible" in map(str.casefold, row)
    ]
    if roster.platform == "moodle":
        maxima = [n for n, heading in enumerate(sheet.rows[roster.header]) if heading.casefold() == "maximum grade"]
        texts.append(sheet.cell(roster.people[0].row, maxima[0] if maxima else column + 1))
    return next((float(text.replace(",", ".")) for text in texts if _NUMBER.fullmatch(text)), None)


def fill_column(sheet: Sheet, roster: Roster, column: int, scores: dict[int, float], max_score: float) -> Upload:
    """`scores` is by row. Every other cell, the encoding and the delimiter stay as they are."""
    notes, scale = [], 1.0
    out_of = _out_of(sheet, roster, column)
    if out_of and max_score and out_of != max_score:
        scale = out_of / max_score
        notes.append(
            f"The column is out of {number(out_of)} and the assignment "
            f"out of {number(max_score)}, so the scores were scaled."
        )
    decimals = [cell for row in sheet.rows for cell in row if _NUMBER.fullmatch(cell) and not cell.isdigit()]
    has_comma = "," in decimals[0] if decimals else sheet.delimiter == ";"
    values = {}
    for person in roster.people:
        if person.row in scores and sheet.cell(person.row, column).casefold() in _EXCUSED:
            notes.append(f"{person.label} keeps '{sheet.cell(person.row, column)}'.")
        elif person.row in scores:
            score = scores[person.row] * scale
            if roster.platform == "moodle" and out_of and score > out_of:
                score = out_of
                notes.append(
                    f"{person.label} is capped at {number(out_of)}, since Moodle skips a grade above the maximum."
                )
            values[person.row] = number(score).replace(".", "," if has_comma else ".")
    return Upload(sheet.with_column(column, values), sheet.cell(roster.header, column), len(values), notes)
