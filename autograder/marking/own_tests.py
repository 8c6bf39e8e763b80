"""A student's own tests: which functions they call, and which known mistakes those calls would expose."""

import ast
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from autograder.checks.harness.values import same
from autograder.checks.steps import Case, Mistake, Step
from autograder.course.assignment import Assignment, Part
from autograder.grading.by_checks.check_grader import launcher_for
from autograder.grading.by_checks.solution import Solution
from autograder.notebooks.cells import Cell

_LONGEST_ARGUMENTS = 400


@dataclass
class Trials:
    """`calls` has each function's arguments, or None where they cannot be read.

    It `is_unclear` if some of the `cells` use the functions in a way that could not be counted.
    """

    cells: list[Cell]
    calls: dict[str, list[tuple[Any, ...] | None]]
    is_unclear: bool = False


def is_about_testing(assignment: Assignment, part: Part) -> bool:
    return part.is_testing_task and any(step.function for step in assignment.steps.values())


def find_trials(assignment: Assignment, own_cells: list[Cell]) -> Trials:
    functions = [name for name, step in assignment.steps.items() if step.function]
    trials, values = Trials([], {name: [] for name in functions}), dict[str, Any]()
    for cell in (cell for cell in own_cells if cell.kind == "code"):
        has_trial = False
        for statement in cell.statements:
            for name, call in _calls_in(statement, functions):
                trials.calls[name].append(_arguments(call, values))
                has_trial = True
            _remember(statement, values)
        rest = _without_answers(cell, functions)
        uses = set(re.findall(r"\w+", re.sub(r"(?m)#.*", "", rest.source))).intersection(functions)
        if has_trial or uses:
            trials.cells.append(rest)
            trials.is_unclear |= not has_trial
    return trials


def _calls_in(statement: ast.stmt, functions: list[str]) -> list[tuple[str, ast.Call]]:
    """Finds the calls of the assignment's functions. One inside a definition counts only if that is named as a test."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef) and "test" not in statement.name.lower():
        return []
    calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
    return [(call.func.id, call) for call in calls if isinstance(call.func, ast.Name) and call.func.id in functions]


def _arguments(call: ast.Call, values: dict[str, Any]) -> tuple[Any, ...] | None:
    """Returns a call's arguments if they are small literals, or names of such, and else None."""
    try:
        arguments = tuple(_value(node, values) for node in call.args)
        text = repr(arguments)
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
    return (
        arguments
        if len(text) <= _LONGEST_ARGUMENTS and not call.keywords and not re.search(r"\d{5}|\de", text)
        else None
    )


def _value(node: ast.expr, values: dict[str, Any]) -> Any:
    return values[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)


def _remember(statement: ast.stmt, values: dict[str, Any]) -> None:
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(parts)) if len(targets) == len(parts):
            pairs = list(zip(targets, parts, strict=True))
        case ast.Assign([target], value):
            pairs = [(target, value)]
        case _:
            return
    for name, node in ((target.id, node) for target, node in pairs if isinstance(target, ast.Name)):
        try:
            values[name] = _value(node, values)
        except (ValueError, TypeError, KeyError, RecursionError):
            values.pop(name, None)


def _without_answers(cell: Cell, functions: list[str]) -> Cell:
    lines = cell.source.split("\n")
    for node in reversed(cell.statements):
        if isinstance(node, ast.FunctionDef) and node.name in functions:
            del lines[node.lineno - 1 : node.end_lineno]
    return Cell("\n".join(lines).strip("\n"), outputs=cell.outputs)


_MOST_CALLS = 30
_MOST_LINES_RUN = 20_000


@dataclass
class Tried:
    """One function's trials. `exposed` are those of its `known` mistakes that would give one of them a wrong answer."""

    name: str
    calls: int = 0
    known: list[str] = field(default_factory=list)
    exposed: list[str] = field(default_factory=list)


@dataclass
class Evidence:
    functions: list[Tried]

    def suggestion(self, points: float) -> float:
        """Two thirds for the share of the functions tried, and one for exposing at least half of the mistakes."""
        tried = sum(bool(each.calls) for each in self.functions) / len(self.functions)
        known, exposed = (sum(len(getattr(each, name)) for each in self.functions) for name in ("known", "exposed"))
        sharpness = min(1, 2 * exposed / known) if known else tried
        return min(round(2 * points * (2 * tried + sharpness) / 3) / 2, points)


class TrialJudge:
    def __init__(self, assignment: Assignment) -> None:
        self.fingerprint = assignment.fingerprint
        self._steps = {name: step for name, step in assignment.steps.items() if step.function}
        self._launcher = launcher_for(assignment)
        self._solution = Solution(assignment, self._launcher)

    def close(self) -> None:
        self._launcher.close()

    def evidence(self, trials: Trials) -> Evidence:
        return Evidence([self._tried(step, trials.calls[name]) for name, step in self._steps.items()])

    def _tried(self, step: Step, calls: list[tuple[Any, ...] | None]) -> Tried:
        cases = [Case(step.name, arguments, None) for arguments in calls if arguments][:_MOST_CALLS]
        runs = [self._solution.answer(case.request) for case in cases]
        answered = [(case, run.value) for case, run in zip(cases, runs, strict=True) if run.ending == "returned"]
        mistakes = [mistake for mistake in step.mistakes if mistake.program]
        exposed = [each.id for each in mistakes if any(_exposes(case, right, each) for case, right in answered)]
        return Tried(step.name, len(calls), sorted({each.id for each in mistakes}), sorted(set(exposed)))


def _exposes(case: Case, right: Any, mistake: Mistake) -> bool:
    assert mistake.program
    return not same(right, case.answer_of(_bounded(mistake.program)))


def _bounded(program: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps a known mistake's program in a line limit, since it may never end on a student's arguments."""

    def run(*arguments: Any) -> Any:
        left = _MOST_LINES_RUN

        def count(*_: Any) -> Any:
            nonlocal left
            if (left := left - 1) < 0:
                raise TimeoutError
            return count

        before = sys.gettrace()
        sys.settrace(count)
        try:
            return program(*arguments)
        finally:
            sys.settrace(before)

    return run
