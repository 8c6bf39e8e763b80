"""One student's feedback page: their code beside the verdicts."""

from dataclasses import dataclass, field

from markupsafe import Markup

from autograder.course.assignment import Assignment
from autograder.gradebook.grades import Grade, StepGrade
from autograder.notebooks.alignment import StudentNotebook
from autograder.notebooks.cells import Cell
from autograder.reports.highlighting import highlighted_lines
from autograder.reports.pages import render_page


@dataclass
class Listing:
    title: str
    lines: list[tuple[int, Markup, bool]]


@dataclass
class Row:
    """Steps that were judged on the same code."""

    steps: dict[str, StepGrade]
    listings: list[Listing]
    answers: list[str] = field(default_factory=list)


def feedback_page(assignment: Assignment, grade: Grade, notebook: StudentNotebook | None) -> str:
    cells = {cell.number: cell for cell in notebook.code.cells} if notebook else {}
    coloured = {number: highlighted_lines(cell.source) for number, cell in cells.items()}
    marked = {(f.cell, f.line) for step in grade.steps.values() for f in step.findings}

    def listing(cell: Cell, first: int, last: int) -> Listing:
        lines = list(enumerate(coloured[cell.number], 1))[first - 1 : last]
        offset = (cell.first_line or 1) - 1
        title = "From your file" if cell.first_line else f"Cell {cell.number}"
        return Listing(title, [(number + offset, text, (cell.number, number) in marked) for number, text in lines])

    rows: list[Row] = []
    previous = None
    for name, step in grade.steps.items():
        if step.graded_lines and step.graded_lines == previous:
            rows[-1].steps[name] = step
        else:
            listings = [
                listing(cells[number], first, last) for number, first, last in step.graded_lines if number in cells
            ]
            rows.append(Row({name: step}, listings, _written(assignment, name, notebook)))
        previous = step.graded_lines
    manual = {part.step for part in assignment.parts if part.kind == "manual"}
    return render_page(
        "feedback.html",
        title=assignment.spec.title,
        grade=grade,
        bonuses=assignment.bonuses,
        rows=sorted(rows, key=lambda row: not manual.isdisjoint(row.steps)),
        start=next((name for name, step in grade.steps.items() if step.findings and step.status == "failed"), None),
        notebook=[listing(cell, 1, len(coloured[number])) for number, cell in cells.items()],
    )


def _written(assignment: Assignment, step: str, notebook: StudentNotebook | None) -> list[str]:
    ids = [part.cell.grade_id for part in assignment.parts if part.step == step and part.kind == "manual"]
    return [cell.source for cell in notebook.own_cells if cell.grade_id in ids] if notebook else []
