"""Dependency analysis of top-level statements, by the names that they read and assign."""

import ast
from collections.abc import Iterable, Iterator

from autograder.notebooks.code import Code, Statement
from autograder.notebooks.syntax import names_in

_LIST_CHANGES = ("append", "insert", "extend", "add")
_MOST_ROUNDS = 6


def needs(code: Code, statements: list[Statement]) -> set[str]:
    """The names that these statements, or the functions that they call, read before setting them."""
    needed: set[str] = set()
    known: set[str] = set()
    for statement in statements:
        if not statement.is_definition:
            needed |= set(_read_first(statement.node)) - known
        known |= _binds([statement])
    called = code.reachable_from(set().union(*(s.names for s in statements if not s.is_definition)))
    for statement in code.statements:
        if statement.is_definition and not called.isdisjoint(statement.callables):
            needed |= _outer_names(statement.node) - known
    return needed


def changes(statements: list[Statement]) -> set[str]:
    """The names that these statements set, and the lists that they add to."""
    found = _binds(s for s in statements if not s.is_import)
    for node in (node for statement in statements for node in ast.walk(statement.node)):
        match node:
            case ast.Attribute(ast.Name(name), method) if method in _LIST_CHANGES:
                found.add(name)
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                found.add(name)
    return found


def supplied(code: Code, setup: list[Statement], body: list[Statement], spare: list[Statement]) -> list[Statement]:
    """Returns `setup`, plus the latest `spare` statements that define the names which it or `body` lacks."""
    chosen = {s.number: s for s in [*setup, *(s for s in spare if "*" in s.binds)]}
    for _ in range(_MOST_ROUNDS):
        ordered = _in_order(code, [chosen[number] for number in sorted(chosen)])
        missing, count = needs(code, ordered + body), len(chosen)
        for statement in reversed(spare):
            if statement.number not in chosen and missing & _binds([statement]):
                added = _with_its_cell(statement, spare)
                chosen |= {s.number: s for s in added}
                missing -= _binds(added)
        if len(chosen) == count:
            break
    return ordered


def _with_its_cell(statement: Statement, spare: list[Statement]) -> list[Statement]:
    """Returns the statement with its cell's others, since a value may take several steps, such as a shuffle."""
    if statement.is_import or statement.is_definition:
        return [statement]
    others = [s for s in spare if s.cell is statement.cell]
    return others if len(others) == len(statement.cell.statements) else [s for s in others if s.binds]


def _in_order(code: Code, statements: list[Statement]) -> list[Statement]:
    """Moves cells after those that they depend on. In a kernel's history, a rerun cell is out of order."""
    if not code.is_history:
        return statements
    early: list[Statement] = []
    late: list[Statement] = []
    unset = _binds(statements)
    for number in dict.fromkeys(s.cell.number for s in statements):
        cell = [s for s in statements if s.cell.number == number]
        if needs(code, cell) & unset:
            late += cell
        else:
            early += cell
            unset -= _binds(cell)
    return early + late


def _binds(statements: Iterable[Statement]) -> set[str]:
    return {name.partition(".")[0] for statement in statements for name in statement.binds}


def _read_first(statement: ast.stmt) -> Iterator[str]:
    nodes = list(ast.walk(statement))
    updated = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    uses = [(n.lineno, isinstance(n.ctx, ast.Store) and n not in updated, n.id) for n in nodes if type(n) is ast.Name]
    seen = set()
    for _, is_set, name in sorted(uses):
        if not is_set and name not in seen:
            yield name
        seen.add(name)


def _outer_names(definition: ast.stmt) -> set[str]:
    nodes = list(ast.walk(definition))
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    defaults = {name for node in nodes if isinstance(node, ast.arguments) for name in names_in(node.defaults)}
    return set(_read_first(definition)) - parameters | defaults
