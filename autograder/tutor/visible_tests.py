"""Lets `check()` run the visible part of a plain test cell, and explain a failure as it does for any step."""

import ast
from functools import partial

from autograder.checks.failures import Failure, NotAttempted
from autograder.checks.harness.requests import ProbeRequest
from autograder.checks.harness.runs import Run
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import is_placeholder
from autograder.tutor.absent import judge_absent
from autograder.tutor.judge import try_cases


def visible_step(name: str, source: str) -> dict[str, Step]:
    """Returns the test as a step, by its name, or nothing if all its assertions are hidden."""
    statements = [each for each in Cell(source).statements if not is_placeholder(each)]
    step = Step(name, function=False)
    step.checks.append(("The visible tests", partial(_require, statements)))
    return {name: step} if any(not isinstance(each, ast.Import | ast.ImportFrom) for each in statements) else {}


def _require(statements: list[ast.stmt], student: Student) -> None:
    def run(code: list[ast.stmt]) -> Run:
        return student.run([ProbeRequest("\n".join(map(ast.unparse, code)))])[0]

    if run(statements).ending == "returned":
        return
    for count, statement in enumerate(statements, 1):
        if (failed := run(statements[:count])).ending == "returned":
            continue
        if failed.error == "NotImplementedError" or (failed.error == "NameError" and not failed.line):
            raise NotAttempted(f"Write your answer, run its cell, then check again. {failed.error_text}".strip())
        actual, expected = _sides(statement)
        if failure := _as_a_case(actual, expected, student):
            raise failure
        line = ast.unparse(statement)[:200]
        if failed.line or failed.ending != "raised":
            raise student.crash(failed, call=line)
        failure = Failure("This line of the test does not hold for your answer.", call=line)
        failure.finding.error = f"{failed.error}: {failed.error_text}" if failed.error_text else ""
        if actual and (value := run([*statements[: count - 1], ast.Expr(actual)])).ending == "returned":
            failure.finding.actual = value.value["values"][0]["text"]
        raise failure


def _sides(statement: ast.stmt) -> tuple[ast.expr | None, ast.expr | None]:
    match statement:
        case ast.Assert(ast.Compare(actual, [ast.Eq() | ast.Is()], [expected])):
            return actual, expected
        case ast.Expr(ast.Call(ast.Name("assert_equal") | ast.Attribute(_, "assertEqual"), [actual, expected, *_])):
            return actual, expected
    return None, None


def _as_a_case(actual: ast.expr | None, expected: ast.expr | None, student: Student) -> Failure | None:
    """Returns the tutor's failure for `f(x) == y`, if x and y are written out."""
    if not (isinstance(actual, ast.Call) and isinstance(actual.func, ast.Name) and expected) or actual.keywords:
        return None
    step = Step(actual.func.id)
    try:
        step.example(*map(ast.literal_eval, actual.args), returns=ast.literal_eval(expected))
    except (ValueError, TypeError):
        return None
    step.changes_arguments = True
    return None if judge_absent(step, student.code, False, [], 1) else try_cases(step, student)[1]
