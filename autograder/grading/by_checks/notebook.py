"""Grades one student's work, step by step."""

from contextlib import suppress

from autograder.checks.harness.runner import Runner
from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment, Part
from autograder.course.modules import describe_fault
from autograder.errors import UserError
from autograder.grading.asserts import OpenSession, judge_asserts
from autograder.grading.by_checks.skips import skip_notes
from autograder.grading.by_checks.stand_ins import Reference
from autograder.grading.by_checks.variants import Attempts
from autograder.grading.results import Verdict
from autograder.notebooks.alignment import StudentNotebook
from autograder.notebooks.code import is_placeholder
from autograder.roster.teams import team_lines
from autograder.sandbox.harness_client import OutOfTime

_OUT_OF_TIME = "The notebook used up all that grading allows it before this step could be judged."
_COURSE_FAULT = "The check for this step has a fault. That is the course's error, not yours."


def grade_work(
    assignment: Assignment,
    work: StudentNotebook,
    session: Runner,
    reference: Reference,
    open_session: OpenSession | None = None,
) -> Verdict:
    """Plain test cells are run in sessions from `open_session`. Without it they are left to nbgrader."""
    verdict = Verdict("graded", {}, notes=list(work.notes), team=team_lines(work.own_cells))
    attempts, results = None, {}
    plain = [part for part in assignment.parts if part.kind == "asserts"]
    with suppress(OutOfTime):
        attempts = Attempts(assignment, work.code, session, reference)
        results = judge_asserts(plain, work, open_session) if plain and open_session else {}
    for part in assignment.parts:
        if part.kind == "manual":
            verdict.steps[part.step] = StepResult("pending", 0, assignment.points[part.step])
        elif part.kind == "check":
            verdict.steps[part.step] = _judge(assignment, part, attempts, verdict.faults)
        else:
            verdict.steps[part.step] = results.get(part.step) or _out_of_time(part)
    if attempts:
        plays_cells = bool(assignment.steps) and not any(step.function for step in assignment.steps.values())
        verdict.notes += attempts.student.notes + skip_notes(work.code, attempts.loaded, plays_cells)
    _report_crashes_once(verdict)
    _settle_status(verdict, work)
    return verdict


def passes_checks(assignment: Assignment, work: StudentNotebook, session: Runner, reference: Reference) -> bool:
    """Whether every check passes. Quicker than grading, since it stops at the first that does not."""
    try:
        attempts = Attempts(assignment, work.code, session, reference)
    except OutOfTime:
        return False
    checked = (part for part in assignment.parts if part.kind == "check")
    return all(_judge(assignment, part, attempts, []).status == "passed" for part in checked)


def unreadable(assignment: Assignment, reason: str) -> Verdict:
    steps = {name: StepResult("needs_review", 0, points, message=reason) for name, points in assignment.points.items()}
    return Verdict("unreadable", steps, notes=[reason])


def _out_of_time(part: Part) -> StepResult:
    return StepResult("needs_review", 0, part.points, message=_OUT_OF_TIME, hit_clock=True)


def _judge(assignment: Assignment, part: Part, attempts: Attempts | None, faults: list[str]) -> StepResult:
    try:
        if attempts is None:
            raise OutOfTime
        return attempts.judge(assignment.steps[part.step], part.points)
    except OutOfTime:
        return _out_of_time(part)
    except (UserError, OSError):
        raise
    except Exception as error:
        faults.append(describe_fault(error, assignment.folder))
        return StepResult("needs_review", 0, part.points, message=_COURSE_FAULT)


def _report_crashes_once(verdict: Verdict) -> None:
    first: dict[tuple[object, ...], str] = {}
    for name, result in verdict.steps.items():
        if result.status == "failed" and len(result.findings) == 1 and not (finding := result.findings[0]).call:
            key = (finding.cell, finding.line, finding.error, finding.message)
            if finding.line and first.setdefault(key, name) != name:
                result.message = f"This could not be tried, because of the problem shown under `{first[key]}`."
                result.findings, result.mistakes, result.groups = [], [], []


def _settle_status(verdict: Verdict, work: StudentNotebook) -> None:
    statuses = [result.status for result in verdict.steps.values() if result.status != "pending"]
    nothing_found = bool(statuses) and set(statuses) == {"not_attempted"}
    own_sources = {cell.source for cell in work.own_cells}
    has_code = any(
        statement.cell.source in own_sources and not statement.is_import and not is_placeholder(statement.node)
        for statement in work.code.statements
    ) or any(cell.error for cell in work.code.cells)
    if work.is_foreign or (nothing_found and has_code):
        verdict.status = "needs_review"
        verdict.notes.insert(
            0, "This file does not seem to hold this assignment. The wrong file may have been handed in."
        )
    elif "needs_review" in statuses:
        verdict.status = "needs_review"
    elif nothing_found and not any(cell.kind == "markdown" and not cell.id.endswith("team") for cell in work.own_cells):
        for result in verdict.steps.values():
            result.status = "not_attempted"
