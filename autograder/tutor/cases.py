"""Tries a function on a step's cases, and picks the failure to show."""

from typing import Any

from autograder.checks.failures import Failure
from autograder.checks.harness.values import decode, same
from autograder.checks.results import Group
from autograder.checks.steps import Raises, Step
from autograder.checks.student import Student
from autograder.tutor.diagnosis import diagnose
from autograder.tutor.trials import Trial, run_trials

_EXAMPLES = "The examples"


def try_cases(step: Step, student: Student) -> tuple[list[Group], Failure | None]:
    """The verdict on each group of cases, and the one failure worth showing."""
    trials = run_trials(step, step.examples, student)
    examples, groups = _group(_EXAMPLES, trials), []
    for title, cases in step.groups.items():
        if _only_stalls(trials):
            groups.append(Group(title, "untested"))
            continue
        tried = run_trials(step, cases, student)
        groups.append(_group(title, tried))
        trials += tried
    # The examples carry marks only where no group would notice what they do.
    if not groups or (examples.status == "failed" and all(group.status == "passed" for group in groups)):
        groups.insert(0, examples)
    failing = [trial for trial in trials if not trial.passed]
    if not failing:
        return groups, None
    if _is_constant(trials):
        groups = [Group(group.title, "failed") for group in groups]
    shown = min(failing, key=_how_hard_to_follow)
    failure = diagnose(step, student, trials, shown)
    _add_evidence(failure, shown, student)
    return groups, failure


def _how_hard_to_follow(trial: Trial) -> tuple[bool, bool, int]:
    """A wrong value says most, and a short call is easiest. But with nothing to go through, little of the code runs."""
    is_empty = any(
        each in ([], {}, ()) or (isinstance(each, str) and not each.strip())
        for each in decode(trial.case.request.arguments)
    )
    return trial.right and not trial.works_in_place, is_empty, len(trial.case.call)


def _group(title: str, trials: list[Trial]) -> Group:
    return Group(title, "passed" if all(trial.passed for trial in trials) else "failed")


def _only_stalls(trials: list[Trial]) -> bool:
    """Each such call takes seconds, and a third would tell nothing new."""
    return len(trials) > 1 and all(trial.run.ending in ("time", "died") for trial in trials)


def _is_constant(trials: list[Trial]) -> bool:
    """A function that always does the same is right only by chance."""
    first = trials[0]
    does_the_same = all(same(first.answer, trial.answer) and not trial.run.changed_arguments for trial in trials)
    return does_the_same and all(trial.run.ending == first.run.ending for trial in trials)


def _add_evidence(failure: Failure, shown: Trial, student: Student) -> None:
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
