"""Finds which of a student's cells is which of the instructor's: by label, by id, by text, and last by position."""

import difflib
import re
from dataclasses import dataclass, field

from autograder.notebooks.cells import Cell
from autograder.notebooks.regions import is_unchanged

_ALIKE = 0.6
_LONGEST_COMPARED = 2_000
_DEFINED = re.compile(r"(?m)^(?:def|class) (\w+)|^(\w+) *(?:=[^=]|<-)")


@dataclass
class Pairing:
    """`places` gives, for each of the instructor's cells that was found, its index among the student's."""

    places: dict[int, int] = field(default_factory=dict)
    by_label: set[int] = field(default_factory=set)
    doubled: set[int] = field(default_factory=set)
    by_position: set[int] = field(default_factory=set)

    def gap(self, original: int, length: int) -> range:
        """The student's cells between the found neighbours of one of the instructor's. `length` counts them all."""
        before = [self.places[index] for index in sorted(self.places) if index < original]
        start = before[-1] + 1 if before else 0
        return range(start, min((place for place in self.places.values() if place >= start), default=length))


def pair(document: list[Cell], originals: list[Cell]) -> Pairing:
    pairing = Pairing()
    _by_label(pairing, document, originals)
    _by_id(pairing, document, originals)
    _by_text(pairing, document, originals)
    # Tests first: they differ least from the released text, and they bound the answers.
    for index in sorted(range(len(originals)), key=lambda index: originals[index].is_answer):
        if originals[index].grade_id and index not in pairing.places:
            _by_position(pairing, document, originals, index)
    return pairing


def _by_label(pairing: Pairing, document: list[Cell], originals: list[Cell]) -> None:
    labels = [(place, cell.grade_id) for place, cell in enumerate(document) if cell.grade_id]
    for index, original in enumerate(originals):
        wanted = original.grade_id
        copies = [place for place, label in labels if label == wanted]
        if len(copies) > 1:
            pairing.doubled.add(index)
            # nbgrader takes the last copy. An empty one must not hide an answer, though.
            changed = [place for place in copies if not is_unchanged(original, document[place].source)]
            copies = changed if changed and original.is_answer else copies
        if copies:
            pairing.places[index] = copies[-1]
            pairing.by_label.add(index)


def _by_id(pairing: Pairing, document: list[Cell], originals: list[Cell]) -> None:
    taken = set(pairing.places.values())
    by_id = {cell.id: place for place, cell in enumerate(document) if cell.id and place not in taken}
    for index, original in enumerate(originals):
        # An id that only counts the cells says where a cell was, and not which it is.
        if index not in pairing.places and original.id in by_id and not re.fullmatch(r"(cell-)?\d{1,3}", original.id):
            pairing.places[index] = by_id.pop(original.id)


def _by_text(pairing: Pairing, document: list[Cell], originals: list[Cell]) -> None:
    found = {place: index for index, place in pairing.places.items()}
    # Untouched answers all read alike, so they would pull the others out of step.
    ours = [
        index if index in pairing.places or cell.is_answer else _squeezed(cell.released) or index
        for index, cell in enumerate(originals)
    ]
    theirs = [found.get(place, _squeezed(cell.source)) for place, cell in enumerate(document)]
    for index, place, size in difflib.SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
        pairing.places.update({index + step: place + step for step in range(size)})


def _by_position(pairing: Pairing, document: list[Cell], originals: list[Cell], index: int) -> None:
    original = originals[index]
    labels = {cell.grade_id for cell in originals if cell.grade_id}
    free = [place for place in pairing.gap(index, len(document)) if document[place].grade_id not in labels]
    if original.is_answer:
        place = _likeliest_answer(
            original, document, [place for place in free if document[place].kind == original.kind]
        )
    else:
        place = _edited_copy(original, document, free)
    if place is not None:
        pairing.places[index] = place
        pairing.by_position.add(index)


def _likeliest_answer(original: Cell, document: list[Cell], places: list[int]) -> int | None:
    """The last cell that defines what the solution does, or else the first that says anything."""
    wanted = _defined(original.source) if original.kind == "code" else set()
    written = [place for place in places if document[place].source.strip()]
    if defining := [place for place in written if wanted & _defined(document[place].source)]:
        return defining[-1]
    return next(iter(written), None)


def _edited_copy(original: Cell, document: list[Cell], places: list[int]) -> int | None:
    def likeness(place: int) -> float:
        given, theirs = (_squeezed(text)[:_LONGEST_COMPARED] for text in (original.released, document[place].source))
        return difflib.SequenceMatcher(None, given, theirs).ratio()

    # A test replaces its copy, so one that defines something new is the student's own work.
    copies = [place for place in places[:20] if _defined(document[place].source) <= _defined(original.source)]
    best = max(copies, key=likeness, default=None)
    return best if best is not None and likeness(best) >= _ALIKE else None


def _defined(source: str) -> set[str]:
    return {function or variable for function, variable in _DEFINED.findall(source)}


def _squeezed(text: str) -> str:
    return "".join(text.split())
