"""Labels the outputs of a cell that asks for input, which are the student's own and were not made while grading."""

from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.safe_html import safe_outputs


def saved_run_note(cell: Cell) -> str:
    """Returns the sentence to put above a cell's outputs, for student and marker alike. Most cells have none."""
    if not cell.shows_saved_run:
        return ""
    if cell.outputs:
        return "This code asks for input, so below is the run that was saved in the notebook, not a new one."
    return "This code asks for input, so it could not be run while grading, and the notebook has no saved run of it."


def notebook_outputs(cell: Cell) -> list[Json]:
    """Returns a cell's safe outputs for a notebook that we write, headed by its note."""
    note = saved_run_note(cell)
    heading = [{"output_type": "display_data", "data": {"text/plain": f"({note})"}}] if note else []
    return safe_outputs(heading + cell.outputs)
