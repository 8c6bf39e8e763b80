"""Reads which calls a plain test makes, and how its assertions compare their values. It runs no code.

Arguments may come from variables, tables and loops, so the test is rewritten to record them when it is run.
"""

import ast
import re
from collections.abc import Collection, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from autograder.notebooks.cells import Cell
from autograder.notebooks.syntax import nodes_in, parse

RECORDED_CALLS = "_recorded_calls"
# It goes before the rewritten tests. Each record has the site, the arguments, the error's name and the value.
RECORDER = f"""
_records = []
def {RECORDED_CALLS}():
    return _records
def _recorded(function, *site):
    def call(*arguments, **named):
        bound = __import__("inspect").signature(function).bind(*arguments, **named)
        _records.append(record := [site, "" if bound.kwargs else repr(bound.args)[:5000], "", ""])
        try:
            value = function(*arguments, **named)
        except Exception as error:
            record[2] = type(error).__name__
            raise
        record[3] = repr(value)[:5000]
        return value
    return call
"""
# These match the names of nose, numpy, unittest, pytest and math, in lower case and without underscores.
_TRUE = re.compile(r"assert(true)?|ok|all")
_FALSE = re.compile(r"assert(false|isnone)")
_EQUAL = re.compile(r"assert(list|tuple|dict|set|multiline)?equals?|eq")
_CLOSE = re.compile(r"(assert)?((array)?almostequals?|(array|sequence)equal|allclose|isclose)|approx")


class Comparison(Enum):
    UNKNOWN = auto()  # As in `len(f(x)) == 3`, which many values satisfy.
    EQUAL = auto()
    IDENTICAL = auto()
    TRUTH = auto()
    CLOSE = auto()  # Within a tolerance, and item by item.


class _Claim(NamedTuple):
    """What an assertion says of its operands. `tolerance` is the source of the relative and the absolute one."""

    operands: list[ast.expr]
    comparison: Comparison
    tolerance: str = "0, 0"


def called_functions(test: Cell, functions: Collection[str]) -> list[str]:
    """Returns those of the `functions` that a test calls, in order."""
    return [name for name in _callees(test.source) if name in functions]


@lru_cache(maxsize=256)  # A class shares its tests.
def _callees(source: str) -> list[str]:
    callees = map(_callee, nodes_in(Cell(source).statements, ast.Call))
    return list(dict.fromkeys(name.id for name in callees if name))


def recording(test: Cell, function: str, functions: Collection[str]) -> str:
    """Returns a test's source, in which each call of `function` is recorded with its site.

    A site is the test's number, the first and last line of the top-level statements that make and assert the call,
    the comparison's value, and the two tolerances. `functions` are all that the student has to write.
    """
    statements = parse(test.python)
    tops = {node: statement for statement in statements for node in ast.walk(statement)}
    calls = {node: name for node in tops if (name := _callee(node)) and name.id in functions}
    assignments = sorted(nodes_in(statements, ast.Assign), key=lambda node: node.lineno)

    def origin(operand: ast.expr) -> ast.expr:
        """The call behind `result`, after `result = f(x)`."""
        above = (each for each in reversed(assignments) if each.lineno <= operand.lineno)
        return next((each.value for each in above if ast.unparse(each.targets[0]) == ast.unparse(operand)), operand)

    claims: dict[ast.AST, tuple[ast.stmt, _Claim]] = {}
    for node, top in tops.items():
        for claim in _claims(node):
            # Of `f(x) == f(y)`, neither value is known.
            if len(asserted := [each for each in map(origin, claim.operands) if each in calls]) == 1:
                claims.setdefault(asserted[0], (top, claim))
    for call, name in calls.items():
        if name.id == function:
            top, claim = claims.get(call, (tops[call], _Claim([], Comparison.UNKNOWN)))
            site = f"{test.number}, {tops[call].lineno}, {top.end_lineno}, {claim.comparison.value}, {claim.tolerance}"
            name.id = f"_recorded({function}, {site})"  # Unparsing copies it as it is.
    return "\n".join(map(ast.unparse, statements))


def _callee(node: ast.AST) -> ast.Name | None:
    """Returns the `f` of `f(x)`, and of `assert_raises(ValueError, f, x)`."""
    if not isinstance(node, ast.Call):
        return None
    callee = node.args[1] if _name(node).endswith("raises") and len(node.args) > 1 else node.func
    return callee if isinstance(callee, ast.Name) else None


def _name(call: ast.Call) -> str:
    return str(getattr(call.func, "id", getattr(call.func, "attr", ""))).lower().replace("_", "")


def _claims(node: ast.AST) -> Iterator[_Claim]:
    match node:
        case ast.Assert(test):
            yield from _claims_in(test)
        case ast.Expr(ast.Call() as call) if _name(call).startswith(("assert", "eq", "ok")):
            yield from _claims_in(call)


def _claims_in(test: ast.expr) -> Iterator[_Claim]:
    match test:
        case ast.BoolOp(ast.And(), parts):
            yield from (claim for part in parts for claim in _claims_in(part))
        case ast.UnaryOp(ast.Not(), operand):
            yield _Claim([operand], Comparison.TRUTH)
        case ast.Compare(left, [ast.Is()], [right]):
            yield _Claim([left, right], Comparison.IDENTICAL)
        case ast.Compare(ast.Call(_, [ast.BinOp(left, ast.Sub(), right)]) as call, [ast.Lt() | ast.LtE()], [most]):
            if _name(call) in ("abs", "fabs"):
                yield _Claim([left, right], Comparison.CLOSE, f"0, {ast.unparse(most)}")
        case ast.Compare(ast.Call(ast.Name("round"), [left, places]), [ast.Eq()], [right]):
            yield _Claim([left, right], Comparison.CLOSE, f"0, 0.5 * 0.1 ** ({ast.unparse(places)})")
        case ast.Compare(left, [ast.Eq()], [ast.Call() as call]) if _name(call) == "approx":
            yield _Claim([left], Comparison.CLOSE, _tolerance(call))
        case ast.Compare(left, [ast.Eq()], [right]):
            yield _Claim([left, right], Comparison.EQUAL)
        case ast.Call(_, [first, *_]) if _TRUE.fullmatch(_name(test)):
            yield from _claims_in(first)
        case ast.Call(_, [first, *_]) if _FALSE.fullmatch(_name(test)):
            yield _Claim([first], Comparison.TRUTH if _name(test) == "assertfalse" else Comparison.IDENTICAL)
        case ast.Call(_, [left, right, *_]) if _EQUAL.fullmatch(_name(test)) or _name(test) == "assertis":
            yield _Claim([left, right], Comparison.IDENTICAL if _name(test) == "assertis" else Comparison.EQUAL)
        case ast.Call(_, [left, right, *_]) if _CLOSE.fullmatch(_name(test)):
            yield _Claim([left, right], Comparison.CLOSE, _tolerance(test))
        case _:
            yield _Claim([test], Comparison.TRUTH)


def _tolerance(call: ast.Call) -> str:
    """Returns the source of the relative and the absolute tolerance of a call such as `isclose(a, b, abs_tol=0.1)`."""
    given = {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords}
    third = [ast.unparse(each) for each in call.args[2:3]]

    def option(*names: str, default: str) -> str:
        return next((given[name] for name in names if name in given), default)

    if "almost" in _name(call):
        places = option("places", "decimal", default=third[0] if third else "7")
        return "0, " + option("delta", default=f"{1.5 if 'decimal' in given else 0.5} * 0.1 ** ({places})")
    if _name(call).endswith("equal"):
        return "0, 0"
    relative = option("rel_tol", "rtol", "rel", default=third[0] if third else "1e-6")
    return f"{relative}, {option('abs_tol', 'atol', 'abs', default='1e-12')}"
