"""Cells as a notebook file."""

from collections.abc import Iterable

from autograder.notebooks.cells import Cell, Json


def notebook_json(cells: Iterable[Cell], original: Json) -> Json:
    """The kernel is the `original` notebook's. Outputs must already be in nbformat's shape."""
    metadata = {key: value for key, value in original["metadata"].items() if key in ("kernelspec", "language_info")}
    written = [_cell_json(cell) | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    return {"cells": written, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _cell_json(cell: Cell) -> Json:
    metadata = {"nbgrader": cell.label, "tags": list(dict.fromkeys(tag for tag in cell.tags if "," not in tag))}
    written = {
        "cell_type": cell.kind,
        "metadata": {key: value for key, value in metadata.items() if value},
        "source": cell.source,
    }
    if cell.kind == "code":
        return written | {"execution_count": None, "outputs": cell.outputs}
    return written | ({"attachments": cell.attachments} if cell.attachments else {})
