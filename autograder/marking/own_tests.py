"""A student's own tests: which known mistakes their calls would expose, and what mark that suggests."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from autograder.checks.harness.values import same
from autograder.checks.steps import Case, Mistake, Step
from autograder.course.assignment import Assignment
from autograder.gradebook.own_calls import OwnCalls
from autograder.grading.by_checks.check_grader import launcher_for
from autograder.grading.by_checks.solution import Solution

_MOST_CALLS = 30
_MOST_LINES_RUN = 20_000


@dataclass
class Tried:
    """One function's calls. `exposed` are those of its `known` mistakes that would give one of them a wrong answer."""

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


class OwnCallsJudge:
    def __init__(self, assignment: Assignment) -> None:
        self.fingerprint = assignment.fingerprint
        self._steps = {name: step for name, step in assignment.steps.items() if step.function}
        self._launcher = launcher_for(assignment)
        self._solution = Solution(assignment, self._launcher)

    def close(self) -> None:
        self._launcher.close()

    def evidence(self, own: OwnCalls) -> Evidence:
        return Evidence([self._tried(step, own.calls[name]) for name, step in self._steps.items()])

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
