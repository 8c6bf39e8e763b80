"""Compiles cells into top-level statements that run one at a time and count their loop iterations."""

import __future__

import ast
import linecache
import re
from types import CodeType, FrameType
from typing import NoReturn

from autograder.checks.harness.runs import Ending
from autograder.notebooks.syntax import parse, statements_by_line

TICK = "__tick__"
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
EDIT = "<edit>"  # The file name of an edited function.
_FILE = re.compile(r"<cell (\d+)>")


class Stop(BaseException):
    """Unwinds student code. Not an Exception, so that `except Exception` lets it through."""


class LoopCounter:
    """Stops endless loops by counting iterations, which unlike a timeout is the same on every machine."""

    def __init__(self) -> None:
        self.left = 0
        self.reason: Ending | None = None

    def start(self, steps: int) -> None:
        self.left, self.reason = steps, None

    def tick(self) -> None:
        self.left -= 1
        if self.left < 0:
            self.stop("steps")

    def stop(self, reason: Ending) -> NoReturn:
        # Every later tick raises too, which gets past a bare `except:`.
        self.left, self.reason = -1, self.reason or reason
        raise Stop


def add_ticks(node: ast.AST) -> None:
    """Inserts a call of the loop counter into every loop body and `except` block under `node`."""
    for block in _BLOCKS:
        for child in getattr(node, block, ()):
            add_ticks(child)
    if isinstance(node, ast.While | ast.For | ast.AsyncFor | ast.ExceptHandler):
        tick = ast.Expr(ast.Call(ast.Name(TICK, ast.Load()), [], []))
        node.body.insert(0, ast.fix_missing_locations(ast.copy_location(tick, node)))


def cell_of(code: CodeType) -> int | None:
    match = _FILE.fullmatch(code.co_filename)
    return int(match[1]) if match else None


def is_in_students_code(frame: FrameType | None) -> bool:
    while frame and cell_of(frame.f_code) is None and frame.f_code.co_filename != EDIT:
        frame = frame.f_back
    return frame is not None


class Program:
    """A notebook's top-level statements, numbered from 0 through all the cells that parse."""

    def __init__(self, cells: list[tuple[int, str]]) -> None:
        self.statements: list[tuple[int, ast.stmt]] = []
        self._compiled: dict[int, CodeType] = {}
        self._by_line: dict[int, dict[int, ast.stmt]] = {}
        self._python = dict(cells)
        for cell, python in cells:
            name = f"<cell {cell}>"
            linecache.cache[name] = (len(python), None, (python + "\n").splitlines(keepends=True), name)
            self.statements += [(cell, statement) for statement in parse(python)]
        is_future = any(isinstance(node, ast.ImportFrom) and node.module == "__future__" for _, node in self.statements)
        self._flags = __future__.annotations.compiler_flag if is_future else 0

    def compiled(self, number: int) -> CodeType:
        if number not in self._compiled:
            cell, statement = self.statements[number]
            if isinstance(statement, ast.Expr) and self._ends_cell(number):
                statement = ast.fix_missing_locations(
                    ast.copy_location(ast.Assign([ast.Name("_", ast.Store())], statement.value), statement)
                )
            self._compiled[number] = compile_counted([statement], f"<cell {cell}>", self._flags)
        return self._compiled[number]

    def statement_at(self, cell: int, line: int) -> ast.stmt | None:
        if cell not in self._by_line:
            self._by_line[cell] = statements_by_line(parse(self._python.get(cell, "")))
        return self._by_line[cell].get(line)

    def _ends_cell(self, number: int) -> bool:
        """Whether this is a cell's last statement, whose value a notebook keeps as `_`."""
        return number + 1 == len(self.statements) or self.statements[number + 1][0] != self.statements[number][0]


def compile_counted(statements: list[ast.stmt], filename: str, flags: int = 0) -> CodeType:
    module = ast.Module(statements, [])
    add_ticks(module)
    code: CodeType = compile(module, filename, "exec", flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return code
