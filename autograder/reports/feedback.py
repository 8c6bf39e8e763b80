"""One student's feedback page: their code beside the verdicts."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from typing import Any

from markupsafe import Markup
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from autograder.checks.cells import Cell
from autograder.course.assignment import Assignment
from autograder.intake.alignment import Work
from autograder.reports.pages import render_page
from autograder.reports.standing import MarkedStep, Standing

_LONGEST_HIGHLIGHTED = 20_000
_STYLES = [
    (Comment, "c"),
    (String, "s"),
    (Number, "n"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Name.Function, "f"),
    (Name.Builtin, "b"),
]
_lexer = PythonLexer()
_style_of: dict[object, str] = {}


@dataclass
class Listing:
    title: str
    lines: list[tuple[int, Markup, bool]]


@dataclass
class Row:
    """Steps that were judged on the same code."""

    steps: dict[str, MarkedStep]
    listings: list[Listing]
    answers: list[str] = field(default_factory=list)


def feedback_page(assignment: Assignment, standing: Standing, work: Work | None) -> str:
    cells = {cell.number: cell for cell in work.code.cells} if work else {}
    coloured = {number: _highlight(cell.source) for number, cell in cells.items()}
    marked = {(f.cell, f.line) for step in standing.steps.values() for f in step.findings}

    def listing(cell: Cell, first: int, last: int) -> Listing:
        lines = list(enumerate(coloured[cell.number], 1))[first - 1 : last]
        offset = (cell.first_line or 1) - 1
        title = "From your file" if cell.first_line else f"Cell {cell.number}"
        return Listing(title, [(number + offset, text, (cell.number, number) in marked) for number, text in lines])

    rows: list[Row] = []
    previous = None
    for name, step in standing.steps.items():
        if step.graded_lines and step.graded_lines == previous:
            rows[-1].steps[name] = step
        else:
            listings = [
                listing(cells[number], first, last) for number, first, last in step.graded_lines if number in cells
            ]
            rows.append(Row({name: step}, listings, _written(assignment, name, work)))
        previous = step.graded_lines
    manual = {part.step for part in assignment.parts if part.kind == "manual"}
    return render_page(
        "feedback.html",
        title=assignment.spec.title,
        standing=standing,
        rows=sorted(rows, key=lambda row: not manual.isdisjoint(row.steps)),
        start=next((name for name, step in standing.steps.items() if step.findings and step.status == "failed"), None),
        notebook=[listing(cell, 1, len(coloured[number])) for number, cell in cells.items()],
    )


def _written(assignment: Assignment, step: str, work: Work | None) -> list[str]:
    ids = [part.cell.grade_id for part in assignment.parts if part.step == step and part.kind == "manual"]
    return [cell.source for cell in work.own_cells if cell.grade_id in ids] if work else []


def _highlight(source: str) -> list[Markup]:
    if len(source) > _LONGEST_HIGHLIGHTED:
        return [Markup(escape(line[:1000])) for line in source.split("\n")]
    parts = []
    tokens: Iterable[tuple[int, Any, str]] = _lexer.get_tokens_unprocessed(source)
    for _, token, text in tokens:
        if token not in _style_of:
            _style_of[token] = next((style for kind, style in _STYLES if token in kind), "")
        text, start = escape(text, quote=False), f'<i class="{_style_of[token]}">'
        parts.append(start + text.replace("\n", f"</i>\n{start}") + "</i>" if _style_of[token] else text)
    return [Markup(line) for line in "".join(parts).split("\n")]
