"""Parses a code cell, with notebook syntax translated into plain Python, and searches its syntax tree."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

# These magics only wrap code, so the code runs without them.
_CELL_WRAPPER = re.compile(r"\A(\s*)%%(time|capture|prun)\b.*")
_LINE_WRAPPER = re.compile(r"^([ \t]*(?:\w+ *= *)?)%(?:time|prun) +", re.MULTILINE)
_BARE_INSTALL = re.compile(r"^(?=(pip3?|conda) install )", re.MULTILINE)
_NOTEBOOK_SYNTAX = re.compile(r"^[ \t]*([%!?]|>>>|In \[|.*= *[%!]|.*\?[ \t]*$)", re.MULTILINE)
_LONGEST_KEPT = 4000

Node = TypeVar("Node", bound=ast.AST)
Trees = ast.AST | Iterable[ast.AST]


class Parsed(NamedTuple):
    python: str
    statements: list[ast.stmt]
    error: SyntaxError | None


@contextmanager
def no_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def parse(python: str) -> list[ast.stmt]:
    with no_warnings():
        return ast.parse(python).body


def parse_cell(source: str) -> Parsed:
    """The tree is shared with whoever else has this cell, and must not be changed."""
    return (_parse_cell if len(source) < _LONGEST_KEPT else _parse_cell.__wrapped__)(source)


@lru_cache(maxsize=256)  # A submission is read more than once, and a class shares many cells.
def _parse_cell(source: str) -> Parsed:
    parsed = _try_to_parse(source)
    if parsed.error and (python := _translate(source)) != source:
        return _try_to_parse(python)
    return parsed


def _try_to_parse(python: str) -> Parsed:
    try:
        return Parsed(python, parse(python), None)
    except SyntaxError as error:
        return Parsed(python, [], error)
    except (ValueError, RecursionError, MemoryError):
        return Parsed(python, [], SyntaxError("it is not readable as Python"))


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


def statements_by_line(statements: list[ast.stmt]) -> dict[int, ast.stmt]:
    """The innermost statement on each line. Of several on one line, it is the first."""
    found: dict[int, ast.stmt] = {}
    for node in (each for each in nodes_in(statements, ast.AST) if isinstance(each, ast.stmt | ast.ExceptHandler)):
        if node.lineno not in found or found[node.lineno].lineno < node.lineno:
            found |= dict.fromkeys(range(node.lineno, (node.end_lineno or 0) + 1), cast(ast.stmt, node))
    return found


def nodes_in(code: Trees, kind: type[Node]) -> list[Node]:
    trees = [code] if isinstance(code, ast.AST) else code
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, kind)]


def names_in(code: Trees, context: type[ast.expr_context] = ast.expr_context) -> set[str]:
    """Returns the variables in some code. With `ast.Load` or `ast.Store`, only those that are read or assigned."""
    return {node.id for node in nodes_in(code, ast.Name) if isinstance(node.ctx, context)}


def constants_in(code: Trees, *types: type) -> list[Any]:
    """Returns the values of these types that are written in some code."""
    return [node.value for node in nodes_in(code, ast.Constant) if isinstance(node.value, types)]


def is_literal(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True
