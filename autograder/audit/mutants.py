"""Small changes to the solution, each of which the checks should notice."""

import ast
import copy
import difflib
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.course.answers import Answer, answer_cells
from autograder.course.assignment import Assignment
from autograder.notebooks.cells import Cell

_SWAPS: dict[type[ast.AST], type[ast.AST]] = {
    **{ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt},
    **{ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.And: ast.Or, ast.Or: ast.And},
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult, ast.FloorDiv: ast.Mult},
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}


@dataclass(frozen=True)
class Mutant:
    """The answer cell `cell` with the line `old` changed to `new`."""

    cell: str
    old: str
    new: str
    original: str
    source: str

    @property
    def change(self) -> tuple[str, str, str]:
        return self.cell, self.old, self.new

    @property
    def diff(self) -> str:
        lines = difflib.unified_diff(self.original.splitlines(), self.source.splitlines(), lineterm="", n=1)
        return "\n".join(f"  {line}" for line in list(lines)[3:])


def mutants(assignment: Assignment) -> list[Mutant]:
    """Every one-line mutation of the solution's answer cells. Strings are left alone, since wording is free."""
    sources, found = answer_cells(assignment, Answer(name="the solution")), {}
    for cell in (cell for cell in assignment.cells if cell.is_answer and cell.kind == "code" and not cell.is_manual):
        original = Cell(sources[cell.grade_id]).python
        for source in mutated(original):
            old, new = next(
                pair for pair in zip(original.split("\n"), source.split("\n"), strict=False) if pair[0] != pair[1]
            )
            found[source] = Mutant(cell.grade_id, old.strip(), new.strip(), original, source)
    return list(found.values())


def mutated(original: str) -> Iterator[str]:
    """Yields each mutation of some Python that can still be read."""
    for node in (node for statement in Cell(original).statements for node in ast.walk(statement)):
        sources = (_replace(original, node, text) for text in _replacements(node))
        yield from (source for source in sources if source != original and not Cell(source).error)


def _replacements(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Constant(bool(value)):
            yield repr(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (repr(value + 1), repr(value - 1))
        case ast.Name(name, ast.Load()) if name in _OPPOSITES:
            yield _OPPOSITES[name]
        case ast.UnaryOp(ast.Not(), operand) | ast.Call(ast.Name("abs"), [operand]):
            yield f"({ast.unparse(operand)})"
        case ast.Compare(_, operators):
            for index in (index for index, operator in enumerate(operators) if type(operator) in _SWAPS):
                changed = copy.deepcopy(node)
                changed.ops[index] = _SWAPS[type(operators[index])]()  # type: ignore[call-overload]
                yield ast.unparse(changed)
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign() if type(node.op) in _SWAPS:
            other = copy.deepcopy(node)
            other.op = _SWAPS[type(node.op)]()  # type: ignore[assignment]
            yield f"({ast.unparse(other)})" if isinstance(node, ast.BinOp) else ast.unparse(other)
        case ast.Break() | ast.Continue() | ast.Return() | ast.Raise() | ast.Expr(ast.Call()):
            yield "pass"


def _replace(source: str, node: ast.AST, text: str) -> str:
    assert isinstance(node, ast.expr | ast.stmt) and node.end_lineno and node.end_col_offset is not None
    lines = source.encode().split(b"\n")  # Columns count bytes.
    start, end = lines[node.lineno - 1][: node.col_offset], lines[node.end_lineno - 1][node.end_col_offset :]
    return b"\n".join([*lines[: node.lineno - 1], start + text.encode() + end, *lines[node.end_lineno :]]).decode()
