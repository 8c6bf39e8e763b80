"""The two views of a student's cells: `align` makes the one for checks, and `restore` the one for plain tests."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from autograder.notebooks.cell_matches import CellMatches, defined_names, similarity
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.notebooks.generated import ADDED_TEXT, own_part
from autograder.notebooks.given_code import lost_given_code, outdated_data, without_statements
from autograder.notebooks.regions import is_unchanged

# Stored notebooks hold these placeholders and are compared with them, so new wording would reopen marks.
MISSING = {
    "code": "# This cell was not in the submission.",
    "markdown": "*This cell was not in the submission. The answer may be in the student's own text above.*",
}
_LIKE_AN_EXAMPLE = 0.7
_ONLY_CHECKS = re.compile(r"""(\s*(check|hint)\((["']\w+["'])?\)(  # Stuck\?.*)?)*\s*""")


@dataclass
class StudentNotebook:
    """A student's cells without the course's code, each grade id at most once. `given` cells are as released.

    `lost` has the instructor's given code that is changed or missing here, by the place in `cells` that it goes before.
    """

    is_foreign: bool
    cells: list[Cell] = field(default_factory=list)
    given: list[bool] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lost: dict[int, list[Cell]] = field(default_factory=dict)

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
    def restored_code(self) -> Code:
        """`code` with the `lost` cells put back. They are numbered last, so that the student's keep their numbers."""
        own, numbers, cells = iter(self.code.cells), count(len(self.code.cells) + 1), list[Cell]()
        outdated = outdated_data(self.code, self.lost_cells)
        for place, (cell, is_given) in enumerate(zip(self.cells, self.given, strict=True)):
            cells += self.lost.get(place, [])
            if self.is_code(cell):
                cells.append(next(own) if is_given else without_statements(next(own), outdated))
        cells += self.lost.get(len(self.cells), [])
        return Code([replace(cell, number=next(numbers)) if cell.is_restored else cell for cell in cells])

    @property
    def lost_cells(self) -> list[Cell]:
        return [cell for cells in self.lost.values() for cell in cells]

    def add_lost(self, cells: list[Cell]) -> None:
        if cells:
            self.lost.setdefault(len(self.cells), []).extend(cells)

    @property
    def own_cells(self) -> list[Cell]:
        return [cell for cell, given in zip(self.cells, self.given, strict=True) if not given]


def align(document: list[Cell], originals: list[Cell]) -> StudentNotebook:
    """Separates the student's work in `document` from what the source notebook's `originals` gave them."""
    matches = CellMatches(document, originals)
    matches.search_by_content()
    notebook, copies = StudentNotebook(matches.is_foreign), Counter[str]()
    lessons_code = {cell.released.strip() for cell in originals if cell.kind == "code" and cell.is_locked}
    lost = lost_given_code(matches)
    for place, cell in enumerate(document):
        notebook.add_lost(lost.get(place, []))
        if match := matches.found.get(place):
            original = originals[match.original]
            copies[original.grade_id] += 1
            copy = replace(cell, id=original.id) if match.by == "text" else cell
            _add_copy(notebook, original, copy, is_first=copies[original.grade_id] == 1)
        else:
            is_given = cell.source.strip() in lessons_code or bool(ADDED_TEXT.fullmatch(cell.source))
            _add_unlabelled(notebook, cell, given=is_given or _is_edited_example(cell, originals))
    notebook.add_lost(lost.get(len(document), []))
    if not matches.labels:
        notebook.notes.append(
            "This file has none of the assignment's cell labels, so answers were found by their content."
        )
    elif not matches.is_foreign:
        notebook.notes += _alignment_notes(matches, copies)
    return notebook


def _is_edited_example(cell: Cell, originals: list[Cell]) -> bool:
    """Whether a cell without an id is one of the lesson's examples. Students head their own cells `# Example` too."""
    heading, _, code = cell.source.partition("\n")
    for example in (each for each in originals if cell.is_example and each.is_example):
        given_heading, _, given = example.released.partition("\n")
        is_telling = len(heading.split()) > 3 or bool(defined_names(code) & defined_names(given))
        if (heading == given_heading and is_telling) or similarity(given, code) >= _LIKE_AN_EXAMPLE:
            return True
    return False


def _add_copy(notebook: StudentNotebook, original: Cell, cell: Cell, is_first: bool) -> None:
    unchanged = is_unchanged(original, cell.source) or (original.is_example and cell.is_example)
    if original.is_answer and is_first:
        notebook.add(_as_answer(notebook, original, cell), given=unchanged)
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
    elif cell.kind == "markdown" and not unchanged:
        cell = replace(cell, released=original.released)
    _add_unlabelled(notebook, cell, given=unchanged)


def _as_answer(notebook: StudentNotebook, original: Cell, cell: Cell) -> Cell:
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


def _alignment_notes(matches: CellMatches, copies: Counter[str]) -> list[str]:
    answers = [cell.grade_id for cell in matches.originals if cell.is_answer]
    unlabelled = [id for id in answers if copies[id] and id not in matches.labels]
    deleted_tests = [cell.grade_id for cell in matches.originals if cell.is_test and not copies[cell.grade_id]]
    return _notes(
        ("These answer cells lost their labels and were found by their id or content", unlabelled),
        ("These answer cells were copied or split, and every copy was read", [id for id in answers if copies[id] > 1]),
        ("These answer cells are missing, so the other cells were searched", [id for id in answers if not copies[id]]),
        ("These test cells were deleted and have been restored", deleted_tests),
    )


@dataclass
class RestoredNotebook:
    """The notebook that nbgrader would run: each labelled cell once, and locked cells with the instructor's text."""

    is_foreign: bool
    cells: list[Cell]
    notes: list[str]
    share_found: float  # How much of the instructor's notebook the file holds, from 0 to 1.
    answered: int  # The number of answer cells that the student changed.


def restore(document: list[Cell], originals: list[Cell]) -> RestoredNotebook:
    """Puts the instructor's cells back into a student's `document`, also where nbgrader would give up."""
    matches = CellMatches(document, originals)
    matches.search_by_order()
    missing, cells = _missing_cells(matches), list[Cell]()
    found, answered = 0.0, 0
    for place, cell in enumerate(document):
        cells += missing.get(place, [])
        if match := matches.found.get(place):
            original = originals[match.original]
            cells.append(_restored_copy(original, cell))
            unchanged = is_unchanged(original, cell.source)
            answered += original.is_answer and not unchanged
            if match.by != "position":
                # Two notebooks may use the same labels, so a given cell counts in full only with its text.
                found += 1 if original.is_answer or unchanged else 0.5
        else:
            cells.append(replace(cell, label={}))
    cells += missing.get(len(document), [])
    share = found / len(originals) if originals else 0
    return RestoredNotebook(matches.is_foreign, cells, _restoration_notes(matches), share, answered)


def _restored_copy(original: Cell, cell: Cell) -> Cell:
    if original.is_locked:
        return replace(original, outputs=[] if original.is_test else cell.outputs)
    kind = original.kind if original.grade_id else cell.kind
    return replace(cell, label=original.label, kind=kind, released=original.released)


def _missing_cells(matches: CellMatches) -> dict[int, list[Cell]]:
    """The labelled cells to insert, by the place that they go before. A test goes after all that may be its answer."""
    missing: dict[int, list[Cell]] = {}
    earliest, places = 0, matches.places
    for index, original in enumerate(matches.originals):
        if index in places:
            earliest = 0
        elif original.grade_id:
            gap = matches.gap(index)
            earliest = max(earliest, gap.stop if original.is_test else gap.start)
            source = original.source if original.is_locked else MISSING.get(original.kind, "")
            missing.setdefault(earliest, []).append(replace(original, source=source, outputs=[]))
    return missing


def _restoration_notes(matches: CellMatches) -> list[str]:
    places = matches.places
    labelled = {index: cell for index, cell in enumerate(matches.originals) if cell.grade_id}
    pairs = [(cell, matches.document[places[index]]) for index, cell in labelled.items() if index in places]
    absent = [cell for index, cell in labelled.items() if index not in places]
    unlabelled = [cell.grade_id for cell, copy in pairs if cell.grade_id != copy.grade_id]
    doubled = [cell.grade_id for cell, _ in pairs if matches.labels.count(cell.grade_id) > 1]
    retyped = [cell.grade_id for cell, copy in pairs if (copy.kind == "code") != (cell.kind == "code")]
    edited = [cell.grade_id for cell, copy in pairs if cell.is_locked and not is_unchanged(cell, copy.source)]
    deleted = [cell.grade_id for cell in absent if cell.is_locked]
    unanswered = [cell.grade_id for cell in absent if cell.is_answer]
    return _notes(
        ("These cells had lost their labels, and were found by their id, text or place", unlabelled),
        ("These cells were copied or split. Every copy was run, and each counts once", doubled),
        ("These cells had been changed to another type, and were changed back", retyped),
        ("These read-only cells had been edited, and were restored", edited),
        ("These read-only cells had been deleted, and were restored", deleted),
        ("These answer cells are missing, so only the other cells count", unanswered),
    )


def _notes(*repairs: tuple[str, list[str]]) -> list[str]:
    return [f"{what}: {', '.join(grade_ids)}." for what, grade_ids in repairs if grade_ids]
