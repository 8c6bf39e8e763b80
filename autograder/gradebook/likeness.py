"""What written answers are compared by. It is stored with the result, so the marking site reads no notebook for it."""

import re
from dataclasses import dataclass, replace

from autograder.course.assignment import Assignment
from autograder.files import digest
from autograder.gradebook.answers import GradedNotebooks, written_answer
from autograder.gradebook.own_calls import find_own_calls, is_about_testing
from autograder.notebooks.cells import Cell
from autograder.notebooks.regions import is_signature
from autograder.text import without_blank_lines

BLANK = "blank"
_FORMULA_OR_CODE = re.compile(r"[$\\`=^_<]")
_CODE_BLOCK = re.compile(r"(?m)```|^(?: {4}|\t)\s*\S")
_CAPITALISED_OPENING = re.compile(r"(?:^|[.!?]\s)\s*[A-Z](?=[a-z]{2,}\b)")


@dataclass(frozen=True)
class Likeness:
    """What an answer is compared by. Equal answers share a `group`, and similar ones share many `words`.

    Within a group, those with exactly the same text share a `variant`.
    """

    group: str
    words: str = ""  # With spaces between.
    variant: str = ""


def likenesses(assignment: Assignment, notebooks: GradedNotebooks) -> dict[str, Likeness]:
    """Returns the likeness of each cell that is marked by hand, by key. A notebook that could not be read has none."""
    by_key = {}
    for part in (part for part in assignment.parts_of_kind("manual") if notebooks.every_cell(part.notebook)):
        source = assignment.notebook(part.notebook)
        if is_about_testing(assignment, part):
            own = find_own_calls(assignment, notebooks.own_cells(source))
            alike = likeness_of(own.cells)
            by_key[part.key] = replace(alike, group=digest(alike.group, own.calls)) if own.cells else alike
        else:
            cells, is_sure = written_answer(part.cell, source, notebooks)
            by_key[part.key] = likeness_of(cells if is_sure else notebooks.own_cells(source))
    return by_key


def own_work_digest(assignment: Assignment, notebooks: GradedNotebooks) -> str:
    """Returns a hash of all that a student wrote but their names, whatever the spacing, or "" if that is nothing."""
    cells = [cell for source in assignment.notebooks for cell in notebooks.own_cells(source)]
    own = [cell.source.split() for cell in cells if not is_signature(cell)]
    return digest(own) if own else ""


def likeness_of(cells: list[Cell]) -> Likeness:
    if not cells:
        return Likeness(BLANK)
    words = dict.fromkeys(re.findall(r"\w+", " ".join(cell.source for cell in cells).casefold())[:300])
    return Likeness(digest(list(map(_essence, cells))), " ".join(words), digest([cell.source for cell in cells]))


def _essence(cell: Cell) -> object:
    """Returns what must be equal for two cells to be marked as one.

    Case counts, as in $X$ or mW, except where it opens a sentence of plain prose. In code, indentation counts too.
    """
    text, pictures = cell.source, sorted(map(repr, cell.attachments.values()))
    if cell.kind == "code" or _CODE_BLOCK.search(text):
        return without_blank_lines(text), cell.outputs, pictures
    if not _FORMULA_OR_CODE.search(text):
        text = _CAPITALISED_OPENING.sub(lambda opening: opening[0].lower(), text)
    return re.findall(r"\d*\.\d+|\w+|\S", text), pictures
