"""Judges one step against one state of a student's code."""

from autograder.checks.failures import Failure, Finding, NotAttempted, Unclear, Untested
from autograder.checks.results import Group, Status, StepResult
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.tutor.cases import try_cases
from autograder.tutor.uncalled import uncalled_helper


def judge(step: Step, student: Student, points: float) -> StepResult:
    groups: list[Group] = []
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
            groups.append(Group(title, "passed"))
        except NotAttempted as reason:
            return StepResult("not_attempted", 0, points, message=str(reason))
        except Untested as reason:
            groups.append(Group(title, "untested"))
            untested = str(reason)
        except Failure as raised:
            if isinstance(raised, Unclear):
                groups.append(Group(title, "needs_review"))
            elif raised in failures:  # An earlier check shares the work that failed.
                groups.append(Group(title, "untested"))
            else:
                groups.append(Group(title, "failed"))
                partly += raised.earned
            failures.append(raised)
    passed = sum(group.status == "passed" for group in groups)
    if passed == len(groups):
        return StepResult("passed", points, points, groups=groups, charts=student.charts)
    if failures and step.function and (cause := uncalled_helper(step, student.code, failures[0])):
        cause.run, cause.turn, cause.finding.call = failures[0].run, failures[0].turn, failures[0].finding.call
        failures[0] = cause  # What the check saw is only its symptom.
    student.failures += failures
    result = failed(failures, points) if failures else StepResult("failed", 0, points, message=untested)
    result.groups, result.hit_clock, result.charts = groups, student.hit_clock, student.charts
    result.score = min(round(points * (passed + partly) / len(groups), 2), points)
    return result


def failed(failures: list[Failure], points: float) -> StepResult:
    """The result that shows these failures. Of several with one mistake or message, the first is kept."""
    distinct: dict[str, Finding] = {}
    for failure in failures:
        distinct.setdefault(failure.finding.mistake or failure.finding.message, failure.finding)
    findings = list(distinct.values())
    status: Status = "needs_review" if any(isinstance(failure, Unclear) for failure in failures) else "failed"
    mistakes = [finding.mistake for finding in findings if finding.mistake]
    return StepResult(status, 0, points, mistakes, findings[0].message, findings=findings)
