"""Finds the slips in an assignment that no listed answer need run into."""

import ast
import re
from pathlib import Path

from pyflakes.checker import Checker
from pyflakes.messages import UndefinedName

from autograder.course.assignment import Assignment
from autograder.course.rubric import strays

_OUTCOMES = ("Failure", "Unclear", "Untested", "NotAttempted")


def slips(assignment: Assignment) -> list[str]:
    paths = sorted(assignment.folder.glob("*.py")) if assignment.steps else []
    return [*(slip for path in paths for slip in _in_python(path)), *_in_test_cells(assignment), *strays(assignment)]


def _in_python(path: Path) -> list[str]:
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError:  # Loading would have failed if the checks used this file.
        return []
    found = [
        f"{path}, line {message.lineno}: `{message.message_args[0]}` is not defined. Check its spelling."
        for message in Checker(tree, str(path)).messages
        if isinstance(message, UndefinedName)
    ]
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Call(ast.Name(name))) if name in _OUTCOMES:
                found.append(f"{path}, line {node.lineno}: this {name} does nothing. Put `raise` before it.")
    return found


def _in_test_cells(assignment: Assignment) -> list[str]:
    """A test cell that was copied may still name the step that it was copied from."""
    found = []
    for part in assignment.parts_of_kind("check"):
        named = re.findall(r"""\b(?:check\(|hidden_score\([^,]*,)\s*["'](\w+)["']""", part.cell.source)
        if other := next((name for name in named if name != part.step), None):
            found.append(f"{assignment.source_path}: the cell '{part.cell.grade_id}' names {other}. Write {part.step}.")
    return found
