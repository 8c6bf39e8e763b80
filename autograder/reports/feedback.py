"""A student's feedback page for one notebook: their code and its outputs, beside the verdicts."""

from dataclasses import dataclass, field, replace

from markupsafe import Markup

from autograder.course.assignment import Assignment, Part
from autograder.gradebook.graded_notebooks import GradedNotebooks
from autograder.gradebook.grades import Grade, StepGrade
from autograder.grading.by_cells.hiding import has_hidden_part
from autograder.notebooks.cells import Cell
from autograder.notebooks.sanitising import markdown_as_html, output_as_html, safe_outputs
from autograder.reports.highlighting import highlighted_lines
from autograder.reports.pages import render_page


@dataclass
class Listing:
    """Lines of code, each with its number and whether it is pointed at, or else `text`."""

    title: str
    lines: list[tuple[int, Markup, bool]] = field(default_factory=list)
    text: Markup = Markup()
    outputs: list[Markup] = field(default_factory=list)


@dataclass
class Row:
    """Steps that were judged on the same code."""

    steps: dict[str, StepGrade]
    listings: list[Listing]


def feedback_page(
    assignment: Assignment, name: str, grade: Grade, notebooks: GradedNotebooks, is_unreadable: bool
) -> str:
    """`name` is the notebook's."""
    steps = {step: grade.steps[step] for step in grade.steps if assignment.part_of(step).notebook == name}
    lister = Lister({(finding.cell, finding.line) for step in steps.values() for finding in step.findings})
    rows: list[Row] = []
    previous = None
    for step_name, step in steps.items():
        parts = [part for part in assignment.parts if part.step == step_name]
        if not step.graded_lines or step.graded_lines != previous:
            rows.append(Row({}, _graded_code(step, parts[0], notebooks, lister)))
        rows[-1].steps[step_name] = step
        rows[-1].listings += _own_cells(step, parts, notebooks, lister)
        previous = step.graded_lines
    manual = {part.step for part in assignment.parts if part.kind == "manual"}
    rest = [cell for cell in notebooks.cells(name) if _is_worth_listing(cell)]
    return render_page(
        "feedback.html",
        title=assignment.spec.title,
        part=name if len(assignment.notebooks) > 1 else "",
        steps=steps,
        grade=grade,
        is_unreadable=is_unreadable,
        bonuses=assignment.bonuses,
        rows=sorted(rows, key=lambda row: not manual.isdisjoint(row.steps)),
        start=next((step for step in steps if steps[step].findings and steps[step].status == "failed"), None),
        notebook=[lister.whole(cell, with_outputs=assignment.runs_cells) for cell in rest],
    )


class Lister:
    """It shows each cell's outputs once, since plots are large."""

    def __init__(self, pointed_at: set[tuple[int, int]]) -> None:
        self._pointed_at = pointed_at
        self._with_outputs: set[tuple[int, str]] = set()

    def lines(self, cell: Cell, first: int, last: int) -> Listing:
        lines = list(enumerate(highlighted_lines(cell.source), 1))[first - 1 : last]
        offset = (cell.first_line or 1) - 1
        title = "From your file" if cell.first_line else f"Cell {cell.number}"
        return Listing(title, [(n + offset, text, (cell.number, n) in self._pointed_at) for n, text in lines])

    def whole(self, cell: Cell, with_outputs: bool = True) -> Listing:
        if cell.kind != "code":
            return Listing("Your text", text=Markup(markdown_as_html(cell.source, cell.attachments)))
        listing = self.lines(cell, 1, cell.source.count("\n") + 1)
        if with_outputs and (cell.number, cell.grade_id) not in self._with_outputs:
            self._with_outputs.add((cell.number, cell.grade_id))
            listing.outputs = [Markup(output_as_html(output)) for output in safe_outputs(cell.outputs)]
        return listing


def _graded_code(step: StepGrade, part: Part, notebooks: GradedNotebooks, lister: Lister) -> list[Listing]:
    cells = notebooks.numbered(part)
    shown = [(cells[number], first, last) for number, first, last in step.graded_lines if number in cells]
    return [
        lister.whole(cell) if part.kind == "test" else lister.lines(cell, first, last) for cell, first, last in shown
    ]


def _own_cells(step: StepGrade, parts: list[Part], notebooks: GradedNotebooks, lister: Lister) -> list[Listing]:
    """A written answer, or what a test that failed had to say. A hidden one may have printed its own cases."""
    listings = []
    for part in parts:
        cell = notebooks.labelled(part)
        if cell and part.kind == "manual" and cell.is_answer and step.status != "not_attempted":
            listings.append(replace(lister.whole(cell), title="Your answer"))
        elif cell and part.kind == "test" and step.status == "failed" and not has_hidden_part(part.cell):
            said = [
                output
                for output in cell.outputs
                if output.get("name") == "stdout" or output["output_type"] == "display_data"
            ]
            if outputs := lister.whole(replace(cell, outputs=said)).outputs:
                listings.append(Listing(f"Shown during the test {part.cell.grade_id}", outputs=outputs))
    return listings


def _is_worth_listing(cell: Cell) -> bool:
    if cell.kind == "code":
        return bool(cell.number)
    # A picture that the student added outside the answer cells.
    return not cell.grade_id and bool(cell.attachments) and cell.source != cell.released
