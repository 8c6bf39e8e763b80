"""Finds the instructor's read-only code that a student's notebook has changed or lost."""

import ast
from dataclasses import replace

from autograder.notebooks.cell_matches import CellMatches
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Statement
from autograder.notebooks.generated import own_part
from autograder.notebooks.regions import is_unchanged
from autograder.notebooks.syntax import names_in


def lost_given_code(matches: CellMatches) -> dict[int, list[Cell]]:
    """Returns those cells as released, by the place in the student's document that they go before.

    Each goes after the student's version of it, so that whatever they added to that still runs.
    """
    lost: dict[int, list[Cell]] = {}
    for index, original in enumerate([] if matches.is_foreign else matches.originals):
        if original.kind == "code" and original.is_locked and not original.is_test:
            given = Cell(own_part(original.released), is_restored=True)
            if (place := _place_for(given, index, matches)) is not None:
                lost.setdefault(place, []).append(given)
    return lost


def outdated_data(code: Code, lost: list[Cell]) -> set[str]:
    """Returns the student's version of the given data: their first value for each name, if it is another."""
    names = {name for cell in lost for name in names_set_by(cell)}
    firsts = {name: each for each in reversed(code.statements) for name in each.binds & names}
    given = {ast.dump(statement) for cell in lost for statement in cell.statements}
    values = (each.node for each in firsts.values() if isinstance(each.node, ast.Assign))
    return {ast.dump(node) for node in values if names.isdisjoint(names_in(node.value))} - given


def without_statements(cell: Cell, dumps: set[str]) -> Cell:
    """Returns a cell with blank lines for the statements that have these `ast.dump`s, unless one shares its line."""
    lines = cell.python.split("\n")
    for statement in (each for each in cell.statements if isinstance(each, ast.Assign) and ast.dump(each) in dumps):
        span = range(statement.lineno - 1, statement.end_lineno or 0)
        if statement.col_offset == 0 and sum(other.lineno - 1 in span for other in cell.statements) == 1:
            lines[span.start : span.stop] = [""] * len(span)
    source = "\n".join(lines)
    return cell if source == cell.python else replace(cell, source=source)


def names_set_by(cell: Cell) -> set[str]:
    return {name for statement in _statements(cell) for name in statement.binds}


def _place_for(given: Cell, index: int, matches: CellMatches) -> int | None:
    if not (names := names_set_by(given)):
        return None
    if (copy := matches.places.get(index)) is not None:
        return None if is_unchanged(matches.originals[index], matches.document[copy].source) else copy + 1
    if not matches.labels and all(statement.is_import for statement in _statements(given)):
        return None  # A file that was written from nothing has to import for itself.
    gap = matches.gap(index)
    setting = [place for place in gap if not names.isdisjoint(names_set_by(matches.document[place]))]
    if any(is_unchanged(matches.originals[index], matches.document[place].source) for place in setting):
        return None
    return setting[0] + 1 if setting else gap.start


def _statements(cell: Cell) -> list[Statement]:
    return Code([Cell(own_part(cell.source))]).statements if cell.kind == "code" else []
