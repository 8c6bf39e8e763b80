"""An assignment's source notebook, read for its nbgrader cells."""

import json
from dataclasses import replace
from pathlib import Path

from autograder.errors import CourseError
from autograder.files import decode_text
from autograder.notebooks.cells import Cell, Json


def read_source(path: Path) -> tuple[Json, list[Cell]]:
    try:
        notebook = json.loads(decode_text(path.read_bytes()))
        for number, cell in enumerate(notebook["cells"], 1):
            cell.setdefault("id", f"cell-{number}")
        cells_of(notebook)
    except FileNotFoundError:
        raise CourseError(f"{path} is missing. It is the assignment's source notebook.") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None
    return notebook, unique_cells(notebook, path)


def unique_cells(notebook: Json, path: Path) -> list[Cell]:
    """Returns the cells, unless two have one grade id, or some points are no number."""
    cells = cells_of(notebook)
    require_points(cells, path)
    ids = [cell.grade_id for cell in cells if cell.grade_id]
    if repeated := next((id for id in ids if ids.count(id) > 1), None):
        raise CourseError(f"{path}: two cells have the grade id '{repeated}'. Give each its own.")
    return cells


def require_points(cells: list[Cell], path: Path) -> None:
    for cell in (cell for cell in cells if cell.label.get("grade") or cell.is_task):
        try:
            _ = cell.points
        except (ValueError, TypeError):
            problem = f"the cell '{cell.grade_id}' has {json.dumps(cell.label['points'])} as its points"
            raise CourseError(f"{path}: {problem}. Give a number.") from None


def cells_of(notebook: Json) -> list[Cell]:
    return [
        Cell(
            source="".join(cell["source"]),
            kind=cell["cell_type"],
            id=cell.get("id", ""),
            label=_label(cell["metadata"].get("nbgrader", {})),
            tags=cell["metadata"].get("tags", []),
            earlier=list(cell["metadata"].get("autograder", {}).get("earlier", [])),
            attachments={
                name: {kind: "".join(content) for kind, content in bundle.items()}
                for name, bundle in cell.get("attachments", {}).items()
            },
        )
        for cell in notebook["cells"]
    ]


def _label(metadata: Json) -> Json:
    """A cell that was once labelled and is no longer keeps its id, which nbgrader then ignores."""
    return metadata if any(metadata.get(flag) for flag in ("grade", "solution", "locked", "task")) else {}


def question_above(answer: Cell, cells: list[Cell]) -> list[Cell]:
    """The text that asks for an answer, as students got it. A task asks for itself."""
    if answer.is_task:
        return [replace(answer, source=answer.released)]
    above = cells[: next(place for place, cell in enumerate(cells) if cell.grade_id == answer.grade_id)]
    texts = [cell for cell in above if cell.kind == "markdown" and not cell.is_answer and not cell.is_manual]
    return [replace(cell, source=cell.released) for cell in texts[-1:]]
