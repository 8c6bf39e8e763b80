"""The parts of a source cell that the release takes out: solutions and hidden tests."""

import re
from functools import lru_cache

from autograder.notebooks.cells import Cell

_HIDDEN = re.compile(r"(?ms)^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*\n?")
_SOLUTION = re.compile(r"(?ms)^[^\n]*BEGIN SOLUTION.*?END SOLUTION[^\n]*\n?")
_STUB_LINES = {"# YOUR CODE HERE", "raise NotImplementedError()", "YOUR ANSWER HERE", ""}


def secret_regions(cell: Cell) -> list[str]:
    hidden = _HIDDEN.findall(cell.source)
    if not cell.is_answer:
        return hidden
    return [*(_SOLUTION.findall(cell.source) or [cell.source]), *hidden]


def is_unchanged(original: Cell, source: str) -> bool:
    """Whether a student's copy of a cell says no more than the released one."""
    return _lines(source) in _as_given(original.source, original.is_answer)


@lru_cache(maxsize=1024)
def _as_given(source: str, is_answer: bool) -> list[list[str]]:
    released = _HIDDEN.sub("", source)
    if not is_answer:
        return [_lines(released), _lines(source)]
    return [_lines(_SOLUTION.sub("", released) if _SOLUTION.search(released) else "")]


def _lines(source: str) -> list[str]:
    return [line for line in map(str.strip, source.splitlines()) if line not in _STUB_LINES]
