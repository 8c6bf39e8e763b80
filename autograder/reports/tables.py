"""The class's results as results.json, as grades.csv, and as a table for the terminal."""

import csv
import io
from dataclasses import dataclass

from pydantic import TypeAdapter

from autograder.course.assignment import Assignment
from autograder.gradebook.grades import Grade
from autograder.reports.pages import number


@dataclass
class _Results:
    format: int
    assignment: str
    submissions: list[Grade]
    missing: list[str]
    warnings: list[str]


_SIGNS = {"passed": "+", "failed": "x", "not_attempted": ".", "needs_review": "?"}


def results_json(id: str, grades: list[Grade], missing: list[str], warnings: list[str]) -> bytes:
    return TypeAdapter(_Results).dump_json(_Results(1, id, grades, missing, warnings), indent=1) + b"\n"


def as_text(cell: str) -> str:
    """Text that no spreadsheet will take for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell


def grades_csv(assignment: Assignment, grades: list[Grade]) -> bytes:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(
        [
            "student",
            "name",
            "roster_id",
            "source",
            "status",
            "score",
            "max_score",
            "pending",
            "late_days",
            "penalty",
            *assignment.points,
        ]
    )
    for row in grades:
        steps = ["" if step.pending and not step.score else number(step.score) for step in row.steps.values()]
        score = "" if row.status == "unreadable" else number(row.score)
        names = map(as_text, [row.student, row.name, row.roster_id, row.source])
        table.writerow(
            [
                *names,
                row.status,
                score,
                number(row.max_score),
                number(row.pending),
                row.late_days,
                number(row.penalty),
                *steps,
            ]
        )
    # Excel needs the byte order mark to read accents, and only then.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def terminal_table(assignment: Assignment, grades: list[Grade]) -> str:
    automatic = assignment.automatic_steps
    rows = [["Student", "Score", "Pending", "Steps", "Notes"]]
    for row in grades:
        if row.status == "unreadable":
            rows.append([row.label[:40], "-", "-", "", "unreadable: " + row.reason])
            continue
        signs = " ".join(_SIGNS[row.steps[name].status] for name in automatic)
        mistakes = ", ".join(dict.fromkeys(id for step in row.steps.values() for id in step.mistakes[:1]))
        note = (
            "NEEDS REVIEW " * (row.status == "needs_review")
            + f"late -{number(row.penalty)} " * bool(row.penalty)
            + (mistakes if len(mistakes) < 70 else mistakes[:67] + "...")
        )
        rows.append([row.label[:40], f"{number(row.score)}/{number(row.max_score)}", number(row.pending), signs, note])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]
    key = "+ passed, x failed, . not attempted, ? needs review"
    return "\n".join([*lines, "", f"Steps, in order: {', '.join(automatic)} ({key})"])
