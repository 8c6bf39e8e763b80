"""The class's results as results.json and as grades.csv."""

import csv
import io
from dataclasses import dataclass

from pydantic import TypeAdapter

from autograder.course.assignment import Assignment
from autograder.gradebook.changes import Change
from autograder.gradebook.grades import Grade
from autograder.reports.pages import number
from autograder.similarity.pairs import Pair

_COLUMNS = ["student", "name", "roster_id", "source", "status", "score", "max_score", "pending", "late_days", "penalty"]


@dataclass
class _AboutClass:
    format: int
    assignment: str
    missing: list[str]
    warnings: list[str]
    changes: list[Change]
    similar: list[Pair]


def results_json(
    id: str, grades: list[Grade], missing: list[str], warnings: list[str], changes: list[Change], similar: list[Pair]
) -> bytes:
    """Each grade is serialised already, for its digest, and that is most of the work. So they are spliced in."""
    about = _AboutClass(1, id, missing, warnings, changes, similar)
    start = TypeAdapter(_AboutClass).dump_json(about, indent=1, exclude={"similar": {"__all__": {"prints"}}})
    submissions = b",\n  ".join(grade.json for grade in grades)
    return b'%s,\n "submissions": [\n  %s\n ]\n}\n' % (start.removesuffix(b"\n}"), submissions)


def as_text(cell: str) -> str:
    """Text that no spreadsheet will take for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell


def grades_csv(assignment: Assignment, grades: list[Grade]) -> bytes:
    table: list[list[str]] = [[*_COLUMNS, *map(as_text, assignment.points)]]
    for row in grades:
        steps = ["" if step.pending and not step.score else number(step.score) for step in row.steps.values()]
        score = "" if row.status == "unreadable" else number(row.score)
        names = map(as_text, [row.student, row.name, row.roster_id, row.source])
        figures = map(number, [row.max_score, row.pending, row.late_days, row.penalty])
        table.append([*names, row.standing, score, *figures, *steps])
    return as_csv(table)


def as_csv(table: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(table)
    # Excel needs the byte order mark to read accents, and only then.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
