"""A student's feedback as an HTML page: their code and its outputs, beside the verdicts."""

from dataclasses import dataclass, replace

from autograder.course.assignment import Assignment
from autograder.gradebook.answers import GradedNotebooks
from autograder.gradebook.grades import Grade
from autograder.notebooks.cells import Cell
from autograder.reports.feedback_model import Card, feedback_on
from autograder.reports.listings import Lister, Listing, graded_code
from autograder.reports.pages import render_page


@dataclass
class Row:
    """Questions that were judged on the same work."""

    cards: list[Card]
    listings: list[Listing]


def feedback_page(
    assignment: Assignment, name: str, grade: Grade, notebooks: GradedNotebooks, is_unreadable: bool
) -> str:
    """Returns the HTML page for the notebook called `name`."""
    feedback = feedback_on(assignment, name, grade, notebooks, is_unreadable)
    lister = Lister({(finding.cell, finding.line) for card in feedback.automatic for finding in card.step.findings})
    automatic = _rows(feedback.automatic, notebooks, lister)
    written = [
        Row([card], [replace(lister.whole(cell), title="Your answer") for cell in card.answer])
        for card in feedback.written
    ]
    rest = [cell for cell in notebooks.cells(name) if _is_worth_listing(cell) and not is_unreadable]
    return render_page(
        "feedback.html",
        feedback=feedback,
        grade=grade,
        automatic=automatic,
        written=written,
        notebook=[lister.whole(cell, with_outputs=name in notebooks.executed) for cell in rest],
    )


def _rows(cards: list[Card], notebooks: GradedNotebooks, lister: Lister) -> list[Row]:
    rows: list[Row] = []
    previous = None
    for card in cards:
        if not card.step.graded_lines or card.step.graded_lines != previous:
            rows.append(Row([], graded_code(card.step, card.part, notebooks, lister)))
        rows[-1].cards.append(card)
        if card.test_code:
            rows[-1].listings.append(replace(lister.whole(Cell(card.test_code)), title=f"The test of {card.title}"))
        if card.printed and (outputs := lister.whole(card.printed).outputs):
            rows[-1].listings.append(Listing(f"Shown during the test of {card.title}", outputs=outputs))
        previous = card.step.graded_lines
    return rows


def _is_worth_listing(cell: Cell) -> bool:
    if cell.kind == "code":
        return bool(cell.number)
    # A picture that the student added outside the answer cells.
    return not cell.grade_id and bool(cell.attachments) and cell.source != cell.released
