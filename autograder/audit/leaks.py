"""Looks for answers and hidden tests in what students get."""

import ast
import html
import json
import re
from collections.abc import Iterator

from autograder.course.assignment import Assignment
from autograder.errors import Unreadable
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import read_document
from autograder.notebooks.generated import GENERATED_START, without_generated
from autograder.release.packed_cell import modules_in, unpacked

# Shorter pieces, such as `total = 0`, turn up in any lesson.
_SHORTEST_WHOLE, _SHORTEST_LINE = 10, 28


def _squeeze(text: str) -> str:
    return "".join(text.split()).replace("'", '"')


def _packed_in(source: str) -> Iterator[str]:
    """All that a generated cell holds, but for this package's general modules, which know no assignment."""
    for statement in Cell(unpacked(source)).statements if GENERATED_START in source else ():
        if (modules := modules_in(statement)) is not None:
            yield from (text for name, text in modules.items() if ".assignment." in name or ".games." in name)
        else:
            yield ast.unparse(statement)


def _sources_in(name: str, content: bytes) -> list[str]:
    """Returns the cells' sources if a file is a notebook, whatever its name: it may be a backup."""
    if name.endswith(".ipynb"):
        return ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
    try:
        return [cell.source for cell in read_document("backup.ipynb", content)] if b'"cell_type"' in content else []
    except Unreadable:
        return []


def _as_text(content: bytes) -> str:
    """A file as it is, and as it reads if it is a damaged notebook, or one saved as a web page."""
    text = content.decode(errors="replace")
    if '"cell_type"' in text:
        return text + re.sub(r'\\[nt]|(?<!\\)",?\s*"?', "", text).replace("\\", "")
    return text + html.unescape(re.sub(r"<[^<>]*>", "", text)) if "</" in text else text


def leaks(assignment: Assignment, released: dict[str, bytes], single_lines: bool = True) -> list[str]:
    """A message for each secret region that the `released` files show whole, or with `single_lines` in part."""
    sources_by_file = {name: _sources_in(name, content) for name, content in released.items()}
    sources = [source for each in sources_by_file.values() for source in each]
    delimiters = assignment.spec.delimiters
    beside = {name: _as_text(content) for name, content in released.items() if not name.endswith(".ipynb")}
    files = [text for name, text in beside.items() if name.endswith(".py")]
    # A written answer may well be a value from the data, so other files are searched only for code.
    in_data = _squeeze("\n".join(text for name, text in beside.items() if not name.endswith(".py")))
    texts = [*map(without_generated, sources), *(text for source in sources for text in _packed_in(source)), *files]
    visible = _squeeze("\n".join(texts))
    whole = {name: "\n".join(map(without_generated, each)) for name, each in sources_by_file.items()} | beside
    found = [f"the marker {each} is in {name}" for name in whole if (each := delimiters.marker_in(whole[name]))]
    for cell in (cell for notebook in assignment.notebooks for cell in notebook.cells):
        for region in delimiters.secret_regions(cell):
            lines = [
                line.strip()
                for line in region.splitlines()
                if line.strip() and not line.strip().startswith(("#", '"""', "import ", "from "))
            ]
            pieces = [line for line in lines if single_lines and len(_squeeze(line)) >= _SHORTEST_LINE]
            if len(_squeeze("".join(lines))) >= _SHORTEST_WHOLE:
                pieces += ["\n".join(lines), region.strip()]  # A copy has the comments too.
            places = [visible, in_data] if cell.kind == "code" else [visible]
            if piece := next((piece for piece in pieces if any(_squeeze(piece) in each for each in places)), None):
                found.append(f"this, from the cell '{cell.grade_id}', can be read in it: {piece}")
    return found
