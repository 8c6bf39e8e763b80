"""The class report: what needs the instructor, and what the class found hard."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from textwrap import shorten

from autograder.checks.failures import Finding
from autograder.checks.results import StepResult
from autograder.gradebook.book import Book
from autograder.gradebook.changes import ScoreChanges
from autograder.gradebook.doubts import Doubt
from autograder.gradebook.grades import Grade, points_on_offer
from autograder.reports.pages import render_page
from autograder.text import in_backticks

MARKING_PORT = 8877
_BINS = 10
_MOST_GROUPS = 25
_LONGEST_QUOTED = 45


@dataclass
class Addresses:
    """The URLs of a student's page for a notebook, and of the assignment on the marking site.

    Only a report that the site serves has a `script`. One on disk has its script inline.
    """

    page_of: Callable[[str, str], str]
    site: str
    script: str = ""


@dataclass
class FailureGroup:
    """The students who failed a step in one way, with the first of them as the example."""

    step: str
    mistake: str | None
    students: list[Grade]
    example: StepResult
    code: str = ""

    @property
    def summary(self) -> str:
        """The group's heading: its failing call and what came of it, or else the start of the student's message."""
        finding = self.example.findings[0]
        call = in_backticks(finding.call, _LONGEST_QUOTED)
        if finding.call and finding.error:
            return f"{call} stops with {finding.error.partition(':')[0]}"
        if finding.call and finding.actual:
            return f"{call} gives {in_backticks(finding.actual, _LONGEST_QUOTED)}"
        return shorten(finding.message, 90, placeholder="…")


def class_report(
    book: Book,
    grades: list[Grade],
    moved: ScoreChanges,
    warnings: list[str],
    doubts: list[tuple[Doubt, str]],
    addresses: Addresses,
    similar_pairs: int,
) -> str:
    """Returns the report as HTML. Each of the `doubts` has the command that settles it."""
    assignment = book.assignment
    readable = [row for row in grades if row.status != "unreadable" and not row.ignored]
    own = [row for row in readable if not row.teammate_of]
    groups = _groups(own)
    named = [group for group in groups if group.mistake][:_MOST_GROUPS]
    unnamed = [group for group in groups if not group.mistake][:_MOST_GROUPS]
    for group in named + unnamed:
        group.code = _code(group, book)
    unfinished, automatic = [row for row in readable if not row.is_final], assignment.automatic_steps
    counting = [row for row in readable if not row.excused]
    scores = [row.score for row in counting]
    most = points_on_offer(assignment, grades)
    return render_page(
        "report.html",
        assignment=assignment,
        grades=grades,
        due=str(book.deadlines),
        warnings=warnings,
        doubts=doubts,
        by_id={row.student: row for row in grades},
        moved=[change for change in moved.new if not change.is_first_marking],
        first_marks=[change for change in moved.new if change.is_first_marking],
        moved_earlier=moved.earlier[::-1],
        missing=book.missing,
        to_mark=[row for row in unfinished if any(step.status == "pending" for step in row.steps.values())],
        clocked=[row for row in readable if any(step.hit_clock for step in row.steps.values())],
        median=median(scores or [0]),
        most=most,
        histogram=_histogram(scores, most),
        counting=len(counting),
        passes={name: sum(row.steps[name].status == "passed" for row in counting) for name in automatic},
        rulings={name: book.record.ruling_on(name) for name in automatic},
        repaired=[row for row in own if row.repairs],
        addresses=addresses,
        command=f"autograder mark{book.folder.out_option}",
        similar_pairs=similar_pairs,
        named=named,
        unnamed=unnamed,
        changes=_changes(own),
    )


def _histogram(scores: list[float], most: float) -> list[tuple[float, int]]:
    """Returns each bin's lowest score and its count."""
    bins = [min(max(int(score * _BINS / (most or 1) + 1e-9), 0), _BINS - 1) for score in scores]
    return [(most * number / _BINS, bins.count(number)) for number in range(_BINS)]


def _behaviour(finding: Finding) -> tuple[str, ...]:
    """Returns a key that two failures share if their code does the same, however it is worded."""
    if finding.mistake:
        return (finding.mistake,)
    return finding.call, finding.actual, finding.error.partition(":")[0], re.sub(r"\d+", "#", finding.message)


def _groups(grades: list[Grade]) -> list[FailureGroup]:
    found: dict[tuple[str, ...], FailureGroup] = {}
    for row in grades:
        for name, step in row.steps.items():
            for finding in step.findings if step.status == "failed" else ():
                new = FailureGroup(name, finding.mistake, [], StepResult("failed", 0, 0, findings=[finding]))
                found.setdefault((name, *_behaviour(finding)), new).students.append(row)
    return sorted(found.values(), key=lambda group: -len(group.students))


def _changes(grades: list[Grade]) -> list[tuple[str, str, list[Grade]]]:
    """Each change behind a checked line, with its step and the students whom it would help, the commonest first."""
    found: dict[tuple[str, str], list[Grade]] = defaultdict(list)
    for row in grades:
        for name, step in row.steps.items():
            if step.repair:
                found[name, step.repair.change].append(row)
    return sorted(((*key, rows) for key, rows in found.items()), key=lambda each: -len(each[2]))


def _code(group: FailureGroup, book: Book) -> str:
    example, part = group.students[0], book.assignment.part_of(group.step)
    for number, first, last in example.steps[group.step].graded_lines[-1:]:
        if cell := book.notebooks(example.student).numbered(part).get(number):
            return "\n".join(cell.source.split("\n")[first - 1 : last][:60])
    return ""
