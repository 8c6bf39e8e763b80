"""Makes of a student's cells the notebook that nbgrader would run, and mends what nbgrader would give up on."""

from dataclasses import dataclass, replace

from autograder.notebooks.cells import Cell
from autograder.notebooks.pairing import Pairing, pair
from autograder.notebooks.regions import is_unchanged

MISSING = {
    "code": "# This cell was not in the submission.",
    "markdown": "*This cell was not in the submission. The answer may be in the student's own text above.*",
}


@dataclass
class Restored:
    """Each of the instructor's labelled cells stands once in `cells`, and a locked one has the instructor's text.

    `share_found` is how much of the instructor's notebook the file holds, from 0 to 1. `answered` counts the answer
    cells that were changed.
    """

    cells: list[Cell]
    repairs: list[str]
    share_found: float
    answered: int
    is_foreign: bool


def restore(document: list[Cell], originals: list[Cell]) -> Restored:
    pairing = pair(document, originals)
    found = {place: originals[index] for index, place in pairing.places.items()}
    missing = _places_for_missing(pairing, originals, len(document))
    cells = []
    for place, cell in enumerate(document):
        cells += missing.get(place, [])
        cells.append(_as_copy_of(found[place], cell) if place in found else replace(cell, label={}))
    cells += missing.get(len(document), [])

    changed = [original for place, original in found.items() if not is_unchanged(original, document[place].source)]
    labels, ours = [cell.grade_id for cell in document if cell.grade_id], {cell.grade_id for cell in originals}
    return Restored(
        cells,
        _repairs(pairing, document, originals),
        share_found=_share_found(pairing, document, originals),
        answered=sum(original.is_answer for original in changed),
        is_foreign=len(labels) > 1 and sum(label in ours for label in labels) < len(labels) / 2,
    )


def _as_copy_of(original: Cell, cell: Cell) -> Cell:
    if original.is_locked:
        return replace(original, outputs=[])
    kind = original.kind if original.grade_id else cell.kind
    return replace(cell, label=original.label, kind=kind, released=original.released)


def _places_for_missing(pairing: Pairing, originals: list[Cell], length: int) -> dict[int, list[Cell]]:
    """By the index of the student's cell that they go before. A test waits for all that may belong to its answer."""
    missing: dict[int, list[Cell]] = {}
    earliest = 0
    for index, original in enumerate(originals):
        if index in pairing.places:
            earliest = 0
        elif original.grade_id:
            gap = pairing.gap(index, length)
            earliest = max(earliest, gap.stop if original.is_test else gap.start)
            source = original.source if original.is_locked else MISSING.get(original.kind, "")
            missing.setdefault(earliest, []).append(replace(original, source=source, outputs=[]))
    return missing


def _share_found(pairing: Pairing, document: list[Cell], originals: list[Cell]) -> float:
    """Two notebooks may use the same labels, so a given cell counts in full only with its text."""
    total = 0.0
    for index, place in pairing.places.items():
        if index not in pairing.by_position:
            original = originals[index]
            total += 1 if original.is_answer or is_unchanged(original, document[place].source) else 0.5
    return total / len(originals) if originals else 0


def _repairs(pairing: Pairing, document: list[Cell], originals: list[Cell]) -> list[str]:
    labelled = {index: cell for index, cell in enumerate(originals) if cell.grade_id}
    copies = {index: document[pairing.places[index]] for index in labelled if index in pairing.places}
    absent = [index for index in labelled if index not in copies]
    repairs = {
        "These cells had lost their labels, and were found by their id, text or place": [
            index for index in copies if index not in pairing.by_label
        ],
        "These cells were copied or split. Every copy was run, and each counts once": sorted(pairing.doubled),
        "These cells had been changed to another type, and were changed back": [
            index for index, copy in copies.items() if (copy.kind == "code") != (labelled[index].kind == "code")
        ],
        "These read-only cells had been edited, and were restored": [
            index
            for index, copy in copies.items()
            if labelled[index].is_locked and not is_unchanged(labelled[index], copy.source)
        ],
        "These read-only cells had been deleted, and were restored": [
            index for index in absent if labelled[index].is_locked
        ],
        "These answer cells are missing, so only the other cells count": [
            index for index in absent if labelled[index].is_answer
        ],
    }
    return [f"{what}: {', '.join(labelled[i].grade_id for i in which)}." for what, which in repairs.items() if which]
