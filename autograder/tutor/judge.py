"""Judges one step against one state of a student's code."""

import ast
import difflib
from collections.abc import Collection

from autograder.checks.failures import Failure, Group, NotAttempted, Status, StepResult, Unclear, Untested
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.notebooks.code import Code
from autograder.tutor.cases import try_cases
from autograder.tutor.crashes import locate, syntax_failure


def judge(step: Step, student: Student, points: float) -> StepResult:
    groups: list[Group] = []
    failures: list[Failure] = []
    student.hit_clock, student.charts = False, []
    if step.cases:
        groups, failure = try_cases(step, student)
        failures += [failure] if failure else []
    for title, check in step.checks.items():
        try:
            check(student)
            groups.append(Group(title, "passed"))
        except NotAttempted as reason:
            return StepResult("not_attempted", 0, points, message=str(reason))
        except Untested as reason:
            groups.append(Group(title, "untested"))
            untested = str(reason)
        except Failure as raised:
            repeated = any(raised is earlier for earlier in failures)
            groups.append(
                Group(title, "needs_review" if isinstance(raised, Unclear) else "untested" if repeated else "failed")
            )
            failures.append(raised)
    passed = sum(group.status == "passed" for group in groups)
    if passed == len(groups):
        return StepResult("passed", points, points, groups=groups, charts=student.charts)
    if (
        failures
        and step.function
        and failures[0].finding.mistake in (None, "ignores-arguments", "never-asks", "no-feedback")
    ):
        failures[0] = _uncalled_function(step, student.code, failures[0])
    result = failed(failures, points) if failures else StepResult("failed", 0, points, message=untested)
    result.groups, result.hit_clock, result.charts = groups, student.hit_clock, student.charts
    result.score = min(round(points * passed / len(groups), 2), points)
    return result


def failed(failures: list[Failure], points: float) -> StepResult:
    findings = list({(f.finding.mistake or f.finding.message): f.finding for f in reversed(failures)}.values())[::-1]
    status: Status = "needs_review" if any(isinstance(failure, Unclear) for failure in failures) else "failed"
    mistakes = [finding.mistake for finding in findings if finding.mistake]
    return StepResult(status, 0, points, mistakes, findings[0].message, findings=findings)


def judge_absent(step: Step, code: Code, defined: bool, others: Collection[str], points: float) -> StepResult | None:
    """The result for a function that is not there to be called, or None if it is.

    `defined` says that the name holds a function other than the starter, however it came to.
    """
    written = code.functions.get(step.name, [])
    broken = code.broken_cell(step.name)
    is_there = bool(code.attempts(step.name)) or defined
    if broken and (not is_there or (code.is_history and written and written[-1][0].cell.number < broken.number)):
        return failed([syntax_failure(broken)], points)
    if is_there:
        return None
    if misnamed := _misnamed(step.name, code, others):
        return failed([misnamed], points)
    if code.is_history:
        return StepResult("not_attempted", 0, points, message=f"Write `{step.name}`, run its cell, then check again.")
    return StepResult("not_attempted", 0, points, message=f"`{step.name}` has not been written yet.")


def _misnamed(name: str, code: Code, others: Collection[str]) -> Failure | None:
    spare = {found.lower(): found for found in code.functions if found not in others and code.attempts(found)}
    for close in difflib.get_close_matches(name.lower(), spare, cutoff=0.75):
        # A name that is nearer to another step's belongs to that step.
        if difflib.get_close_matches(close, others, n=1) == [name] and not close.startswith("test"):
            message = f"Your function is called `{spare[close]}`, but the task asks for `{name}`, spelled exactly so."
            failure = Failure(message, "misnamed-function")
            statement, node = code.functions[spare[close]][-1]
            locate(failure.finding, statement.cell, node.lineno)
            return failure
    for statement, outer in (definitions[-1] for definitions in code.functions.values()):
        for inner in outer.body:
            if isinstance(inner, ast.FunctionDef) and inner.name == name:
                message = f"`{name}` is defined inside `{outer.name}`, where nothing else can call it."
                failure = Failure(f"{message} Start its `def` at the left edge.", "nested-function")
                locate(failure.finding, statement.cell, inner.lineno)
                return failure
    return None


def _uncalled_function(step: Step, code: Code, failure: Failure) -> Failure:
    """A better explanation, if the function mentions a helper without calling it."""
    for statement, function in code.functions.get(step.name, [])[-1:]:
        nodes = list(ast.walk(function))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        variables = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        variables |= {argument.arg for argument in function.args.args}
        used: list[ast.expr] = []
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            used += [call.func, *(keyword.value for keyword in call.keywords)]
            used += call.args[:1] if getattr(call.func, "id", "") in ("map", "filter", "iter") else []
        for node in names:
            if node.id in {*step.uses, "input"} - variables and node not in used:
                message = f"`{node.id}` without brackets is the function itself, not its result."
                better = Failure(f"{message} To call it, put brackets after its name.", "function-not-called")
                locate(better.finding, statement.cell, node.lineno)
                return better
    return failure
