"""The course shows each piece of Python before a task needs it."""

import ast
import builtins

import pytest

from tests.support import IDS, assignment

_PLUMBING = (ast.Module, ast.Load, ast.Store, ast.Expr, ast.arguments, ast.alias)


def constructs(source):
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name) and node.id in vars(builtins):
            found.add(f"{node.id}()")
        elif isinstance(node, ast.Attribute):
            found.add(f".{node.attr}")
        elif isinstance(node, ast.Constant):
            found.add(f"a {type(node.value).__name__}")
        elif not isinstance(node, _PLUMBING):
            found.add(type(node).__name__)
        found.update(_refinements(node))
    return found


def _refinements(node):
    """What the syntax tree has no type of its own for."""
    match node:
        case ast.If(orelse=[ast.If() as inner]) if inner.col_offset == node.col_offset:
            yield "elif"
        case ast.If(orelse=[_, *_]):
            yield "else"
        case ast.arguments(defaults=[_, *_]):
            yield "a default argument"
        case ast.Assign(targets=[_, _, *_]):
            yield "a chained assignment"
        case ast.Compare(ops=[_, _, *_]):
            yield "a chained comparison"
        case ast.Assign(targets=[ast.Tuple()]) | ast.For(target=ast.Tuple()):
            yield "unpacking"
        case ast.Assign(targets=[ast.Subscript()]):
            yield "setting an item"
        case ast.Call(ast.Name("print"), [_, _, *_]):
            yield "printing several things"
        case ast.BinOp(ast.Constant(str()), ast.Mult()):
            yield "repeating text"


def untaught(lessons):
    shown, found = set(), []
    for cell in (cell for cells in lessons for cell in cells if cell.kind == "code"):
        if cell.is_answer:
            found += [f"{cell.grade_id}: {each}" for each in sorted(constructs(cell.source) - shown)]
        elif not (cell.is_test or cell.source.startswith("#@title")):
            shown |= constructs(cell.source)
    return found


def test_no_solution_needs_what_no_earlier_cell_has_shown():
    assert untaught([assignment(id).cells for id in IDS]) == []


def test_a_lesson_that_is_taken_too_early_is_caught():
    assert {"count_bulls: If", "get_guess: input()"} <= set(untaught([assignment("bulls_cows").cells]))


@pytest.mark.parametrize("id", IDS)
def test_each_check_is_followed_by_a_cell_that_gives_its_hints(id):
    cells = assignment(id).cells
    below = [cells[place + 1].source.split()[0] for place, cell in enumerate(cells) if cell.is_test]
    assert sorted(below) == sorted(f'hint("{name}")' for name in assignment(id).steps)
