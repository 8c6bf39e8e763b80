"""Looks for answers and hidden tests in what students get."""

import json

from autograder.course.assignment import Assignment
from autograder.notebooks.generated import without_generated

# Shorter pieces, such as `total = 0`, turn up in any lesson.
_SHORTEST_WHOLE, _SHORTEST_LINE = 10, 28


def _squeeze(text: str) -> str:
    return "".join(text.split()).replace("'", '"')


def leaks(assignment: Assignment, released: dict[str, bytes]) -> list[str]:
    """`released` are the files that students get."""
    notebooks = [json.loads(content) for name, content in released.items() if name.endswith(".ipynb")]
    sources = ["".join(cell["source"]) for notebook in notebooks for cell in notebook["cells"]]
    everything, delimiters = "\n".join(sources), assignment.spec.delimiters
    modules = [name for name in assignment.files if f'.assignment.{name[:-3]}"' in everything and name.endswith(".py")]
    shipped = [assignment.files[name] for name in modules] + [
        released[name] for name in released if name.endswith(".py")
    ]
    texts = [*map(without_generated, sources), *(content.decode(errors="replace") for content in shipped)]
    visible = _squeeze("\n".join(texts))
    marker = delimiters.marker_in("\n".join(map(without_generated, sources)))
    found = [f"the marker {marker} is still there"] if marker else []
    for cell in (cell for notebook in assignment.notebooks for cell in notebook.cells):
        for region in delimiters.secret_regions(cell):
            lines = [
                line.strip()
                for line in region.splitlines()
                if line.strip() and not line.strip().startswith(("#", '"""', "import ", "from "))
            ]
            # Teachers repeat a line of an example in a solution, or a visible test among the hidden ones.
            pieces = [line for line in lines if len(_squeeze(line)) >= _SHORTEST_LINE and not assignment.is_nbgraders]
            if len(_squeeze("".join(lines))) >= _SHORTEST_WHOLE:
                pieces.append("\n".join(lines))
            if piece := next((piece for piece in pieces if _squeeze(piece) in visible), None):
                found.append(f"this, from the cell '{cell.grade_id}', can be read in it: {piece}")
    return found
