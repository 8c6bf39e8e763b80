"""Finds answers that a student wrote somewhere other than in place of the stub, in a restored notebook."""

import ast
import re
from dataclasses import replace
from itertools import takewhile

from autograder.notebooks.alignment import StudentNotebook
from autograder.notebooks.cell_matches import defined_names
from autograder.notebooks.cells import Cell
from autograder.notebooks.regions import is_unchanged


def is_untouched(cell: Cell) -> bool:
    """Whether a restored cell says no more than it did when it was released."""
    return is_unchanged(replace(cell, source=cell.released), cell.source)


def unanswered(notebook: list[Cell]) -> list[Cell]:
    """Returns the answer cells that are as released, and for which no cell of the student's own may be the answer."""
    cells = [cell for cell in notebook if cell.grade_id or not _is_idle(cell)]
    beside = {place: _own_around(cells, place) for place, cell in enumerate(cells) if cell.is_answer}
    claimed = {place for places in beside.values() for place in places}
    strays = [place for place, cell in enumerate(cells) if _is_own(cell) and not cell.released and place not in claimed]

    def may_answer(stray: int, place: int) -> bool:
        between = cells[min(stray, place) + 1 : max(stray, place)]
        is_text = cells[stray].kind == cells[place].kind == "markdown"
        return cells[place].is_manual and (is_text or not any(cell.grade_id for cell in between))

    return [
        cells[place]
        for place, own in beside.items()
        if cells[place].source == cells[place].released and not own and not any(may_answer(s, place) for s in strays)
    ]


def why_answer_was_not_run(cells: list[Cell], section: list[int], test: int, error: str) -> str:
    """Returns why the failed test at index `test` may have missed an answer that was written, or else nothing."""
    for place in (place for place in section if cells[place].is_answer):
        cell = cells[place]
        if not is_untouched(cell):
            if _goes_on_after_stub(cell):
                return f"Cell {cell.number} still has `raise NotImplementedError()`, so the lines below it never ran."
            continue
        wanted = defined_names(cell.released) | set(re.findall(r"^NameError: name '(\w+)'", error))
        defining = [n for n, other in enumerate(cells) if _is_own(other) and wanted & defined_names(other.source)]
        if defining and not any(place < n < test for n in defining):
            return "Your answer seems to be in another cell, above the answer cell or below the test, which missed it."
    return ""


def _goes_on_after_stub(cell: Cell) -> bool:
    bodies = [cell.statements, *(getattr(node, "body", None) for each in cell.statements for node in ast.walk(each))]
    return any(
        isinstance(statement, ast.Raise)
        and "NotImplementedError" in cell.text_at(statement.lineno)
        and any(cell.text_at(later.lineno) not in cell.released for later in body[place + 1 :])
        for body in bodies
        if isinstance(body, list)
        for place, statement in enumerate(body)
    )


def _is_idle(cell: Cell) -> bool:
    is_empty = not cell.source.strip() or (cell.kind == "code" and not StudentNotebook.is_code(cell))
    return is_empty or cell.is_saved_pictures


def _is_own(cell: Cell) -> bool:
    return not (cell.grade_id or is_untouched(cell))


def _own_around(cells: list[Cell], place: int) -> list[int]:
    """Returns the places of the student's own cells that directly precede or follow this one."""
    sides = range(place - 1, -1, -1), range(place + 1, len(cells))
    return [other for side in sides for other in takewhile(lambda other: _is_own(cells[other]), side)]
