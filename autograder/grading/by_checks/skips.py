"""Tells the student which parts of the notebook were skipped, and why."""

from autograder.checks.harness.runs import Loaded, Run
from autograder.notebooks.code import Code, Statement, is_placeholder

_MOST_NOTES, _MOST_PLACES = 30, 12
_REASONS = {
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
    unset: set[str] = set()
    asking: list[Statement] = []
    for number, run in loaded.skipped.items():
        statement = code.statements[number]
        # What stops for want of a typed value is no fault of the student's, and its error is not theirs either.
        needs_typing = run.ending == "waiting" or (
            run.ending == "raised" and not unset.isdisjoint(code.reachable_from(statement.names))
        )
        if needs_typing:
            unset |= statement.binds
        if is_placeholder(statement.node) or (statement.cell.number in played and run.ending != "time"):
            continue
        if needs_typing:
            asking.append(statement)
        else:
            text = statement.cell.text_at(statement.node.lineno)[:60].replace("`", "'")
            notes.append(f"Skipped `{text}` ({statement.where}), since {_reason(run)}.")
    if asking:
        places = list(
            dict.fromkeys(each.where if each.cell.first_line else f"cell {each.cell.number}" for each in asking)
        )
        listed = ", ".join(places[:_MOST_PLACES]) + (" and more" if places[_MOST_PLACES:] else "")
        notes.insert(0, f"Skipped whatever asks for input outside a function, or needs what was typed ({listed}).")
    if len(notes) > _MOST_NOTES:
        return [*notes[:_MOST_NOTES], f"{len(notes) - _MOST_NOTES} more skips are not listed."]
    return notes


def _reason(run: Run) -> str:
    return _REASONS.get(run.ending) or f"it stops with {run.error}: {run.error_text[:100]}".rstrip(": .")
