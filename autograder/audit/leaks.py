"""Looks for answers and hidden tests in what students get."""

import json

from autograder.course.assignment import Assignment
from autograder.notebooks.generated import without_generated
from autograder.notebooks.regions import secret_regions

# Shorter pieces, such as `total = 0`, turn up in any lesson.
_SHORTEST_WHOLE, _SHORTEST_LINE = 10, 28


def _squeeze(text: str) -> str:
    return "".join(text.split()).replace("'", '"')


def leaks(assignment: Assignment, released: bytes) -> list[str]:
    sources = ["".join(cell["source"]) for cell in json.loads(released)["cells"]]
    everything = "\n".join(sources)
    shipped = [text.decode() for name, text in assignment.files.items() if f'.assignment.{name[:-3]}"' in everything]
    visible = _squeeze("\n".join([*map(without_generated, sources), *shipped]))
    found = [
        f"the marker {mark} is still there" for mark in ("BEGIN SOLUTION", "BEGIN HIDDEN TESTS") if mark in everything
    ]
    for cell in assignment.cells:
        for region in secret_regions(cell):
            lines = [
                line.strip()
                for line in region.splitlines()
                if line.strip() and not line.strip().startswith(("#", '"""', "import ", "from "))
            ]
            pieces = [line for line in lines if len(_squeeze(line)) >= _SHORTEST_LINE]
            if len(_squeeze("".join(lines))) >= _SHORTEST_WHOLE:
                pieces.append("\n".join(lines))
            if piece := next((piece for piece in pieces if _squeeze(piece) in visible), None):
                found.append(f"this, from the cell '{cell.grade_id}', can be read in it: {piece}")
    return found
