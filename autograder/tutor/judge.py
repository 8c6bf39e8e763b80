"""Scores one step against one state of a student's code: first its cases, then its checks."""

from typing import Any

from autograder.checks.failures import NO_CASE, Failure, Finding, NotAttempted, Unclear, Unconfirmed, Untested
from autograder.checks.harness.values import decode
from autograder.checks.results import GroupResult, Status, StepResult
from autograder.checks.steps import Raises, Step
from autograder.checks.student import Student
from autograder.tutor.case_results import CaseResult, all_alike, run_cases
from autograder.tutor.diagnosis import diagnose
from autograder.tutor.side_questions import find_side_questions

_EXAMPLES = "The examples"


def judge(step: Step, student: Student, points: float) -> StepResult:
    """Scores the step. A dialogue that fails is tried again with its side questions answered, if it has any."""
    result = _judge(step, student, points)
    if result.status in ("passed", "not_attempted") or student.original or student.side_answers or student.hit_clock:
        return result
    if not (side := find_side_questions(student)).answers:
        return result
    answered = student.edited(None)
    answered.side_answers = side.answers
    again = _judge(step, answered, points)
    if again.score <= result.score:
        return result
    if not side.is_sure:
        message = f"It is not clear whether `{side.questions[0]}` asks for a move, or is a question before the game."
        result.status, result.message = "needs_review", f"{message} Read as such a question, it earns more."
        result.findings.insert(0, Finding(result.message))
        return result
    student.side_answers, student.graded_lines = side.answers, answered.graded_lines
    student.memory, student.notes[:] = answered.memory, list(dict.fromkeys([*student.notes, side.note]))
    student.batches += answered.batches
    student.failures += answered.failures
    answered.batches = student.batches  # What it has remembered goes on running through it.
    return again


def _judge(step: Step, student: Student, points: float) -> StepResult:
    groups: list[GroupResult] = []
    failures: list[Failure] = []
    student.hit_clock, student.charts = False, []
    partly = 0.0
    if step.cases:
        groups, failure = try_cases(step, student)
        if failure:
            failures.append(failure)
    for title, check in step.checks:
        try:
            if isinstance(returned := check(student), Exception):
                raise returned  # It was meant to be raised, and must not earn the marks.
            groups.append(GroupResult(title, "passed"))
        except NotAttempted as reason:
            return StepResult("not_attempted", 0, points, message=str(reason))
        except Untested as reason:
            groups.append(GroupResult(title, "untested"))
            untested = str(reason)
        except Failure as raised:
            if isinstance(raised, Unclear):
                groups.append(GroupResult(title, "needs_review", list(getattr(raised, "cases", ()))))
            elif raised in failures:  # An earlier check shares the work that failed.
                groups.append(GroupResult(title, "untested"))
            else:
                groups.append(GroupResult(title, "failed"))
                partly += raised.earned
            failures.append(raised)
    if step.is_all_or_nothing and len(groups) > 1:
        groups, failures = _as_one(groups, failures)
    passed = sum(group.status == "passed" for group in groups)
    if passed == len(groups):
        return StepResult("passed", points, points, groups=groups, charts=student.charts)
    student.failures += failures
    result = failed(failures, points) if failures else StepResult("failed", 0, points, message=untested)
    result.groups, result.hit_clock, result.charts = groups, student.hit_clock, student.charts
    for failure in failures:
        result.unconfirmed |= failure.cases if isinstance(failure, Unconfirmed) else {}
    result.score = min(round(points * (passed + partly) / len(groups), 2), points)
    return result


def _as_one(groups: list[GroupResult], failures: list[Failure]) -> tuple[list[GroupResult], list[Failure]]:
    """Joins the groups. Once one of them has failed for certain, the unconfirmed cases no longer matter."""
    if any(group.status in ("failed", "untested") for group in groups):
        sure = [failure for failure in failures if not isinstance(failure, Unconfirmed)]
        return [GroupResult(groups[0].title, "failed")], sure or failures
    waits_on = [case for group in groups for case in group.waits_on]
    return [GroupResult(groups[0].title, "needs_review" if failures else "passed", waits_on)], failures


def failed(failures: list[Failure], points: float) -> StepResult:
    """Returns a result with these failures, without duplicates of a mistake or message."""
    distinct: dict[str, Finding] = {}
    for failure in failures:
        distinct.setdefault(failure.finding.mistake or failure.finding.message, failure.finding)
    findings = list(distinct.values())
    status: Status = "needs_review" if any(isinstance(failure, Unclear) for failure in failures) else "failed"
    mistakes = [finding.mistake for finding in findings if finding.mistake]
    return StepResult(status, 0, points, mistakes, findings[0].message, findings=findings)


def try_cases(step: Step, student: Student) -> tuple[list[GroupResult], Failure | None]:
    """Returns the verdict on each group of cases, and the one failure to show, if any."""
    results = run_cases(step, step.examples, student)
    examples, groups = _group(_EXAMPLES, results), []
    for title, cases in step.groups.items():
        if _only_stalls(results) and not all(result.doubt for result in results):
            groups.append(GroupResult(title, "untested"))
            continue
        tried = run_cases(step, cases, student)
        groups.append(_group(title, tried))
        results += tried
    # The examples count as a group only if there is no other, or if they alone fail.
    if not groups or (examples.status == "failed" and all(group.status == "passed" for group in groups)):
        groups.insert(0, examples)
    failing = [result for result in results if not result.passed]
    if not failing:
        return groups, None
    failing.sort(key=_how_hard_to_follow)
    if sure := [result for result in failing if not result.doubt]:
        for group in groups:
            if _is_constant(results) or group.waits_on:
                group.status, group.waits_on = "failed", []
        return groups, _explained(step, student, results, sure[0])
    by_doubt = {result.doubt: result for result in failing[::-1]}
    doubts = dict.fromkeys(result.doubt for result in failing)
    is_never_right = _is_constant(results) or not any(result.right for result in results)
    failure = Unconfirmed({each: _explained(step, student, results, by_doubt[each]) for each in doubts}, is_never_right)
    for group in (group for group in groups if group.waits_on and is_never_right):
        group.waits_on.append(NO_CASE)
    return groups, failure


def _explained(step: Step, student: Student, results: list[CaseResult], shown: CaseResult) -> Failure:
    is_slow = shown.run.ending in ("time", "memory", "died") and shown.doubt  # There may be many, at seconds each.
    failure = student.crash(shown.run) if is_slow else diagnose(step, student, results, shown)
    _add_evidence(failure, shown, student)
    return failure


def _how_hard_to_follow(result: CaseResult) -> tuple[bool, bool, int]:
    """Sort key for the case to show: wrong values first, then non-empty arguments, then short calls."""
    is_empty = any(
        each in ([], {}, ()) or (isinstance(each, str) and not each.strip())
        for each in decode(result.case.request.arguments)
    )
    return result.right and not result.works_in_place, is_empty, len(result.case.call)


def _group(title: str, results: list[CaseResult]) -> GroupResult:
    doubts = list(dict.fromkeys(result.doubt for result in results if not result.passed))
    if doubts and all(doubts):
        return GroupResult(title, "needs_review", doubts)
    return GroupResult(title, "failed" if doubts else "passed")


def _only_stalls(results: list[CaseResult]) -> bool:
    """Whether all calls so far timed out or died. Each takes seconds, so more are not worth trying."""
    return len(results) > 1 and all(result.run.ending in ("time", "died") for result in results)


def _is_constant(results: list[CaseResult]) -> bool:
    """Whether the function always does the same, and so passes cases only by chance."""
    return all_alike(results) and len({result.run.ending for result in results}) == 1


def _add_evidence(failure: Failure, shown: CaseResult, student: Student) -> None:
    finding, run = failure.finding, shown.run
    finding.call, failure.run = shown.case.call, run
    if run.ending == "raised" and not shown.right and not finding.line:
        crash = student.crash(run).finding
        finding.error = crash.error
        finding.point_at(student.code.cell(crash.cell), crash.line)
    if not shown.right and (run.ending == "returned" or not shown.works_in_place):
        finding.expected = _show(shown.case.expected)
        finding.actual = _show(shown.answer) if run.ending == "returned" else ""


def _show(answer: Any) -> str:
    text = f"raises {answer.error}" if isinstance(answer, Raises) else repr(answer)
    return text if len(text) <= 200 else text[:200] + "…"
