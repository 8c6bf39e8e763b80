"""Judges a function that can't be called: it is unwritten, misnamed, nested, or has a syntax error."""

import ast
import difflib
from collections.abc import Collection

from autograder.checks.failures import Failure
from autograder.checks.results import StepResult
from autograder.checks.steps import Step
from autograder.notebooks.code import Code
from autograder.tutor.advice.slips import return_outside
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
        return failed([stray], points)
    if misnamed := _misnamed(step.name, code, others):
        return failed([misnamed], points)
    if code.is_history:
        return StepResult("not_attempted", 0, points, message=f"Write `{step.name}`, run its cell, then check again.")
    return StepResult("not_attempted", 0, points, message=f"`{step.name}` has not been written yet.")


def _misnamed(name: str, code: Code, others: Collection[str]) -> Failure | None:
    spare = {found.lower(): found for found in code.functions if found not in others and code.written(found)}
    for close in difflib.get_close_matches(name.lower(), spare, cutoff=0.75):
        # A name that is nearer to another step's belongs to that step.
        if difflib.get_close_matches(close, others, n=1) == [name] and not close.startswith("test"):
            message = f"Your function is called `{spare[close]}`, but the task asks for `{name}`, spelled exactly so."
            statement, node = code.functions[spare[close]][-1]
            return Failure(message, "misnamed-function").at(statement.cell, node.lineno)
    for statement, outer in (definitions[-1] for definitions in code.functions.values()):
        for inner in outer.body:
            if isinstance(inner, ast.FunctionDef) and inner.name == name:
                message = f"`{name}` is defined inside `{outer.name}`, where nothing else can call it."
                message += " Start its `def` at the left edge."
                return Failure(message, "nested-function").at(statement.cell, inner.lineno)
    return None
