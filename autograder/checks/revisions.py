"""Where a front end sends no cell ids, only its content tells an edited cell from a new one."""

import difflib
import re

from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code

_SHARE_KEPT = 0.7


def tokens(cell: Cell) -> list[str]:
    """Its words and signs, comments aside."""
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
