"""A guess at the cause of a failure, with the edit that tests it."""

import ast
import re
from collections.abc import Mapping
from typing import NamedTuple

from autograder.checks.failures import Failure
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code


class Guess(NamedTuple):
    """`sources` are the edited cells, by number. The advice is about `line` of `cell`, if that is not 0.

    A slip keeps code from running at all, so grading may mend it. A guess that may work by chance counts only if
    it makes more cases or checks pass, or, if it is a slip, its whole step.
    """

    sources: Mapping[int, str]
    cell: int
    line: int
    mistake: str | None
    advice: str
    is_slip: bool = False
    may_work_by_chance: bool = False


def as_failure(guess: Guess, code: Code) -> Failure:
    return Failure(guess.advice, guess.mistake).at(code.cell(guess.cell), guess.line)


def spliced(source: str, node: ast.AST, text: str) -> str:
    """Returns the source with `text` in place of the node. The lines below it keep their numbers, if they can."""
    assert isinstance(node, ast.stmt | ast.expr) and node.end_lineno
    lines = source.encode().split(b"\n")  # Columns count bytes.
    before, after = lines[node.lineno - 1][: node.col_offset], lines[node.end_lineno - 1][node.end_col_offset :]
    padding = b"\n" * (node.end_lineno - node.lineno) if not after.strip() or isinstance(node, ast.stmt) else b""
    lines[node.lineno - 1 : node.end_lineno] = [before + text.encode() + after + padding]
    return b"\n".join(lines).decode()


def renamed(cell: Cell, old: str, new: str) -> str:
    """Returns the cell's code with another name in place of `old`, in imports and `def` lines too."""
    source = cell.python
    names = [node for top in cell.statements for node in ast.walk(top) if isinstance(node, ast.Name) and node.id == old]
    for node in sorted(names, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        source = spliced(source, node, new)
    return re.sub(rf"(?m)^([ \t]*(?:def|import|from) +){old}\b", rf"\g<1>{new}", source)
