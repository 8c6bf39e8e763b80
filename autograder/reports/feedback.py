"""A student's feedback page for one notebook: their code and its outputs, beside the verdicts."""

from dataclasses import dataclass, replace

from markupsafe import Markup

from autograder.course.assignment import Assignment, Part, SourceNotebook
from autograder.course.source import question_above
from autograder.gradebook.answers import GradedNotebooks, written_answer
from autograder.gradebook.grades import Grade, PartGrade, StepGrade
from autograder.notebooks.cells import Cell
from autograder.notebooks.regions import has_hidden_part
from autograder.notebooks.safe_html import markdown_as_html
from autograder.reports.listings import Lister, Listing, graded_code
from autograder.reports.pages import render_page


@dataclass
class Row:
    """Steps that were judged on the same code."""

    steps: dict[str, StepGrade]
    listings: list[Listing]


@dataclass
class Written:
    """A question that is marked by hand."""

    step: StepGrade
    mark: PartGrade
    question: list[Markup]
    answer: list[Listing]

    @property
    def status(self) -> str:
        if self.step.decided or self.mark.score is None:
            return self.step.status
        return shown_status("passed" if self.mark.score >= self.mark.max_score else "failed", self.mark.score)


def shown_status(status: str, score: float) -> str:
    """The status for the page, where 2.5 out of 3 is "partly" and not "failed"."""
    return "partly" if status == "failed" and score > 0 else status


def feedback_page(
    assignment: Assignment, name: str, grade: Grade, notebooks: GradedNotebooks, is_unreadable: bool
) -> str:
    """The HTML page for the notebook called `name`."""
    source = assignment.notebook(name)
    parts = [part for part in assignment.parts if part.notebook == name]
    steps = {part.step: grade.steps[part.step] for part in parts}
    lister = Lister({(finding.cell, finding.line) for step in steps.values() for finding in step.findings})
    rows = _rows([part for part in parts if part.kind != "manual"], steps, notebooks, lister)
    written = [_written(part, steps[part.step], source, notebooks, lister) for part in parts if part.kind == "manual"]
    rest = [cell for cell in notebooks.cells(name) if _is_worth_listing(cell)]
    return render_page(
        "feedback.html",
        title=assignment.spec.title,
        part=name if len(assignment.notebooks) > 1 else "",
        steps=steps,
        grade=grade,
        is_unreadable=is_unreadable,
        bonuses=assignment.bonuses,
        rows=rows,
        written=written,
        status_of=lambda step: shown_status(step.status, step.score) if step.marked else step.status,
        start=next((step for step in steps if steps[step].findings and steps[step].status == "failed"), None),
        notebook=[lister.whole(cell, with_outputs=name in notebooks.executed) for cell in rest],
    )


def _rows(parts: list[Part], steps: dict[str, StepGrade], notebooks: GradedNotebooks, lister: Lister) -> list[Row]:
    rows: list[Row] = []
    previous = None
    for part in parts:
        step = steps[part.step]
        if not step.graded_lines or step.graded_lines != previous:
            rows.append(Row({}, graded_code(step, part, notebooks, lister)))
        rows[-1].steps[part.step] = step
        rows[-1].listings += _shown_by_test(step, part, notebooks, lister)
        previous = step.graded_lines
    return rows


def _shown_by_test(step: StepGrade, part: Part, notebooks: GradedNotebooks, lister: Lister) -> list[Listing]:
    """The output of a failed test, unless it has a hidden part, which may have printed its cases."""
    cell = notebooks.labelled(part) if part.kind == "test" and step.status == "failed" else None
    if cell is None or has_hidden_part(part.cell):
        return []
    said = [each for each in cell.outputs if each.get("name") == "stdout" or each["output_type"] == "display_data"]
    outputs = lister.whole(replace(cell, outputs=said)).outputs
    return [Listing(f"Shown during the test {part.cell.grade_id}", outputs=outputs)] if outputs else []


def _written(
    part: Part, step: StepGrade, source: SourceNotebook, notebooks: GradedNotebooks, lister: Lister
) -> Written:
    cells, is_sure = written_answer(part.cell, source, notebooks) if part.cell.is_answer else ([], True)
    return Written(
        step,
        next(each for each in step.parts if each.id == part.cell.grade_id),
        [Markup(markdown_as_html(cell.source, cell.attachments)) for cell in question_above(part.cell, source.cells)],
        [replace(lister.whole(cell), title="Your answer") for cell in cells if is_sure and not cell.is_saved_pictures],
    )


def _is_worth_listing(cell: Cell) -> bool:
    if cell.kind == "code":
        return bool(cell.number)
    # A picture that the student added outside the answer cells.
    return not cell.grade_id and bool(cell.attachments) and cell.source != cell.released
