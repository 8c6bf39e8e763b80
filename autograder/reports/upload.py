"""Fills one column of the instructor's own gradebook export."""

import re
from dataclasses import dataclass

from autograder.errors import UserError
from autograder.gradebook.grades import Grade
from autograder.reports.pages import number
from autograder.roster.people import Roster, maximum_column
from autograder.roster.sheets import Sheet
from autograder.roster.words import tokens

_DECORATION = re.compile(r"(?i)\s*(\(\d+\)|Points Grade\b.*|\[Total Pts.*|\|\d+|\((?:Real|Réel|Punkte|Echt|Reale)\))$")
_MOODLE_ITEM = re.compile(r"[^:]+: ?.+ \([^\W\d]+\)")  # As in "Assignment: Lab 1 (Real)".
_NUMBERING = re.compile(
    r"( ((hw|homework|lab|assignment|week|project|ps|unit|a|aufgabe|devoir|tarea|opdracht)\d*|\d+))*"
)
_OUT_OF = re.compile(r"(?i)(?:Max ?Points:|Total Pts:(?: up to)?)\s*(\d+(?:[.,]\d+)?)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_EXCUSED = {"ex", "excused", "exempt", "n/a"}


@dataclass
class Upload:
    content: bytes
    heading: str
    filled: int
    notes: list[str]


@dataclass
class Target:
    """The column to fill, and what it is out of if that is known."""

    sheet: Sheet
    roster: Roster
    column: int
    out_of: float | None


def find_target(sheet: Sheet, roster: Roster, title: str, wanted: str | None, out_of: float | None) -> Target:
    column = _find_column(sheet, roster, title, wanted)
    heading, stated = sheet.cell(roster.header, column), _out_of(sheet, roster, column)
    if out_of and stated and out_of != stated:
        raise UserError(f"{sheet.name} says that '{heading}' is out of {number(stated)}. Leave --out-of off.")
    is_moodles = _MOODLE_ITEM.fullmatch(heading) or any("downloaded from" in each for each in sheet.rows[roster.header])
    if is_moodles and not (out_of or stated):
        raise UserError(
            f"{sheet.name} does not say what '{heading}' is out of. Add --out-of with the maximum grade that Moodle "
            "has for it, which is 100 unless you changed it."
        )
    return Target(sheet, roster, column, out_of or stated)


def _find_column(sheet: Sheet, roster: Roster, title: str, wanted: str | None) -> int:
    if not sheet.encoding:
        raise UserError(
            f"{sheet.name} is an Excel workbook. Export the gradebook as CSV, which the platforms take back."
        )
    headings = sheet.rows[roster.header] if roster.header >= 0 else []
    if roster.platform == "moodle" and wanted is None:
        return _moodle_grade_column(sheet, roster)
    names = [_words(_DECORATION.sub("", heading)) for heading in headings]
    target = _words(wanted or title)
    found = [n for n, heading in enumerate(headings) if heading == wanted]
    found = found or [n for n, name in enumerate(names) if name == target]
    # "HW 2: Bulls and Cows" will do. "Bulls and Cows quiz" is something else.
    found = found or [
        n for n, name in enumerate(names) if name.endswith(target) and _NUMBERING.fullmatch(name.removesuffix(target))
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


def fill_column(target: Target, grades: dict[int, Grade], excused_rows: list[int]) -> Upload:
    """`grades` are by row. Every other cell, the encoding and the delimiter stay as they are."""
    sheet, roster, column, out_of = target.sheet, target.roster, target.column, target.out_of
    notes = [
        f"The column is out of {number(out_of)} and the assignment out of {number(most)}, so the scores were scaled."
        for most in {grade.max_score for grade in grades.values()}
        if out_of and most and out_of != most
    ]
    decimals = [cell for row in sheet.rows for cell in row if _NUMBER.fullmatch(cell) and not cell.isdigit()]
    has_comma = "," in decimals[0] if decimals else sheet.delimiter == ";"
    values = {}
    for person in roster.people:
        grade, cell = grades.get(person.row), sheet.cell(person.row, column)
        is_excused = person.row in excused_rows or (grade and grade.excused)
        if is_excused and roster.platform == "canvas":
            values[person.row] = "EX"
        elif is_excused:
            notes.append(f"{person.label} is excused, so their cell is as it was. Excuse them on the platform too.")
        elif grade and cell.casefold() in _EXCUSED:
            notes.append(f"{person.label} keeps '{cell}'.")
        elif grade and grade.status != "unreadable":
            score = grade.score * (out_of / grade.max_score if out_of and grade.max_score else 1)
            if roster.platform == "moodle" and out_of and score > out_of:
                score = out_of
                notes.append(
                    f"{person.label} is capped at {number(out_of)}, since Moodle skips a grade above the maximum."
                )
            values[person.row] = number(score).replace(".", "," if has_comma else ".")
    return Upload(sheet.with_column(column, values), sheet.cell(roster.header, column), len(values), notes)
