"""The parts of a source cell that the release takes out: solutions, hidden tests and mark schemes."""

import hashlib
import re
from dataclasses import dataclass
from functools import lru_cache

from autograder.notebooks.cells import Cell

Pair = tuple[str, str]  # The text that begins a region, and the text that ends it.
_USUAL_MARKER = re.compile(r"(?im)^\W*((?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS?|MARK SCHEME))\W*$")
_ASKS_FOR_NAME = re.compile(r"(?im)^[#*_ ]*((your|full|student|team) )*names?[*_ ]*:")
_MOST_WORDS_IN_A_FIELD = 10
_USUAL_STUBS = {"# YOUR CODE HERE", "raise NotImplementedError()", "YOUR ANSWER HERE", ""}


@dataclass(frozen=True)
class Delimiters:
    """The markers and stubs of a course. The defaults are nbgrader's, and nbgrader_config.py may name others."""

    solution: Pair = ("BEGIN SOLUTION", "END SOLUTION")
    hidden_tests: Pair = ("BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
    mark_scheme: Pair = ("BEGIN MARK SCHEME", "END MARK SCHEME")
    code_stub: str = "# YOUR CODE HERE\nraise NotImplementedError()"
    text_stub: str = "YOUR ANSWER HERE"

    def secret_regions(self, cell: Cell) -> list[str]:
        hidden = _region(self.hidden_tests).findall(cell.source) + _region(self.mark_scheme).findall(cell.source)
        if not cell.is_answer:
            return hidden
        return [*(_region(self.solution).findall(cell.source) or [cell.source]), *hidden]

    def released(self, cell: Cell) -> str:
        """The text that nbgrader gives the cell, worked out without the seconds that importing it takes."""
        stub = self.code_stub if cell.kind == "code" else self.text_stub

        def indented_stub(region: re.Match[str]) -> str:
            indent = region[0][: len(region[0]) - len(region[0].lstrip())]
            return "".join(f"{indent}{line}\n" for line in stub.split("\n"))

        text, solutions = _region(self.solution).subn(indented_stub, f"{cell.source}\n")
        if cell.is_answer and not solutions:
            return stub
        return _region(self.mark_scheme).sub("", _region(self.hidden_tests).sub("", text)).removesuffix("\n")

    def without_solution_markers(self, source: str) -> str:
        lines = source.splitlines(keepends=True)
        return "".join(line for line in lines if not any(marker in line for marker in self.solution))

    def marker_in(self, text: str) -> str | None:
        """A marker that should not be in a release: one of these, or one of nbgrader's own, however it is cased."""
        own = next((begin for begin, _ in (self.solution, self.hidden_tests, self.mark_scheme) if begin in text), None)
        usual = _USUAL_MARKER.search(text)
        return own or (usual[1] if usual else None)


@lru_cache
def _region(pair: Pair) -> re.Pattern[str]:
    begin, end = map(re.escape, pair)
    return re.compile(rf"(?ms)^[^\n]*{begin}.*?{end}[^\n]*\n?")


def is_unchanged(original: Cell, source: str) -> bool:
    """Whether a student's copy of a cell says no more than the released one."""
    if source == original.released or _lines(source) == _lines(original.released):
        return True
    if original.earlier and text_digest(source) in original.earlier:
        return True
    return not original.is_answer and _lines(source) == _lines(original.source)


def is_signature(cell: Cell) -> bool:
    """Whether a cell says only who the student is: the team cell, or a filled-in copy of text that asks for a name."""
    if cell.id.endswith("team"):
        return True
    if cell.is_answer or not _ASKS_FOR_NAME.search(cell.released):
        return False
    fields = [line.partition(":") for line in _lines(cell.source) if line not in _lines(cell.released)]
    return all(colon and len(f"{label} {value}".split()) <= _MOST_WORDS_IN_A_FIELD for label, colon, value in fields)


def has_hidden_part(cell: Cell) -> bool:
    return cell.is_test and cell.source.split() != cell.released.split()


def text_digest(source: str) -> str:
    return hashlib.sha256("\n".join(_lines(source)).encode(errors="replace")).hexdigest()[:16]


@lru_cache(maxsize=1024)
def _lines(source: str) -> list[str]:
    return [line for line in map(str.strip, source.splitlines()) if line not in _USUAL_STUBS]
