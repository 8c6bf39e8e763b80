"""Explains code that hit the loop or output limit. A loop is called endless only if its source proves that."""

import ast

from autograder.checks.failures import Failure
from autograder.checks.harness.runs import Run
from autograder.notebooks.code import Code
from autograder.notebooks.syntax import names_in, nodes_in
from autograder.tutor.advice.scene import enclosing, is_call, quoted

# Calls that can't change a loop's condition.
_PURE = ("print", "len", "int", "str", "set", "list", "abs", "all", "any", "range", "sorted", "sum", "min", "max")
_PURE_METHODS = ("isdigit", "isnumeric", "isdecimal", "isalpha", "count", "lower", "upper", "strip", "format")
_EITHER = "Either it never gets to its end, or it does far more work than it needs to."


def explain_runaway(run: Run, code: Code) -> Failure:
    places = [*run.callers, (run.cell, run.line)]
    loops = [(cell, node) for cell, line in places for node in enclosing(code, cell, line)]
    unbounded = [(cell, node) for cell, node in loops if isinstance(node, ast.While) or _feeds_itself(node)]
    for cell, loop in unbounded:
        if reason := _why_endless(loop, code):
            return Failure(f"This loop never ends. {reason}", "never-ends").at(code.cell(cell), loop.lineno)
    if unbounded:
        cell, loop = unbounded[0]
        message = "Your code was still in this loop after a great many turns, and had to be stopped."
        failure = Failure(f"{message} {_EITHER}", "never-ends")
        failure.vague_ending = _EITHER
        return failure.at(code.cell(cell), loop.lineno)
    if run.ending == "output":
        failure = Failure("Your code printed so much that it had to be stopped.", "prints-too-much")
    else:
        failure = Failure("Your code is too slow: its loops take more turns in all than a check allows.", "too-slow")
    return failure.at(code.cell(run.cell), run.line)


def _feeds_itself(loop: ast.stmt) -> bool:
    if not isinstance(loop, ast.For):
        return False
    calls = [call.func for call in nodes_in(loop, ast.Call) if is_call(call, "append", "insert", "extend")]
    grown = [call.value for call in calls if isinstance(call, ast.Attribute)]
    grown += [node.target for node in nodes_in(loop, ast.AugAssign) if isinstance(node.value, ast.List)]
    return quoted(loop.iter) in map(quoted, grown) or is_call(loop.iter, "count", "cycle", "iter")


def _why_endless(loop: ast.stmt, code: Code) -> str:
    if isinstance(loop, ast.For):
        return "" if isinstance(loop.iter, ast.Call) else f"It adds to {quoted(loop.iter)} while it goes through it."
    assert isinstance(loop, ast.While)
    inner = [node for statement in loop.body for node in ast.walk(statement)]
    has_exit = any(isinstance(n, ast.Break | ast.Return | ast.Raise) or is_call(n, "exit", "quit") for n in inner)
    if isinstance(loop.test, ast.Constant) and not has_exit:
        return "Its condition is always true, and it holds no `break` or `return`."
    # What decides whether the loop is left: its condition and, if it has other ways out, all that it tests.
    deciding = [loop.test]
    if has_exit:
        if any(isinstance(node, ast.Try | ast.Match) for node in inner):
            return ""
        deciding += [node.test for node in inner if isinstance(node, ast.If | ast.While)]
        deciding += [node.iter for node in inner if isinstance(node, ast.For)]
    calls = [call for part in deciding for call in nodes_in(part, ast.Call)]
    targets = [each.target for part in deciding for each in nodes_in(part, ast.comprehension)]
    names = set().union(*map(names_in, deciding)).difference(_PURE, *map(names_in, targets))
    if not names or not all(is_call(call, *_PURE, *_PURE_METHODS) for call in calls) or _may_change(loop, names, code):
        return ""
    return f"Nothing inside it changes {' or '.join(f'`{name}`' for name in sorted(names)[:3])}."


def _may_change(loop: ast.While, names: set[str], code: Code) -> bool:
    for node in ast.walk(loop):
        if isinstance(node, ast.Name) and node.id in names and not isinstance(node.ctx, ast.Load):
            return True
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            if names & names_in(node.value):
                return True
        elif isinstance(node, ast.Call) and not is_call(node, *_PURE, *_PURE_METHODS):
            receiver = node.func if is_call(node, "append", "add") else node
            if is_call(node, *code.functions) or names & names_in(receiver):
                return True
    return False
