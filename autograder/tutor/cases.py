"""Tries a function on a step's cases, and picks the failure to show."""

from typing import Any

from autograder.checks.failures import Failure
from autograder.checks.results import Group
from autograder.checks.steps import Raises, Step
from autograder.checks.student import Student
from autograder.tutor.diagnosis import diagnose
from autograder.tutor.trials import Trial, run_trials


def try_cases(step: Step, student: Student) -> tuple[list[Group], Failure | None]:
    """The verdict on each group of cases, and the one failure worth showing."""
    batches = dict(step.groups) or {"The examples": []}
    first = next(iter(batches))
    batches[first] = step.examples + batches[first]
    groups, trials = [], list[Trial]()
    for title, cases in batches.items():
        if trials and trials[-1].run.ending in ("time", "died"):
            groups.append(Group(title, "untested"))
            continue
        tried = run_trials(cases, student)
        groups.append(Group(title, "passed" if all(trial.passed for trial in tried) else "failed"))
        trials += tried
    failing = [trial for trial in trials if not trial.passed]
    if not failing:
        return groups, None
    # A short call is easiest to follow by hand, and one with a wrong value says most.
    shown = min(failing, key=lambda trial: (trial.right, len(trial.case.call)))
    failure = diagnose(step, student, trials, shown)
    failure.finding.call = shown.case.call
    if shown.run.ending == "raised" and not shown.right:
        failure.finding.error = f"{shown.run.error}: {shown.run.error_text}".rstrip(": ")
        failure.finding.point_at(student.code.cell(shown.run.cell), shown.run.line)
    if not shown.right:
        failure.finding.expected = _show(shown.case.expected)
        failure.finding.actual = _show(shown.answer) if shown.run.ending == "returned" else ""
    return groups, failure


def _show(answer: Any) -> str:
    text = f"raises {answer.error}" if isinstance(answer, Raises) else repr(answer)
    return text if len(text) <= 200 else text[:200] + "…"
