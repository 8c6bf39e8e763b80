"""A student's feedback as a notebook: the verdicts first, and then their own work."""

import re

from autograder.course.assignment import Assignment
from autograder.gradebook.answers import GradedNotebooks
from autograder.gradebook.grades import Grade, StepGrade
from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.documents import notebook_json
from autograder.notebooks.safe_html import safe_markdown, safe_outputs
from autograder.reports.pages import number
from autograder.tutor.render import SIGNS, WORDS, details_text


def feedback_notebook(assignment: Assignment, name: str, grade: Grade, notebooks: GradedNotebooks) -> Json:
    texts = [_summary(assignment, grade)]
    if shown := notebooks.cells(name):
        steps = {step: each for step, each in grade.steps.items() if assignment.part_of(step).notebook == name}
        texts += [*(_verdict(step, each) for step, each in steps.items()), "## Your work"]
    else:
        texts += [_quoted(comment) for step in grade.steps.values() for comment in step.comments]
    cells = [Cell(text, "markdown") for text in texts] + [
        _as_returned(cell) for cell in shown if cell.source.strip() and not cell.is_test
    ]
    return notebook_json(cells, assignment.format.metadata(assignment.notebook(name)))


def _summary(assignment: Assignment, grade: Grade) -> str:
    score = f"**{number(grade.score)} of {number(grade.max_score)}**"
    if grade.status == "unreadable":
        score = "**This file could not be read, so it has no grade yet.**"
    elif grade.whole_score is not None:
        score += ". Your instructor gave one score for the whole submission, in place of those below."
    elif grade.pending:
        score += f" so far, with {number(grade.pending)} still to be marked."
    late = [f"{number(grade.penalty)} points were taken off for lateness."] if grade.penalty else []
    comments = [f"From your instructor:\n\n{_quoted(comment)}" for comment in grade.comments]
    notes = [_quoted("\n".join(grade.notes))] if grade.notes else []
    return "\n\n".join([f"# Feedback: {assignment.spec.title}", score, *late, *comments, *notes])


def _verdict(name: str, step: StepGrade) -> str:
    words = step.decided or ("marked by your instructor" if step.marked else WORDS[step.status])
    heading = f"### {SIGNS[step.status]} `{name}`: {number(step.score)} / {number(step.max_score)}, {words}"
    items = [f"{number(item.points)}: {item.text}" for part in step.parts for item in part.rubric]
    details = [_quoted(text)] if (text := "\n".join([details_text(step), *items]).strip()) else []
    return "\n\n".join([heading, *details, *(f"Your instructor:\n\n{_quoted(comment)}" for comment in step.comments)])


def _quoted(text: str) -> str:
    """The text as a Markdown code block, with a fence longer than any run of backticks in it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _as_returned(cell: Cell) -> Cell:
    if cell.kind == "code":
        # At the end, so that lines keep their numbers.
        counted = f"\n\n# (This is cell {cell.number}.)" if cell.number else ""
        return Cell(cell.source.rstrip() + counted, outputs=safe_outputs(cell.outputs))
    return Cell(safe_markdown(cell.source, cell.attachments), "markdown")
