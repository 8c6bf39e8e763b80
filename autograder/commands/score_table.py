"""A class's grades as a table in the terminal."""

import textwrap

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autograder.course.assignment import Assignment
from autograder.gradebook.grades import Grade
from autograder.reports.pages import number

_SIGNS = {
    "passed": ("+", "green"),
    "failed": ("x", "red"),
    "not_attempted": (".", "dim"),
    "needs_review": ("?", "yellow"),
}
_WIDTH_IN_A_FILE = 400


def print_scores(assignment: Assignment, grades: list[Grade]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)  # Students' names stay text.
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_FILE
    table = Table(box=None, pad_edge=False)
    for heading in ("Student", "Score", "Pending", "Steps", "Notes"):
        table.add_column(heading, overflow="fold")
    for grade in grades:
        table.add_row(grade.label[:40], *_cells(grade, assignment.automatic_steps))
    key = ", ".join(f"{sign} {status.replace('_', ' ')}" for status, (sign, _) in _SIGNS.items())
    console.print(f"\n{assignment.spec.title}\n")
    console.print(table)
    console.print(f"\nSteps, in order: {', '.join(assignment.automatic_steps)} ({key})")


def _cells(grade: Grade, steps: list[str]) -> list[str | Text]:
    if grade.status == "unreadable":
        return ["-", "-", "", f"unreadable: {grade.reason}"]
    signs = Text(" ").join(Text(*_SIGNS[grade.steps[name].status]) for name in steps)
    return [f"{number(grade.score)}/{number(grade.max_score)}", number(grade.pending), signs, _notes(grade)]


def _notes(grade: Grade) -> str:
    notes = []
    if grade.ignored or grade.excused:
        notes.append("ignored" if grade.ignored else "excused")
    elif grade.status == "needs_review":
        notes.append("NEEDS REVIEW")
    if grade.repairs:
        notes.append("repaired")
    if grade.penalty:
        notes.append(f"late -{number(grade.penalty)}")
    mistakes = dict.fromkeys(step.mistakes[0] for step in grade.steps.values() if step.mistakes)
    notes.append(textwrap.shorten(", ".join(mistakes), 70, placeholder=" ..."))
    return " ".join(notes)
