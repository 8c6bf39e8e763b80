"""Tells the student which parts of the notebook were skipped, and why."""

from autograder.checks.harness.runs import Loaded, Run
from autograder.notebooks.code import Code, is_placeholder

_MOST_NOTES = 30
_REASONS = {
    "waiting": "it asks for input",
    "steps": "it never ends",
    "output": "it prints without end",
    "time": "it hit the time limit",
    "memory": "it hit the memory limit",
    "died": "it shuts Python down",
    "exited": "it ends the program",
}


def skip_notes(code: Code, loaded: Loaded, plays_cells: bool) -> list[str]:
    """With `plays_cells`, cells that ask for input are the game, and are reported on by its steps."""
    notes = [
        f"Skipped a cell that Python cannot read ({cell.where(cell.error.lineno or 1)}: {cell.error.msg})."
        for cell in code.cells
        if cell.error
    ]
    played = {statement.cell.number for statement in code.statements if plays_cells and code.asks(statement)}
    for number, run in loaded.skipped.items():
        statement = code.statements[number]
        if not is_placeholder(statement.node) and (statement.cell.number not in played or run.ending == "time"):
            text = statement.cell.text_at(statement.node.lineno)[:60].replace("`", "'")
            notes.append(f"Skipped `{text}` ({statement.where}), since {_reason(run)}.")
    if len(notes) > _MOST_NOTES:
        return [*notes[:_MOST_NOTES], f"{len(notes) - _MOST_NOTES} more skips are not listed."]
    return notes


def _reason(run: Run) -> str:
    return _REASONS.get(run.ending) or f"it stops with {run.error}: {run.error_text[:100]}".rstrip(": .")
