"""A code cell, and the plain Python that its notebook syntax stands for."""

import ast
import re
import textwrap
from dataclasses import dataclass, field

from autograder.checks.harness.program import UNPARSABLE, parse

# These magics only wrap code, so the code runs without them.
_CELL_WRAPPER = re.compile(r"\A(\s*)%%(time|capture|prun)\b.*")
_LINE_WRAPPER = re.compile(r"^([ \t]*(?:\w+ *= *)?)%(?:time|prun) +", re.MULTILINE)
_BARE_INSTALL = re.compile(r"^(?=(pip3?|conda) install )", re.MULTILINE)
_NOTEBOOK_SYNTAX = re.compile(r"^[ \t]*([%!?]|>>>|In \[|.*= *[%!]|.*\?[ \t]*$)", re.MULTILINE)


@dataclass
class Cell:
    """Cells are numbered from 1. One cut from a .py file also knows its first line there."""

    number: int
    source: str
    first_line: int | None = None
    python: str = field(init=False)
    statements: list[ast.stmt] = field(init=False, default_factory=list)
    error: SyntaxError | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self._parse(self.source)
        if self.error and (python := _translate(self.source)) != self.source:
            self._parse(python)

    def _parse(self, python: str) -> None:
        self.python = python
        try:
            self.statements, self.error = parse(python), None
        except UNPARSABLE as error:
            self.error = error if isinstance(error, SyntaxError) else SyntaxError("it is not readable as Python")

    def text_at(self, line: int) -> str:
        lines = self.source.split("\n")
        return lines[line - 1].strip()[:200] if 0 < line <= len(lines) else ""

    def where(self, line: int) -> str:
        return f"line {self.first_line + line - 1}" if self.first_line else f"cell {self.number}, line {line}"


def _translate(source: str) -> str:
    python = _BARE_INSTALL.sub("!", _LINE_WRAPPER.sub(r"\1", _CELL_WRAPPER.sub(r"\1", source)))
    body = python.lstrip("\n")
    blank_lines = python[: len(python) - len(body)]
    if _NOTEBOOK_SYNTAX.search(body):
        # Imported late: it is slow, and most notebooks never need it.
        from IPython.core.inputtransformer2 import TransformerManager

        try:
            return blank_lines + str(TransformerManager().transform_cell(body))  # type: ignore[no-untyped-call]
        except Exception:
            return python
    dedented = textwrap.dedent(body)
    indent = re.match(r"[ \t]*", dedented)
    # IPython takes the first line's indent off every line that has it.
    return blank_lines + re.sub(rf"(?m)^{indent[0] if indent else ''}", "", dedented)
