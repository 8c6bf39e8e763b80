"""A student's cells as highlighted pieces of a page. templates/listing.html draws them."""

from dataclasses import dataclass, field
from functools import cache, lru_cache

import pygments
from markupsafe import Markup, escape
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text, _TokenType

from autograder.course.assignment import Part
from autograder.gradebook.answers import GradedNotebooks
from autograder.gradebook.grades import StepGrade
from autograder.notebooks.cells import Cell
from autograder.notebooks.safe_html import markdown_as_html, outputs_as_html
from autograder.notebooks.saved_runs import saved_run_note

_LONGEST_HIGHLIGHTED = 20_000
_COLOURED = [Keyword, String, Number, Comment, Name.Builtin, Name.Function]
_ALIASES = {Operator.Word: Keyword, Name.Class: Name.Function, Name.Exception: Name.Builtin}
_FORMATTER = HtmlFormatter(nowrap=True)


@lru_cache(maxsize=512)  # A class shares many cells.
def highlighted_lines(source: str) -> list[Markup]:
    """Returns the HTML of each line of the source."""
    if len(source) > _LONGEST_HIGHLIGHTED:
        return list(map(escape, source.split("\n")))
    # Cells that differ still share most of their lines. Only a string that spans lines needs them together.
    lines = source.split("\n")
    spans_lines = any(line.count('"""') % 2 or line.count("'''") % 2 or line.endswith("\\") for line in lines)
    return _highlighted(source) if spans_lines else [_highlighted(line)[0] for line in lines]


@lru_cache(maxsize=4096)
def _highlighted(code: str) -> list[Markup]:
    tokens = ((_colour(kind), text) for kind, text in PythonLexer(stripnl=False).get_tokens(code))
    return list(map(Markup, pygments.format(tokens, _FORMATTER).split("\n")[: code.count("\n") + 1]))


@cache
def _colour(kind: _TokenType) -> _TokenType:
    """Returns the token type that base.html colours this one as. Plain text gets no tag, which keeps pages small."""
    return next((parent for parent in kind.split() if parent in _COLOURED), _ALIASES.get(kind, Text))


@dataclass
class Listing:
    """Lines of code, each with its number and whether it is pointed at, or else `text`. `note` heads the outputs."""

    title: str
    lines: list[tuple[int, Markup, bool]] = field(default_factory=list)
    text: Markup = Markup()
    outputs: list[Markup] = field(default_factory=list)
    note: str = ""


class Lister:
    """Makes the listings of one page. Each cell's outputs appear only once on it, since plots are large."""

    def __init__(self, pointed_at: set[tuple[int, int]]) -> None:
        self._pointed_at = pointed_at
        self._with_outputs: set[tuple[int, str, str]] = set()

    def lines(self, cell: Cell, first: int, last: int) -> Listing:
        lines = list(enumerate(highlighted_lines(cell.source), 1))[first - 1 : last]
        offset = (cell.first_line or 1) - 1
        title = "From your file" if cell.first_line else f"Cell {cell.number or ''}"
        return Listing(title, [(n + offset, text, (cell.number, n) in self._pointed_at) for n, text in lines])

    def whole(self, cell: Cell, with_outputs: bool = True) -> Listing:
        if cell.kind != "code":
            title = "Your pictures" if cell.is_saved_pictures else "Your text"
            return Listing(title, text=Markup(markdown_as_html(cell.source, cell.attachments)))
        listing = self.lines(cell, 1, cell.source.count("\n") + 1)
        if with_outputs and (cell.number, cell.grade_id, cell.source) not in self._with_outputs:
            self._with_outputs.add((cell.number, cell.grade_id, cell.source))
            listing.outputs = list(map(Markup, outputs_as_html(cell.outputs)))
            listing.note = saved_run_note(cell)
        return listing


def graded_code(step: StepGrade, part: Part, notebooks: GradedNotebooks, lister: Lister) -> list[Listing]:
    cells = notebooks.numbered(part)
    shown = [(cells[number], first, last) for number, first, last in step.graded_lines if number in cells]
    return [
        lister.whole(cell) if part.kind == "test" else lister.lines(cell, first, last) for cell, first, last in shown
    ]
