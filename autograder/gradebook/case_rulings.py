"""Steps that fail only on unconfirmed cases: who waits on which case, and what a ruling does to the result."""

from dataclasses import replace
from itertools import takewhile

from autograder.checks.failures import Finding
from autograder.checks.results import SLIP_COST, GroupResult, StepResult
from autograder.course.assignment import Assignment
from autograder.gradebook.doubts import Choice, Doubt
from autograder.gradebook.events import CaseRuling, Verb
from autograder.gradebook.grades import Grade
from autograder.text import counted

_MOST_NAMED, _MOST_OUTCOMES, _LONGEST_OUTCOME = 8, 3, 80


def ruled(step: StepResult, rulings: dict[str, CaseRuling]) -> StepResult:
    """Returns the result as it would be with the fair cases confirmed and the unfair ones deleted."""
    if rulings.keys().isdisjoint(step.unconfirmed):
        return step
    fair = [case for case in step.unconfirmed if case in rulings and rulings[case].value == "fair"]
    groups = [_ruled_group(group, fair, rulings) for group in step.groups]
    waiting = {case: step.unconfirmed[case] for group in groups for case in group.waits_on}
    # Those that a case made are known by their evidence, since only the first has a trace.
    evidence = {(finding.call, finding.message): case for case, finding in reversed(step.unconfirmed.items())}
    counting = fair or list(waiting)
    findings = [each for each in step.findings if evidence.get((each.call, each.message)) in (None, *counting)]
    findings = findings or [step.unconfirmed[case] for case in counting[:1]]
    statuses = {group.status for group in groups}
    now_passed = sum(old.status != new.status == "passed" for old, new in zip(step.groups, groups, strict=True))
    gained, full_score = step.max_score * now_passed / len(groups), step.max_score * (1 - SLIP_COST * step.slips)
    is_right = statuses == {"passed"} and not step.slips
    return replace(
        step,
        status="needs_review" if "needs_review" in statuses else "passed" if is_right else "failed",
        score=round(full_score, 6) if statuses == {"passed"} else round(step.score + gained, 2),
        groups=groups,
        unconfirmed=waiting,
        findings=findings,
        message=" ".join(filter(None, [findings[0].message, findings[0].checked_line])) if findings else "",
        mistakes=[finding.mistake for finding in findings if finding.mistake],
        repair=step.repair if findings else None,
    )


def _ruled_group(group: GroupResult, fair: list[str], rulings: dict[str, CaseRuling]) -> GroupResult:
    if not group.waits_on:
        return group
    if any(case in fair for case in group.waits_on):
        return GroupResult(group.title, "failed")
    waiting = [case for case in group.waits_on if case not in rulings]
    return GroupResult(group.title, "needs_review" if waiting else "passed", waiting)


def waits_only_on_cases(step: StepResult) -> bool:
    return bool(step.unconfirmed) and all(group.waits_on for group in step.groups if group.status == "needs_review")


def about_cases(assignment: Assignment, grades: list[Grade]) -> list[Doubt]:
    """Returns one doubt for each group of waiting students, under the case that most of them fail."""
    doubts = []
    for name in assignment.questions:
        counting = (grade for grade in grades if not (grade.ignored or grade.excused or grade.whole_score is not None))
        waiting = [grade for grade in counting if grade.steps[name].is_open and grade.steps[name].unconfirmed]
        while waiting:
            cases = [case for grade in waiting for case in grade.steps[name].unconfirmed]
            case = max(dict.fromkeys(cases), key=cases.count)
            group = [grade for grade in waiting if case in grade.steps[name].unconfirmed]
            waiting = [grade for grade in waiting if case not in grade.steps[name].unconfirmed]
            doubts.append(_about_case(assignment, name, case, group))
    return doubts


def _about_case(assignment: Assignment, step: str, case: str, grades: list[Grade]) -> Doubt:
    findings = [grade.steps[step].unconfirmed[case] for grade in grades]
    who = ", ".join(grade.student for grade in grades[:_MOST_NAMED]) + (", …" if grades[_MOST_NAMED:] else "")
    text = f"In “{assignment.step_titles[step]}”, `{case}` holds up {counted(len(grades), 'student')} ({who})."
    if findings[0].expected:
        text += f" Your answer gives `{findings[0].expected}`."
    if any(theirs := list(dict.fromkeys(map(_outcome, findings)))):
        shown = [f"`{each}`" if each else "no result" for each in theirs[:_MOST_OUTCOMES]]
        text += f" Theirs: {', '.join(shown)}{', …' if theirs[_MOST_OUTCOMES:] else '.'}"
    text += " You have not confirmed that this counts. If it is fair to expect, they lose the points."
    choices = [Choice(Verb.FAIR, case), Choice(Verb.UNFAIR, case)]
    failures = [repr((each.actual, each.error, each.transcript)) for each in findings]
    ways = dict(zip(failures, grades, strict=True))
    return Doubt(step, text, choices, steps=[step], case=case, students=[grade.student for grade in ways.values()])


def _outcome(finding: Finding) -> str:
    """Returns what a student's code gave, stopped with, or printed after the last thing that was typed."""
    printed = takewhile(lambda line: line.typed is None, reversed(finding.transcript))
    text = " ".join(line.text for line in [*printed][::-1])
    return finding.actual or finding.error or (f"…{text[-_LONGEST_OUTCOME:]}" if text[_LONGEST_OUTCOME:] else text)
