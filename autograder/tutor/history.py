"""The cells that a student's kernel has run, which are all that `check()` can see of their notebook."""

from collections.abc import Mapping
from typing import Any

from autograder.notebooks.cells import Cell
from autograder.notebooks.generated import own_part


def start_history(shell: Any) -> None:
    """Kept here as well as by IPython, since tools such as nbval turn its history off."""
    if hasattr(shell, "course_history"):
        return
    shell.course_history = [("", source) for source in shell.history_manager.input_hist_raw]
    shell.course_deleted = set()

    def record(info: Any) -> None:
        # JupyterLab and Colab each say in their own way which cell is being run. Other front ends do not.
        about = (getattr(shell, "parent_header", None) or {}).get("metadata") or {}
        id = str(about.get("cellId") or about.get("colab", {}).get("cell_id") or "")
        shell.course_deleted.update(about.get("deletedCells") or ())
        shell.course_deleted.discard(id)
        shell.course_history.append((id, info.raw_cell))

    shell.events.register("pre_run_cell", record)


def history_cells(shell: Any, answers: Mapping[str, str]) -> list[Cell]:
    """Each cell as and where it was last run. `answers` gives the grade id of each answer cell, by cell id."""
    latest: dict[str, Cell] = {}
    for number, (id, source) in enumerate(shell.course_history):
        source = own_part(source)
        label = {"solution": True, "grade_id": answers[id]} if id in answers else {}
        latest.pop(source, None)
        latest.pop(id, None)
        if source.strip() and id not in shell.course_deleted:
            latest[id or source] = Cell(source, id=id, label=label, number=number, is_run=True)
    return list(latest.values())


def all_that_ran(shell: Any) -> list[Cell]:
    """With the cells that have since been rewritten or deleted."""
    return [Cell(own_part(source), number=number) for number, (_, source) in enumerate(shell.course_history)]
