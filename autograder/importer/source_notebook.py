"""Lays the blocks and the drafts out as a source notebook, in which each answer is followed by its question cell."""

import re
from dataclasses import replace

from autograder.course.own_format import NOTEBOOK_METADATA
from autograder.course.question_cells import question_text
from autograder.course.tutored import NOT_RELEASED
from autograder.importer import words
from autograder.importer.blocks import Block, Role
from autograder.importer.drafts import Draft
from autograder.importer.markers import hidden_part
from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.documents import notebook_json
from autograder.text import squeezed

_FENCE = re.compile(r"(?ms)^ *```.*?^ *```")


def source_notebook(blocks: list[Block], drafts: list[Draft]) -> Json:
    below: dict[Block, list[Draft]] = {}
    for draft in drafts:
        below.setdefault(_anchor(draft), []).append(draft)
    cells: list[Cell] = []
    previous = None
    for block in blocks:
        cell = replace(block.cell, outputs=[], tags=[tag for tag in block.cell.tags if tag == "skip-execution"])
        if block.role is Role.WITHHELD:
            start = "# " if block.is_code else ""
            cells.append(replace(cell, source=f"{start}{NOT_RELEASED}\n\n{cell.source}", label={}))
        elif block.role in (Role.RELEASED, Role.EXAMPLE, Role.TEST) and cell.source.strip():
            is_same_cell = previous and previous.number == block.number and not (block.is_code or previous.is_code)
            source = f"{cells.pop().source}\n{cell.source}" if is_same_cell else cell.source
            is_copy = any(cell.label and each.label == cell.label for each in cells)
            cells.append(replace(cell, source=source, label={} if is_copy else cell.label))
        previous = block if block.role is Role.RELEASED and block not in below and cell.source.strip() else None
        cells += _cells_of(below.get(block, []))
    if cells and cells[0].kind == "markdown" and "BEGIN SOLUTION" not in cells[0].source:
        title, *rest = cells[0].source.lstrip().split("\n")
        cells[0] = replace(cells[0], source="\n".join([words.IN_A_TITLE.sub("", title), *rest]))
    notebook = notebook_json(cells, {"kernelspec": NOTEBOOK_METADATA["kernelspec"]})
    for number, cell in enumerate(notebook["cells"], 1):
        cell |= {"id": f"from-{number}", "source": cell["source"].strip("\n").splitlines(keepends=True)}
    notebook["metadata"]["autograder"] = {"tutored": True}
    return notebook


def _anchor(draft: Draft) -> Block:
    """Returns the block after which a draft's cells go."""
    question, own = draft.question, [block for block in draft.blocks if block.defines] or draft.blocks
    is_below = own and (not question.texts or not question.is_moved and own[-1].number >= question.texts[-1].number)
    return own[-1] if is_below else question.texts[-1]


def _cells_of(drafts: list[Draft]) -> list[Cell]:
    cells = []
    for place, draft in enumerate(drafts):
        label = {} if draft.cell.is_manual else draft.cell.label
        if not place or draft.cell is not drafts[place - 1].cell:
            cells.append(replace(draft.cell, label=label, outputs=[], tags=[]))
        if not draft.is_plain:
            cells.append(Cell(question_text(draft.spec)))
    return cells


def withhold_copies(blocks: list[Block], drafts: list[Draft]) -> None:
    """Keeps a model answer back where other text or code repeats it."""
    for draft in (draft for draft in drafts if not words.FIX.search(draft.question.task)):
        hidden = hidden_part(draft.cell.source).split("\n")
        lines = [squeezed(line) for line in hidden if len(squeezed(line)) > 5 and not line.lstrip().startswith("#")]
        for block in blocks if len("".join(lines)) > 14 else ():
            if block.role in (Role.RELEASED, Role.EXAMPLE) and _has_most(block.cell.source, lines):
                _withhold(block, draft, lines)


def _withhold(block: Block, draft: Draft, lines: list[str]) -> None:
    cut = _FENCE.sub(lambda fence: "" if _has_most(fence[0], lines) else fence[0], block.cell.source)
    is_before = block.number < draft.question.answers[0].number if draft.question.answers else False
    if cut != block.cell.source:
        block.cell = replace(block.cell, source=cut)
        draft.remarks.append(f"its answer was cut from the text of cell {block.number}")
    elif block.is_start or (block.is_code and (is_before or len(lines) < 3)) or block in draft.question.texts:
        draft.remarks.append(f"students can read its answer in cell {block.number}")
    else:
        block.role = Role.WITHHELD


def _has_most(text: str, lines: list[str]) -> bool:
    return sum(line in squeezed(text) for line in lines) * 4 > len(lines) * 3
