"""An assignment's source notebook, read for its nbgrader cells."""

import json
from pathlib import Path

from autograder.errors import CourseError
from autograder.files import decode_text
from autograder.notebooks.cells import Cell, Json


def read_source(path: Path) -> tuple[Json, list[Cell]]:
    try:
        notebook = json.loads(decode_text(path.read_bytes()))
        cells = [
            Cell(
                source="".join(cell["source"]),
                kind=cell["cell_type"],
                id=cell.setdefault("id", f"cell-{number}"),
                label=cell["metadata"].get("nbgrader", {}),
            )
            for number, cell in enumerate(notebook["cells"], 1)
        ]
    except FileNotFoundError:
        raise CourseError(f"{path} is missing. It is the assignment's source notebook.") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None
    ids = [cell.grade_id for cell in cells if cell.grade_id]
    if repeated := next((id for id in ids if ids.count(id) > 1), None):
        raise CourseError(f"{path}: two cells have the grade id '{repeated}'. Give each its own.")
    return notebook, cells
