"""Compiles cells into top-level statements that can be run, or skipped, one at a time."""

import ast
import linecache
import re
import warnings
from types import CodeType

from autograder.checks.harness.meter import add_ticks

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_FILE = re.compile(r"<cell (\d+)>")


def parse(python: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(python).body


def cell_of(code: CodeType) -> int | None:
    match = _FILE.fullmatch(code.co_filename)
    return int(match[1]) if match else None


class Program:
    """Statements are numbered from 0 through all the cells that parse."""

    def __init__(self, cells: list[tuple[int, str]]) -> None:
        self.statements: list[tuple[int, ast.stmt]] = []
        self._compiled: dict[int, CodeType] = {}
        for cell, python in cells:
            name = f"<cell {cell}>"
            linecache.cache[name] = (len(python), None, (python + "\n").splitlines(keepends=True), name)
            self.statements += [(cell, statement) for statement in parse(python)]

    def compiled(self, number: int) -> CodeType:
        if number not in self._compiled:
            cell, statement = self.statements[number]
            self._compiled[number] = compile_metered([statement], f"<cell {cell}>")
        return self._compiled[number]


def compile_metered(statements: list[ast.stmt], filename: str) -> CodeType:
    module = ast.Module(statements, [])
    add_ticks(module)
    code: CodeType = compile(module, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return code
