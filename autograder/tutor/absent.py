"""Judges a function that can't be called: it is unwritten, misnamed, nested, or has a syntax error."""

import ast
from collections.abc import Collection

from autograder.checks.failures import Failure
from autograder.checks.results import StepResult
from autograder.checks.steps import Step
from autograder.notebooks.code import Code
from autograder.tutor.advice.definitions import misnamed, return_outside
from autograder.tutor.advice.guesses import as_failure
from autograder.tutor.cards import AFTER_A_RESTART
from autograder.tutor.crashes import explain_syntax_error
from autograder.tutor.judge import failed


def judge_absent(step: Step, code: Code, defined: bool, others: Collection[str], points: float) -> StepResult | None:
    """Returns the step's result if its function is missing, and otherwise None.

    `defined` says that the name holds a function other than the starter, even one made without `def`.
    """
    written = code.functions.get(step.name, [])
    broken = code.broken_cell(step.name)
    is_there = bool(code.written(step.name)) or defined
    if broken and (not is_there or (code.is_history and written and written[-1][0].cell.number < broken.number)):
        return failed([explain_syntax_error(broken)], points)
    if is_there:
        return None
    if written and (stray := return_outside(step.name, code)):
        return failed([as_failure(stray, code)], points)
    if near := misnamed(step.name, code, others):
        return failed([as_failure(near, code)], points)
    if nested := _nested(step.name, code):
        return failed([nested], points)
    if code.is_history:
        message = f"Write `{step.name}`, run its cell, then check again. {AFTER_A_RESTART}"
        return StepResult("not_attempted", 0, points, message=message)
    return StepResult("not_attempted", 0, points, message=f"`{step.name}` has not been written yet.")


def _nested(name: str, code: Code) -> Failure | None:
    for statement, outer in (definitions[-1] for definitions in code.functions.values()):
        for inner in outer.body:
            if isinstance(inner, ast.FunctionDef) and inner.name == name:
                message = f"`{name}` is defined inside `{outer.name}`, where nothing else can call it."
                message += " Start its `def` at the left edge."
                return Failure(message, "nested-function").at(statement.cell, inner.lineno)
    return None
