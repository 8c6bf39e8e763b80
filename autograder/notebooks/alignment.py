"""Lines a student's cells up with the assignment's, however they were moved, copied, retyped or stripped."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.notebooks.generated import own_part
from autograder.notebooks.regions import is_unchanged, text_digest

_ONLY_CHECKS = re.compile(r"""(\s*(check|hint)\((["']\w+["'])?\)(  # Stuck\?.*)?)*\s*""")


@dataclass
class StudentNotebook:
    """A student's cells, among which each grade id stands at most once. `given` cells are not the student's own.

    `is_foreign` says that most of its labels are those of some other assignment.
    """

    is_foreign: bool
    cells: list[Cell] = field(default_factory=list)
    given: list[bool] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, cell: Cell, given: bool) -> None:
        self.cells.append(cell)
        self.given.append(given)

    @staticmethod
    def is_code(cell: Cell) -> bool:
        """Whether the cell is among those that are run."""
        return cell.kind == "code" and not _ONLY_CHECKS.fullmatch(cell.source)

    @cached_property
    def code(self) -> Code:
        cells = [cell for cell in self.cells if self.is_code(cell)]
        return Code([replace(cell, number=number) for number, cell in enumerate(cells, 1)])

    @property
    def own_cells(self) -> list[Cell]:
        return [cell for cell, given in zip(self.cells, self.given, strict=True) if not given]


def align(document: list[Cell], originals: list[Cell]) -> StudentNotebook:
    """`document` is what the student handed in, and `originals` are the cells of the source notebook."""
    by_grade_id = {cell.grade_id: cell for cell in originals if cell.grade_id}
    by_id = {cell.id: cell for cell in originals}
    claimed = {cell.grade_id for cell in document}
    labelled = [cell.grade_id for cell in document if cell.grade_id]
    is_foreign = len(labelled) > 2 and sum(id in by_grade_id for id in labelled) < len(labelled) / 2
    notebook = StudentNotebook(is_foreign)
    seen: Counter[str] = Counter()
    lessons_code = {cell.released.strip() for cell in originals if cell.kind == "code" and cell.is_locked}
    for cell in _with_ids_for_text(document, originals):
        original = by_grade_id.get(cell.grade_id) or by_id.get(cell.id) or _by_definition(cell, by_grade_id, claimed)
        if original is None:
            _add_unlabelled(notebook, cell, given=cell.is_example or cell.source.strip() in lessons_code)
            continue
        claimed.add(original.grade_id)
        seen[original.grade_id] += 1
        _add_copy_of(original, notebook, cell, is_first=seen[original.grade_id] == 1)
    if not labelled:
        notebook.notes.append(
            "This file has none of the assignment's cell labels, so answers were found by their content."
        )
    elif not is_foreign:
        notebook.notes += _repairs(originals, labelled, seen)
    return notebook


def _with_ids_for_text(document: list[Cell], originals: list[Cell]) -> list[Cell]:
    """Where ids are lost, the lesson's text is known by its words, and a written answer by the question above it."""
    known = {mark for cell in originals for mark in (cell.id, cell.grade_id) if mark}
    present = {mark for cell in document for mark in (cell.id, cell.grade_id)}
    lost = [cell for cell in originals if cell.kind == "markdown" and not {cell.id, cell.grade_id} & present - {""}]
    if not lost:
        return document
    by_text = {"".join(cell.released.split()): cell for cell in lost if not cell.is_answer}
    by_digest = {digest: cell for cell in lost if not cell.is_answer for digest in cell.earlier}
    answers = {above.id: cell for above, cell in pairwise(originals) if cell.is_answer and cell in lost}
    cells: list[Cell] = []
    for cell in document:
        if cell.kind == "markdown" and not {cell.id, cell.grade_id} & known:
            below_question = answers.pop(cells[-1].id, None) if cells else None
            original = by_text.pop("".join(cell.source.split()), None) or by_digest.pop(text_digest(cell.source), None)
            original = original or below_question
            cell = replace(cell, id=original.id) if original else cell
        cells.append(cell)
    return cells


def _by_definition(cell: Cell, by_grade_id: dict[str, Cell], claimed: set[str]) -> Cell | None:
    names = re.findall(r"(?m)^def (\w+)\(", cell.source) if cell.kind == "code" else []
    for name in names:
        if name in by_grade_id and by_grade_id[name].is_answer and name not in claimed:
            return by_grade_id[name]
    return None


def _add_copy_of(original: Cell, notebook: StudentNotebook, cell: Cell, is_first: bool) -> None:
    unchanged = is_unchanged(original, cell.source) or (original.is_example and cell.is_example)
    if original.is_answer and is_first:
        notebook.add(_as_answer(original, notebook, cell), given=unchanged)
        return
    if original.is_test or original.is_manual:
        if is_first:
            # The instructor's copy is restored at this place; whatever the student added follows it.
            notebook.add(replace(cell, label=original.label, kind=original.kind, source="", outputs=[]), given=True)
        if unchanged:
            return
    if original.is_test:
        given_lines = set(original.source.splitlines())
        cell = replace(cell, source="\n".join(line for line in cell.source.split("\n") if line not in given_lines))
    _add_unlabelled(notebook, cell, given=unchanged)


def _as_answer(original: Cell, notebook: StudentNotebook, cell: Cell) -> Cell:
    kind = original.kind if "markdown" in (cell.kind, original.kind) else "code"
    if kind != cell.kind:
        notebook.notes.append(
            f"The answer cell {original.grade_id} had been changed to {cell.kind}, and was read as {kind}."
        )
    source = own_part(cell.source) if kind == "code" else cell.source
    return replace(cell, label=original.label, kind=kind, source=source)


def _add_unlabelled(notebook: StudentNotebook, cell: Cell, given: bool) -> None:
    source = own_part(cell.source) if cell.kind == "code" else cell.source
    if source.strip():
        is_as_wanted = not cell.label and source == cell.source
        notebook.add(cell if is_as_wanted else replace(cell, label={}, source=source), given)


def _repairs(originals: list[Cell], labelled: list[str], seen: Counter[str]) -> list[str]:
    answers = [cell.grade_id for cell in originals if cell.is_answer]
    unlabelled = [id for id in answers if seen[id] and id not in labelled]
    copied = [id for id in answers if seen[id] > 1]
    missing = [id for id in answers if not seen[id]]
    deleted_tests = [cell.grade_id for cell in originals if cell.is_test and not seen[cell.grade_id]]
    repairs = {
        "These answer cells lost their labels and were found by their id or content": unlabelled,
        "These answer cells were copied or split, and every copy was read": copied,
        "These answer cells are missing, so the other cells were searched": missing,
        "These test cells were deleted and have been restored": deleted_tests,
    }
    return [f"{what}: {', '.join(ids)}." for what, ids in repairs.items() if ids]
