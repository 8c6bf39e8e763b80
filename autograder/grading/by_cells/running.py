"""Runs a submission's notebooks from top to bottom, each in a confined shell, and all in one folder."""

import hashlib
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field

from autograder.course.assignment import Assignment, cell_key
from autograder.grading.by_cells.pictures import saved_pictures, with_pictures
from autograder.grading.imports import worth_preloading
from autograder.notebooks.cells import Cell
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.plan import Plan
from autograder.sandbox.scratch import WORKING_FOLDER, Scratch
from autograder.sandbox.shell_client import CellRun, ConfinedShell

_MOST_RESTARTS = 5
_WITHOUT_TUTOR = "check = hint = lambda *arguments: None"


@dataclass
class Execution:
    """`runs` are by index among the cells. A cell has none if there was nothing to run, or if it was never reached."""

    cells: list[Cell]
    runs: dict[int, CellRun] = field(default_factory=dict)
    reached: int = 0
    own_files: set[str] = field(default_factory=set)


def should_run(cell: Cell, assignment: Assignment) -> bool:
    return cell.kind == "code" and bool(cell.source.strip()) and assignment.spec.rules.skip_tag not in cell.tags


def seconds_for(cell: Cell, notebook: str, assignment: Assignment) -> float | None:
    rules = assignment.spec.rules
    return rules.timeouts.get(cell_key(notebook, cell.grade_id), rules.timeout)


class ConfinedRunner:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        spec, hidden = assignment.spec, [str(assignment.folder.parent)]
        self._launcher = Launcher(Plan("shell", worth_preloading(assignment), hidden, list(spec.readable)))

    @property
    def left_open(self) -> list[str]:
        return self._launcher.left_open

    def close(self) -> None:
        self._launcher.close()

    def run(self, notebooks: dict[str, list[Cell]], files: Mapping[str, bytes]) -> dict[str, Execution]:
        """When a cell ends the shell, nbgrader gives up. Here, all starts again without that cell."""
        end_time = time.monotonic() + self._assignment.spec.cell_limits.total_seconds
        fatal: dict[str, dict[int, CellRun]] = {name: {} for name in notebooks}
        in_folder = {f"{WORKING_FOLDER}/{name}": content for name, content in files.items()}
        for restarts in range(_MOST_RESTARTS + 1):
            with closing(self._launcher.new_scratch(in_folder)) as scratch:
                executions = {name: Execution(cells, dict(fatal[name])) for name, cells in notebooks.items()}
                is_whole = True
                for name, execution in executions.items():
                    if is_whole or restarts == _MOST_RESTARTS:
                        self._run_notebook(name, execution, scratch, end_time)
                        is_whole &= execution.reached == len(execution.cells)
                        fatal[name] = {index: run for index, run in execution.runs.items() if run.is_fatal}
                if is_whole or time.monotonic() > end_time:
                    break
        return executions

    def _run_notebook(self, name: str, execution: Execution, scratch: Scratch, end_time: float) -> None:
        assignment = self._assignment
        # The same code draws the same numbers, so a regrade gives the same score.
        code = "\0".join(cell.source for cell in execution.cells if cell.kind == "code")
        seed = int(hashlib.sha256(code.encode()).hexdigest()[:8], 16)
        before = scratch.names_in(WORKING_FOLDER)
        with closing(ConfinedShell(self._launcher, scratch, assignment.spec.cell_limits, seed, end_time)) as shell:
            if assignment.steps:
                shell.run(-1, _WITHOUT_TUTOR, None)
            for index, cell in enumerate(execution.cells):
                if should_run(cell, assignment) and index not in execution.runs:
                    run = execution.runs[index] = shell.run(index, cell.source, seconds_for(cell, name, assignment))
                    if run.is_fatal:
                        return
                execution.reached = index + 1
        made = [name for name in scratch.names_in(WORKING_FOLDER) if name not in before]
        cells = execution.cells + saved_pictures(made, execution.cells)
        execution.reached = len(cells)
        execution.cells = with_pictures(cells, lambda path: scratch.read(f"{WORKING_FOLDER}/{path}"))
