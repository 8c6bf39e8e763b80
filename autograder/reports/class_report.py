"""The class report: what needs the instructor, and what the class found hard."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from autograder.checks.failures import Finding
from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment
from autograder.gradebook.grades import Standing
from autograder.notebooks.alignment import StudentNotebook
from autograder.reports.pages import render_page
from autograder.roster.attendance import Attendance

_BINS = 10
_MOST_CLUSTERS = 25


@dataclass
class Cluster:
    """The students who failed a step in one way, with the first of them as the example."""

    step: str
    mistake: str | None
    students: list[Standing]
    example: StepResult
    code: str = ""


def class_report(
    assignment: Assignment,
    standings: list[Standing],
    attendance: Attendance,
    warnings: list[str],
    due: str,
    work_of: Callable[[str], StudentNotebook | None],
) -> str:
    readable = [row for row in standings if row.status != "unreadable"]
    clusters = _clusters([row for row in readable if not row.teammate_of])
    named = [cluster for cluster in clusters if cluster.mistake][:_MOST_CLUSTERS]
    unnamed = [cluster for cluster in clusters if not cluster.mistake][:_MOST_CLUSTERS]
    for cluster in named + unnamed:
        cluster.code = _code(cluster, work_of(cluster.students[0].student))
    automatic = [part.step for part in assignment.parts if part.kind != "manual"]
    return render_page(
        "report.html",
        assignment=assignment,
        standings=standings,
        due=due,
        warnings=warnings,
        missing=attendance.missing,
        open_cases=[(row, row.reason) for row in standings if row.status != "graded"],
        to_mark=[row for row in standings if row.status == "graded" and row.pending],
        clocked=[row for row in readable if any(step.hit_clock for step in row.steps.values())],
        median=median(row.score for row in readable) if readable else 0,
        histogram=_histogram([row.score for row in readable], assignment.max_score),
        readable=len(readable),
        passes={name: sum(row.steps[name].status == "passed" for row in readable) for name in automatic},
        named=named,
        unnamed=unnamed,
    )


def _histogram(scores: list[float], most: float) -> list[tuple[float, int]]:
    """Each bin's lowest score and its count."""
    bins = [min(max(int(score * _BINS / (most or 1) + 1e-9), 0), _BINS - 1) for score in scores]
    return [(most * number / _BINS, bins.count(number)) for number in range(_BINS)]


def _behaviour(finding: Finding) -> tuple[str, ...]:
    """What two failures share if their code does the same, however it is worded."""
    if finding.mistake:
        return (finding.mistake,)
    return finding.call, finding.actual, finding.error.partition(":")[0], re.sub(r"\d+", "#", finding.message)


def _clusters(standings: list[Standing]) -> list[Cluster]:
    found: dict[tuple[str, ...], list[tuple[Standing, Finding]]] = defaultdict(list)
    for row in standings:
        for name, step in row.steps.items():
            for finding in step.findings if step.status == "failed" else ():
                found[name, *_behaviour(finding)].append((row, finding))
    return [
        Cluster(key[0], rows[0][1].mistake, [row for row, _ in rows], StepResult("failed", 0, 0, findings=[rows[0][1]]))
        for key, rows in sorted(found.items(), key=lambda item: -len(item[1]))
    ]


def _code(cluster: Cluster, work: StudentNotebook | None) -> str:
    for number, first, last in cluster.students[0].steps[cluster.step].graded_lines[-1:]:
        if work and (cell := work.code.cell(number)):
            return "\n".join(cell.source.split("\n")[first - 1 : last][:60])
    return ""
