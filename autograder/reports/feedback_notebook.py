"""A student's feedback as a notebook: the verdicts first, and then their own work."""

import re
from dataclasses import replace

from autograder.course.assignment import Assignment
from autograder.gradebook.answers import GradedNotebooks
from autograder.gradebook.grades import Grade, StepGrade
from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.documents import notebook_json
from autograder.notebooks.safe_html import safe_markdown, safe_outputs
from autograder.notebooks.saved_runs import notebook_outputs
from autograder.reports.feedback_model import Card, Feedback, feedback_on
from autograder.tutor.render import SIGNS, details_text


def feedback_notebook(assignment: Assignment, name: str, grade: Grade, notebooks: GradedNotebooks) -> Json:
    """Returns the feedback on the notebook called `name`, for a platform that takes back only a notebook."""
    is_unreadable = grade.status == "unreadable" or (notebooks.aligned is None and not notebooks.executed)
    feedback = feedback_on(assignment, name, grade, notebooks, is_unreadable)
    cells = _summary(feedback) + [cell for card in feedback.automatic for cell in _card(card)]
    if feedback.written:
        cells += [_text("## Marked by hand"), *(cell for card in feedback.written for cell in _card(card))]
    if feedback.notes:
        cells += [_text("## How your file was read"), _quoted("\n".join(feedback.notes))]
    if work := [_as_returned(cell) for cell in notebooks.cells(name) if cell.source.strip() and not cell.is_test]:
        cells += [_text("## Your work"), *work]
    return notebook_json(cells, assignment.format.metadata(assignment.notebook(name)))


def _summary(feedback: Feedback) -> list[Cell]:
    texts = [f"# Feedback: {feedback.title}"]
    if feedback.score:
        texts.append(" ".join([f"**{feedback.score} of {feedback.out_of}**", *feedback.score_remarks]))
    texts += [text for _, text in feedback.notices]
    texts += [f"The best place to start is **{feedback.start.title}**."] if feedback.start else []
    comments = [_text(f"**From your instructor**\n\n{comment}") for comment in feedback.comments]
    return [_text("\n\n".join(texts)), *comments]


def _card(card: Card) -> list[Cell]:
    outcome = ", ".join(filter(None, [card.points, card.verdict]))
    cells = [_text("\n\n".join([f"### {SIGNS[card.status]} {card.title}: {outcome}", *card.remarks]))]
    cells += [_text(cell.source, cell) for cell in card.question]
    if card.part.kind != "manual" and (details := _details(card.step)):
        cells.append(_quoted(details))
    if card.test_code:
        cells.append(_quoted(card.test_code))
    if card.printed:
        cells.append(Cell("# Shown during this test:", outputs=safe_outputs(card.printed.outputs)))
    if said := [f"**{points}** {text}" for points, text in card.rubric] + card.comments:
        cells.append(_text("\n\n".join(["**Your instructor:**", *said])))
    return cells


def _details(step: StepGrade) -> str:
    """Returns as text all that the page says under a step's heading, including what it folds."""
    texts = [details_text(step)]
    for finding in step.findings[1:]:
        message = f"{finding.message} {finding.checked_line}".strip()
        texts.append(details_text(replace(step, findings=[finding], message=message, charts=[], notes=[])))
    if step.status != "passed" and len(step.groups) > 1:
        texts.append("\n".join(f"{SIGNS[group.status]} {group.title}" for group in step.groups))
    return "\n\n".join(texts).strip()


def _text(markdown: str, origin: Cell | None = None) -> Cell:
    return Cell(safe_markdown(markdown, origin.attachments if origin else {}), "markdown")


def _quoted(text: str) -> Cell:
    """Returns a Markdown code block, with a fence longer than any run of backticks in the text."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return Cell(f"{fence}text\n{text}\n{fence}", "markdown")


def _as_returned(cell: Cell) -> Cell:
    if cell.kind != "code":
        return _text(cell.source, cell)
    counted = f"\n\n# (This is cell {cell.number}.)" if cell.number else ""  # Last, so that lines keep their numbers.
    return Cell(cell.source.rstrip() + counted, outputs=notebook_outputs(cell))
