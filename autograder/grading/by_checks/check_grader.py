"""Grades the steps that have checks, in the notebook's order."""

import math
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, closing, suppress

from autograder.checks.harness.requests import AskSolution, Runner
from autograder.checks.results import StepResult
from autograder.checks.steps import Step
from autograder.course.assignment import Assignment, Part
from autograder.course.own_format import describe_fault
from autograder.errors import CourseError, UserError
from autograder.grading.by_checks.skips import skip_notes
from autograder.grading.by_checks.solution import Solution
from autograder.grading.by_checks.variants import StepJudge
from autograder.grading.imports import worth_preloading
from autograder.grading.results import Result, left_out_notes, out_of_time
from autograder.notebooks.code import Code
from autograder.sandbox.harness_client import ConfinedHarness, OutOfTime
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.plan import Plan

_COURSE_FAULT = "The check for this step has a fault. That is the course's error, not yours."


def launcher_for(assignment: Assignment) -> Launcher:
    hidden = [str(assignment.folder.parent)]
    return Launcher(Plan("harness", worth_preloading(assignment), hidden, list(assignment.spec.readable)))


class CheckGrader:
    def __init__(self, assignment: Assignment, deadline: float = math.inf) -> None:
        self._assignment, self._launcher, self._deadline = assignment, launcher_for(assignment), deadline
        try:
            self._solution = Solution(assignment, self._launcher)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._launcher.close()

    def grade(self, code: Code, own_files: Mapping[str, bytes]) -> Result:
        with self._open(code, own_files) as runner:
            result = grade_by_checks(self._assignment, code, runner, self._solution.answer)
        result.left_open, result.hit_clock = self._launcher.left_open, runner.hit_clock
        result.notes += left_out_notes(runner.left_out)
        return result

    def passes(self, code: Code) -> bool:
        with self._open(code, {}) as runner:
            return passes_checks(self._assignment, code, runner, self._solution.answer)

    def _open(self, code: Code, own_files: Mapping[str, bytes]) -> AbstractContextManager[ConfinedHarness]:
        given = self._assignment.support_files  # These go first, to win any clash of names.
        files = given | {name: content for name, content in own_files.items() if name not in given}
        return closing(ConfinedHarness(self._launcher, code, self._assignment.spec.limits, files, self._deadline))


def grade_by_checks(assignment: Assignment, code: Code, runner: Runner, ask: AskSolution) -> Result:
    parts = assignment.parts_of_kind("check")
    try:
        judge = StepJudge(assignment, code, runner, ask)
    except OutOfTime:
        return Result("graded", {part.step: out_of_time(part.points) for part in parts})
    result = Result("graded", {})
    for part in parts:
        result.steps[part.step] = _judge(assignment, part, judge, result.faults)
    if any(step.status != "passed" for step in result.steps.values()):
        result.missing_modules = sorted(judge.missing_modules)
    # The marks are settled, and running out of time now costs only some help.
    with suppress(OutOfTime):
        for explain in (judge.add_traces, judge.add_checked_line):
            for part in parts:
                _explain(explain, assignment.steps[part.step], result.steps[part.step], result.faults)
    plays_cells = bool(assignment.steps) and not any(step.function for step in assignment.steps.values())
    plays_cells |= any(trial.typed for spec in assignment.questions.values() for trial in spec.trials)
    result.notes = judge.student.notes + skip_notes(code, judge.loaded, plays_cells)
    return result


def passes_checks(assignment: Assignment, code: Code, runner: Runner, ask: AskSolution) -> bool:
    """Whether every step passes. It stops at the first that fails, and raises a fault in a check as a CourseError."""
    try:
        judge = StepJudge(assignment, code, runner, ask)
    except OutOfTime:
        return False
    for part in assignment.parts_of_kind("check"):
        faults: list[str] = []
        status = _judge(assignment, part, judge, faults).status
        if faults:
            raise CourseError(faults[0])
        if status != "passed":
            return False
    return True


def _explain(explain: Callable[[Step, StepResult], None], step: Step, result: StepResult, faults: list[str]) -> None:
    try:
        if result.findings:
            explain(step, result)
    except (OutOfTime, UserError, OSError):
        raise
    except RecursionError:
        pass  # An expression is nested too deeply to walk through.
    except Exception as error:
        faults.append(f"The help for {step.name} could not be completed ({error!r}). Its mark is not affected.")


def _judge(assignment: Assignment, part: Part, judge: StepJudge, faults: list[str]) -> StepResult:
    try:
        return judge.judge(assignment.steps[part.step], part.points)
    except OutOfTime:
        return out_of_time(part.points)
    except (UserError, OSError):
        raise
    except Exception as error:
        faults.append(describe_fault(error, assignment.folder))
        return StepResult("needs_review", 0, part.points, message=_COURSE_FAULT)
