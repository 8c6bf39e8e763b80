"""Judges every step that has checks, in the notebook's order."""

from collections.abc import Callable
from contextlib import suppress

from autograder.checks.harness.runner import AskSolution, Runner
from autograder.checks.results import StepResult
from autograder.checks.steps import Step
from autograder.course.assignment import Assignment, Part
from autograder.course.modules import describe_fault
from autograder.errors import CourseError, UserError
from autograder.grading.by_checks.skips import skip_notes
from autograder.grading.by_checks.variants import StepJudge
from autograder.grading.results import Result, out_of_time
from autograder.notebooks.code import Code
from autograder.sandbox.harness_client import OutOfTime

_COURSE_FAULT = "The check for this step has a fault. That is the course's error, not yours."


def grade_by_checks(assignment: Assignment, code: Code, runner: Runner, ask: AskSolution) -> Result:
    parts = assignment.parts_of_kind("check")
    try:
        judge = StepJudge(assignment, code, runner, ask)
    except OutOfTime:
        return Result("graded", {part.step: out_of_time(part.points) for part in parts})
    result = Result("graded", {})
    for part in parts:
        result.steps[part.step] = _judge(assignment, part, judge, result.faults)
    # The marks are settled, and running out of time now costs only some help.
    with suppress(OutOfTime):
        for explain in (judge.add_traces, judge.add_checked_line):
            for part in parts:
                _explain(explain, assignment.steps[part.step], result.steps[part.step], result.faults)
    plays_cells = bool(assignment.steps) and not any(step.function for step in assignment.steps.values())
    result.notes = judge.student.notes + skip_notes(code, judge.loaded, plays_cells)
    return result


def passes_checks(assignment: Assignment, code: Code, runner: Runner, ask: AskSolution) -> bool:
    """Quicker than grading, since it stops at the first step that fails. A fault in a check is raised."""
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
