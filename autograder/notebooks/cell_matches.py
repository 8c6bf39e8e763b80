"""Finds which of a student's cells is a copy of which of the instructor's.

Labels and cell ids settle nearly every notebook. A cell that has lost both is searched for by its content where the
order of cells does not matter (checks), and by its neighbours where it does (plain tests).
"""

import difflib
import re
from itertools import pairwise
from typing import Literal, NamedTuple

from autograder.notebooks.cells import Cell
from autograder.notebooks.regions import is_unchanged, text_digest

_MIN_SIMILARITY = 0.6
_LONGEST_COMPARED = 2_000
_DEFINED = re.compile(r"(?m)^(?:def|class) (\w+)|^(\w+) *(?:=[^=]|<-)")
_SERIAL_ID = re.compile(r"(cell-)?\d{1,3}")


class Match(NamedTuple):
    original: int  # An index into the instructor's cells.
    by: Literal["label", "id", "text", "definition", "position"]


class CellMatches:
    """`found` maps a place in the student's `document` to its match among the instructor's `originals`."""

    def __init__(self, document: list[Cell], originals: list[Cell]) -> None:
        self.document, self.originals = document, originals
        self.labels = [cell.grade_id for cell in document if cell.grade_id]
        self.found: dict[int, Match] = {}
        self._by_label = {cell.grade_id: index for index, cell in enumerate(originals) if cell.grade_id}
        by_id = {cell.id: index for index, cell in enumerate(originals) if cell.id}
        for place, cell in enumerate(document):
            if cell.grade_id in self._by_label:
                self.found[place] = Match(self._by_label[cell.grade_id], "label")
            elif cell.id in by_id:
                self.found[place] = Match(by_id[cell.id], "id")

    @property
    def is_foreign(self) -> bool:
        """Whether most of the student's labels belong to some other assignment. One stray label is not enough."""
        known = sum(label in self._by_label for label in self.labels)
        return len(self.labels) > 1 and known < len(self.labels) / 2

    @property
    def places(self) -> dict[int, int]:
        """For each original that was found, the place of its last copy."""
        return {match.original: place for place, match in self.found.items()}

    def gap(self, original: int) -> range:
        """The places between the nearest neighbours of an original that were found."""
        places = self.places
        before = max((index for index in places if index < original), default=None)
        start = 0 if before is None else places[before] + 1
        return range(start, min((place for place in self.found if place >= start), default=len(self.document)))

    def search_by_content(self) -> None:
        """Matches prose by its words and an answer by the function it defines. An original may have several copies."""
        self._match_prose()
        taken = set(self.labels)
        answers = {label: index for label, index in self._by_label.items() if self.originals[index].is_answer}
        for place, cell in enumerate(self.document):
            if place not in self.found and cell.kind == "code":
                names = re.findall(r"(?m)^def (\w+)\(", cell.source)
                if name := next((name for name in names if name in answers and name not in taken), None):
                    self.found[place] = Match(answers[name], "definition")
            if place in self.found:
                taken.add(self.originals[self.found[place].original].grade_id)

    def _match_prose(self) -> None:
        """A written answer has no known words, so it is the cell below its question."""
        present = {mark for cell in self.document for mark in (cell.id, cell.grade_id) if mark}
        lost = {
            index: cell
            for index, cell in enumerate(self.originals)
            if cell.kind == "markdown" and present.isdisjoint({cell.id, cell.grade_id})
        }
        by_text = {_squeezed(cell.released): index for index, cell in lost.items() if not cell.is_answer}
        by_digest = {digest: index for index, cell in lost.items() if not cell.is_answer for digest in cell.earlier}
        pairs = enumerate(pairwise(self.originals), 1)
        by_question = {question.id: index for index, (question, cell) in pairs if cell.is_answer and index in lost}
        id_above = None
        for place, cell in enumerate(self.document if lost else []):
            index = None
            if cell.kind == "markdown" and place not in self.found:
                index = by_question.pop(id_above, None) if id_above else None
                if _squeezed(cell.source) in by_text:
                    index = by_text.pop(_squeezed(cell.source))
                else:
                    index = by_digest.pop(text_digest(cell.source), index)
            if index is not None:
                self.found[place] = Match(index, "text")
            id_above = cell.id if index is None else self.originals[index].id

    def search_by_order(self) -> None:
        """Matches runs of unchanged cells as a diff would, then fills the gaps. An original keeps one copy at most."""
        self._drop_spare_copies()
        self._match_unchanged_runs()
        # Tests first: they differ least from the released text, and they bound the answers.
        for index in sorted(self._by_label.values(), key=lambda index: self.originals[index].is_answer):
            if index not in self.places:
                free = [place for place in self.gap(index) if self.document[place].grade_id not in self._by_label]
                find = _likeliest_answer if self.originals[index].is_answer else _edited_copy
                if (place := find(self.originals[index], self.document, free)) is not None:
                    self.found[place] = Match(index, "position")

    def _drop_spare_copies(self) -> None:
        """nbgrader takes the last labelled copy. Here an untouched copy of an answer cannot hide a changed one."""

        def rank(place: int) -> tuple[bool, bool]:
            original, is_labelled = self.originals[self.found[place].original], self.found[place].by == "label"
            is_answered = original.is_answer and not is_unchanged(original, self.document[place].source)
            return is_labelled, is_labelled and is_answered

        # A serial id says where a cell was, and not which it is.
        trusted = [
            p for p, (_, by) in self.found.items() if by != "id" or not _SERIAL_ID.fullmatch(self.document[p].id)
        ]
        best = {self.found[place].original: place for place in sorted(trusted, key=rank)}
        self.found = {place: self.found[place] for place in best.values()}

    def _match_unchanged_runs(self) -> None:
        places = self.places
        # Untouched answers all read alike, so they would pull the others out of step.
        ours = [
            index if index in places or cell.is_answer else _squeezed(cell.released) or index
            for index, cell in enumerate(self.originals)
        ]
        theirs = [
            self.found[place].original if place in self.found else _squeezed(cell.source)
            for place, cell in enumerate(self.document)
        ]
        for index, place, size in difflib.SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
            for step in range(size):
                self.found.setdefault(place + step, Match(index + step, "text"))


def _likeliest_answer(original: Cell, document: list[Cell], places: list[int]) -> int | None:
    """The last cell that defines what the solution does, or else the first that says anything."""
    wanted = defined_names(original.source) if original.kind == "code" else set()
    written = [place for place in places if document[place].kind == original.kind and document[place].source.strip()]
    if defining := [place for place in written if wanted & defined_names(document[place].source)]:
        return defining[-1]
    return next(iter(written), None)


def _edited_copy(original: Cell, document: list[Cell], places: list[int]) -> int | None:
    def likeness(place: int) -> float:
        return similarity(original.released, document[place].source)

    # A test replaces its copy, so one that defines something new is the student's own work.
    copies = [place for place in places[:20] if defined_names(document[place].source) <= defined_names(original.source)]
    best = max(copies, key=likeness, default=None)
    return best if best is not None and likeness(best) >= _MIN_SIMILARITY else None


def similarity(given: str, theirs: str) -> float:
    """Returns how alike two texts are, from 0 to 1, ignoring white space."""
    given, theirs = (_squeezed(text)[:_LONGEST_COMPARED] for text in (given, theirs))
    return difflib.SequenceMatcher(None, given, theirs).ratio()


def defined_names(source: str) -> set[str]:
    """Returns the names that a cell defines or assigns at its top level."""
    return {function or variable for function, variable in _DEFINED.findall(source)}


def _squeezed(text: str) -> str:
    return "".join(text.split())
