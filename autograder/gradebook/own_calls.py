"""A student's own tests: which of the assignment's functions they call, and with what."""

import ast
import re
from dataclasses import dataclass
from typing import Any

from autograder.course.assignment import Assignment, Part
from autograder.notebooks.cells import Cell

_LONGEST_ARGUMENTS = 400
_NO_LITERAL = (ValueError, TypeError, KeyError, OverflowError, RecursionError, MemoryError)


@dataclass
class OwnCalls:
    """`calls` has each function's arguments, or None where they cannot be read.

    It `is_unclear` if some of the `cells` use the functions in a way that could not be counted.
    """

    cells: list[Cell]
    calls: dict[str, list[tuple[Any, ...] | None]]
    is_unclear: bool = False


def is_about_testing(assignment: Assignment, part: Part) -> bool:
    return part.is_testing_task and any(step.function for step in assignment.steps.values())


def find_own_calls(assignment: Assignment, own_cells: list[Cell]) -> OwnCalls:
    functions = [name for name, step in assignment.steps.items() if step.function]
    own, values = OwnCalls([], {name: [] for name in functions}), dict[str, Any]()
    for cell in (cell for cell in own_cells if cell.kind == "code"):
        has_call = False
        for statement in cell.statements:
            for name, call in _calls_in(statement, functions):
                own.calls[name].append(_arguments(call, values))
                has_call = True
            _remember(statement, values)
        rest = _without_answers(cell, functions)
        uses = set(re.findall(r"\w+", re.sub(r"(?m)#.*", "", rest.source))).intersection(functions)
        if has_call or uses:
            own.cells.append(rest)
            own.is_unclear |= not has_call
    return own


def _calls_in(statement: ast.stmt, functions: list[str]) -> list[tuple[str, ast.Call]]:
    """Finds the calls of the assignment's functions. One inside a definition counts only if that is named as a test."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef) and "test" not in statement.name.lower():
        return []
    calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
    return [(call.func.id, call) for call in calls if isinstance(call.func, ast.Name) and call.func.id in functions]


def _arguments(call: ast.Call, values: dict[str, Any]) -> tuple[Any, ...] | None:
    """Returns a call's arguments if they are small literals, or names of such, and else None."""
    try:
        arguments = tuple(_value(node, values) for node in call.args)
        text = repr(arguments)
    except _NO_LITERAL:
        return None
    is_small = len(text) <= _LONGEST_ARGUMENTS and not re.search(r"\d{5}|\de", text)
    return arguments if is_small and not call.keywords else None


def _value(node: ast.expr, values: dict[str, Any]) -> Any:
    return values[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)


def _remember(statement: ast.stmt, values: dict[str, Any]) -> None:
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(parts)) if len(targets) == len(parts):
            pairs = list(zip(targets, parts, strict=True))
        case ast.Assign([target], value):
            pairs = [(target, value)]
        case _:
            return
    for name, node in ((target.id, node) for target, node in pairs if isinstance(target, ast.Name)):
        try:
            values[name] = _value(node, values)
        except _NO_LITERAL:
            values.pop(name, None)


def _without_answers(cell: Cell, functions: list[str]) -> Cell:
    lines = cell.source.split("\n")
    for node in reversed(cell.statements):
        if isinstance(node, ast.FunctionDef) and node.name in functions:
            del lines[node.lineno - 1 : node.end_lineno]
    return Cell("\n".join(lines).strip("\n"), outputs=cell.outputs)
