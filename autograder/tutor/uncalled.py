"""Finds a helper that is named without its brackets, which explains whatever goes wrong after it."""

import ast
import builtins

from autograder.checks.failures import Failure, Unclear
from autograder.checks.steps import Step
from autograder.notebooks.code import Code, Function

_TAKE_A_FUNCTION = ("map", "filter", "iter")


def uncalled_helper(step: Step, code: Code, failure: Failure) -> Failure | None:
    if step.name not in code.functions or isinstance(failure, Unclear):
        return None
    statement, function = code.functions[step.name][-1]
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    variables = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    variables |= {argument.arg for argument in function.args.args}
    helpers = {*step.uses, "input"} - variables
    if failure.finding.mistake:  # A mistake that has a name gives way only to a helper that is never called.
        helpers -= {getattr(node.func, "id", "") for node in ast.walk(function) if isinstance(node, ast.Call)}
    used = _used_as_functions(function, step)
    for node in names:
        if node.id in helpers and node not in used:
            message = f"`{node.id}` without brackets is the function itself, not its result."
            cause = Failure(f"{message} To call it, put brackets after its name.", "function-not-called")
            cause.finding.point_at(statement.cell, node.lineno)
            return cause
    return None


def _used_as_functions(function: Function, step: Step) -> list[ast.expr]:
    """What is a default, is called, is given a name that is called, or is passed to something that may call it."""
    calls = [node for node in ast.walk(function) if isinstance(node, ast.Call)]
    used = [*function.args.defaults, *filter(None, function.args.kw_defaults)]
    for call in calls:
        used += [call.func, *(keyword.value for keyword in call.keywords)]
        name = getattr(call.func, "id", "")
        if name in _TAKE_A_FUNCTION:
            used += call.args[:1]
        elif name and name not in step.uses and name not in vars(builtins):
            used += call.args
    called = {call.func.id for call in calls if isinstance(call.func, ast.Name)}
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and any(_names_in(target) & called for target in node.targets):
            used += [part for part in ast.walk(node.value) if isinstance(part, ast.expr)]
        elif isinstance(node, ast.For | ast.comprehension) and _names_in(node.target) & called:
            used += [part for part in ast.walk(node.iter) if isinstance(part, ast.expr)]
    return used


def _names_in(target: ast.expr) -> set[str]:
    return {node.id for node in ast.walk(target) if isinstance(node, ast.Name)}
