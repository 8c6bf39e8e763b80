"""Lines a student's cells up with the assignment's, however they were moved, copied, retyped or stripped."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.course.assignment import Assignment
from autograder.course.source import SourceCell
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.notebooks.documents import DocumentCell
from autograder.notebooks.generated import own_part

_ONLY_CHECKS = re.compile(r"""(\s*(check|hint)\((["']\w+["'])?\))*\s*""")


@dataclass
class Work:
    """A student's notebook in which each grade id stands at most once. `given` cells are not the student's own."""

    cells: list[DocumentCell]
    given: list[bool]
    notes: list[str]
    is_foreign: bool

    @staticmethod
    def is_code(cell: DocumentCell) -> bool:
        """Whether the cell is among those that are run."""
        return cell.kind == "code" and not _ONLY_CHECKS.fullmatch(cell.source)

    @cached_property
    def code(self) -> Code:
        cells = [cell for cell in self.cells if self.is_code(cell)]
        return Code([Cell(number, cell.source, cell.first_line) for number, cell in enumerate(cells, 1)])

    @property
    def own_cells(self) -> list[DocumentCell]:
        return [cell for cell, given in zip(self.cells, self.given, strict=True) if not given]


def align(document: list[DocumentCell], assignment: Assignment) -> Work:
    by_grade_id = {cell.grade_id: cell for cell in assignment.cells if cell.grade_id}
    by_id = {cell.id: cell for cell in assignment.cells}
    claimed = {cell.grade_id for cell in document}
    labelled = [cell.grade_id for cell in document if cell.grade_id]
    is_foreign = len(labelled) > 2 and sum(id in by_grade_id for id in labelled) < len(labelled) / 2
    work = Work([], [], [], is_foreign)
    seen: Counter[str] = Counter()
    for cell in document:
        original = by_grade_id.get(cell.grade_id) or by_id.get(cell.id) or _by_definition(cell, by_grade_id, claimed)
        if original:
            claimed.add(original.grade_id)
            seen[original.grade_id] += 1
        _add(work, cell, original, first=original is not None and seen[original.grade_id] == 1)
    answers = [cell.grade_id for cell in assignment.cells if cell.is_answer]
    if not labelled:
        work.notes.append("This file has none of the assignment's cell labels, so answers were found by their content.")
    elif not is_foreign:
        repairs = {
            "lost their labels and were found by their id or content": [
                i for i in answers if seen[i] and i not in labelled
            ],
            "were copied or split, and every copy was read": [id for id in answers if seen[id] > 1],
            "are missing, so the other cells were searched": [id for id in answers if not seen[id]],
        }
        work.notes += [f"These answer cells {what}: {', '.join(ids)}." for what, ids in repairs.items() if ids]
        if lost := [cell.grade_id for cell in assignment.cells if cell.is_test and not seen[cell.grade_id]]:
            work.notes.append(f"These test cells were deleted and have been restored: {', '.join(lost)}.")
    return work


def _by_definition(cell: DocumentCell, by_grade_id: dict[str, SourceCell], claimed: set[str]) -> SourceCell | None:
    names = re.findall(r"(?m)^def (\w+)\(", cell.source) if cell.kind == "code" else []
    return next(
        (by_grade_id[n] for n in names if n in by_grade_id and by_grade_id[n].is_answer and n not in claimed), None
    )


def _add(work: Work, cell: DocumentCell, original: SourceCell | None, first: bool) -> None:
    def keep(given: bool, **changes: str) -> None:
        work.cells.append(replace(cell, **{"grade_id": "", **changes}))  # type: ignore[arg-type]
        work.given.append(given)

    unchanged = original is not None and original.is_unchanged(cell.source)
    if original and original.is_answer and first:
        kind = original.kind if cell.kind == "markdown" or original.kind == "markdown" else "code"
        if kind != cell.kind:
            work.notes.append(
                f"The answer cell {original.grade_id} had been changed to {cell.kind}, and was read as {kind}."
            )
        keep(
            unchanged,
            grade_id=original.grade_id,
            kind=kind,
            source=own_part(cell.source) if kind == "code" else cell.source,
        )
        return
    if original and first and (original.is_test or original.is_manual):
        # The instructor's copy is restored at this place; whatever the student added follows it.
        keep(True, grade_id=original.grade_id, kind=original.kind, source="", output="")
    if original and unchanged and (original.is_test or original.is_manual):
        return
    if original and original.is_test:
        given_lines = set(original.source.splitlines())
        cell = replace(cell, source="\n".join(line for line in cell.source.split("\n") if line not in given_lines))
    source = own_part(cell.source) if cell.kind == "code" else cell.source
    if source.strip():
        keep(unchanged, source=source)
