"""Queries on the syntax tree of a student's function, for checks that give advice."""

import ast
from collections.abc import Callable

from autograder.checks.student import Student


def has(student: Student, function: str, test: Callable[[ast.AST], object]) -> bool:
    """Whether some node of the function passes the test. If it has several definitions, that must hold for each."""
    versions = student.code.written(function)
    return bool(versions) and all(any(map(test, ast.walk(version))) for version in versions)


def mentions(student: Student, function: str, *names: str) -> bool:
    """Whether the function, or one that it uses, has any of these names in it."""
    return not student.code.reachable_from({function}).isdisjoint(names)


def called(node: ast.AST) -> str:
    """The name of the function or method that this node calls, or ""."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def calls(student: Student, function: str, *names: str) -> bool:
    return has(student, function, lambda node: called(node) in names)


def drops_result(student: Student, function: str, name: str) -> bool:
    """Whether the function calls `name` and discards the result."""
    return has(student, function, lambda node: isinstance(node, ast.Expr) and called(node.value) == name)
