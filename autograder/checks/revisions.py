"""Guesses whether a cell in a kernel's history is an edit of an earlier one, for front ends without cell ids."""

import difflib
import re

from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code

_SHARE_KEPT = 0.7


def tokens(cell: Cell) -> list[str]:
    """Returns the cell's words and symbols, without its comments."""
    return re.findall(r"\w+|\S", re.sub(r"#.*", "", cell.source))


def revises(code: Code, new: Cell, old: Cell) -> bool:
    """Whether `new` seems to be `old`, edited and run again."""
    if not code.is_history or old.id or new.number <= old.number:
        return False
    before = tokens(old)
    blocks = difflib.SequenceMatcher(None, before, tokens(new), autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) >= _SHARE_KEPT * len(before)


def is_outdated(code: Code, cell: Cell) -> bool:
    return any(revises(code, later, cell) for later in code.cells if not later.error)
