"""Runs a submission's notebooks from top to bottom, all in one folder.

`ConfinedRunner` uses our sandboxed shell. `StockRunner` is for other kernels: it is nbgrader's executor, unconfined.
"""

import hashlib
import math
import os
import re
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.assignment import Assignment, SourceNotebook, cell_key
from autograder.course.nbgrader import import_nbgrader
from autograder.course.nbgrader.config import QUIET
from autograder.errors import CourseError
from autograder.grading.by_cells.pictures import saved_pictures, with_pictures
from autograder.grading.imports import worth_preloading
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import plain_outputs
from autograder.notebooks.safe_html import plain_text
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.plan import Plan
from autograder.sandbox.scratch import WORKING_FOLDER, Scratch
from autograder.sandbox.shell_client import CellRun, ConfinedShell

_MOST_RESTARTS = 5
_MEASURES = re.compile(r"\btime(it)?\b[.(]|%%?time|perf_counter|[pP]rofile|tracemalloc")
_REPLACES_INPUT = re.compile(r"""\binput['"]|\binput *=(?!=)|def input\b""")
_WITHOUT_TUTOR = "check = hint = lambda *arguments: None"


@dataclass
class Execution:
    """One run of a notebook. `runs` is keyed by cell index, and lacks the cells that were empty or never reached."""

    cells: list[Cell]
    runs: dict[int, CellRun] = field(default_factory=dict)
    reached: int = 0
    own_files: set[str] = field(default_factory=set)
    missing_modules: list[str] = field(default_factory=list)

    def error(self, index: int) -> str:
        """Returns a cell's error as "Kind: text", or ""."""
        outputs = self.runs[index].outputs if index in self.runs else []
        error = next((output for output in outputs if output["output_type"] == "error"), None)
        text = f"{error['ename']}: {plain_text(error['evalue']).strip()}" if error else ""
        return re.sub(r" \(\d+\.py, line \d+\)$", "", text).removesuffix(": ")

    def went_wrong(self, index: int) -> bool:
        run = self.runs.get(index, CellRun())
        return run.ending != "finished" or any(output["output_type"] == "error" for output in run.outputs)

    def stop_line(self, index: int) -> int | None:
        """Returns the top-level line at which a cell stopped: 0 if that is not known, and None if it finished."""
        if not self.went_wrong(index):
            return None
        return next((_line_in(self.cells[index], line) for place, line in self.runs[index].frames if place == index), 0)

    def own_frame(self, index: int) -> tuple[int | str, int] | None:
        """Returns the innermost place in a cell's traceback that the student wrote: a cell or a file, and a line."""
        for place, line in reversed(self.runs[index].frames):
            if isinstance(place, str) and place in self.own_files:
                return place, line
            if isinstance(place, int) and 0 <= place < len(self.cells) and not self.cells[place].is_locked:
                return place, _line_in(self.cells[place], line)
        return None

    def own_line(self, index: int) -> str:
        """Returns the text at `own_frame`, if that is in a cell."""
        place, line = self.own_frame(index) or ("", 0)
        return self.cells[place].text_at(line) if isinstance(place, int) else ""


def _line_in(cell: Cell, line: int) -> int:
    """The line in the cell's source for a line in a traceback, which does not count leading blank lines."""
    return line + cell.source[: len(cell.source) - len(cell.source.lstrip())].count("\n")


def should_run(cell: Cell, assignment: Assignment) -> bool:
    return cell.kind == "code" and bool(cell.source.strip()) and assignment.spec.rules.skip_tag not in cell.tags


def seconds_for(cell: Cell, notebook: str, assignment: Assignment) -> float | None:
    rules = assignment.spec.rules
    return rules.timeouts.get(cell_key(notebook, cell.grade_id), rules.timeout)


class ConfinedRunner:
    def __init__(self, assignment: Assignment, deadline: float = math.inf) -> None:
        self._assignment, self._deadline = assignment, deadline
        self.left_out: list[str] = []  # The files of the last run that could not be put in its folder.
        spec, hidden = assignment.spec, [str(assignment.folder.parent)]
        self._launcher = Launcher(Plan("shell", worth_preloading(assignment), hidden, list(spec.readable)))

    @property
    def left_open(self) -> list[str]:
        return self._launcher.left_open

    def close(self) -> None:
        self._launcher.close()

    def run(self, notebooks: dict[str, list[Cell]], files: Mapping[str, bytes]) -> dict[str, Execution]:
        """Each notebook's execution, by name. If a cell kills the shell, all of them run again without that cell."""
        end_time = min(time.monotonic() + self._assignment.spec.cell_limits.total_seconds, self._deadline)
        fatal: dict[str, dict[int, CellRun]] = {name: {} for name in notebooks}
        in_folder = {f"{WORKING_FOLDER}/{name}": content for name, content in files.items()}
        tries = []
        for restarts in range(_MOST_RESTARTS + 1):
            with closing(self._launcher.new_scratch(in_folder)) as scratch:
                executions = {name: Execution(cells, dict(fatal[name])) for name, cells in notebooks.items()}
                tries.append(executions)
                self.left_out = [name.removeprefix(f"{WORKING_FOLDER}/") for name in scratch.left_out]
                is_whole = True
                for name, execution in executions.items():
                    if is_whole or restarts == _MOST_RESTARTS:
                        self._run_notebook(name, execution, scratch, end_time)
                        is_whole &= execution.reached == len(execution.cells)
                        fatal[name] = {index: run for index, run in execution.runs.items() if run.is_fatal}
                if is_whole or time.monotonic() > end_time:
                    break
        # A try that ran out of time may not have come as far as an earlier one.
        return max(reversed(tries), key=lambda each: sum(execution.reached for execution in each.values()))

    def _run_notebook(self, name: str, execution: Execution, scratch: Scratch, end_time: float) -> None:
        assignment = self._assignment
        # The same code draws the same numbers, so a regrade gives the same score.
        code = "\0".join(cell.source for cell in execution.cells if cell.kind == "code")
        seed = int(hashlib.sha256(code.encode()).hexdigest()[:8], 16)
        recorded = _dialogue_tests(execution.cells)
        before = scratch.names_in(WORKING_FOLDER)
        with closing(ConfinedShell(self._launcher, scratch, assignment.spec.cell_limits, seed, end_time)) as shell:
            if assignment.has_tutor or assignment.steps:
                shell.run(-1, _WITHOUT_TUTOR, None)
            for index, cell in enumerate(execution.cells):
                if should_run(cell, assignment) and index not in execution.runs:
                    seconds = seconds_for(cell, name, assignment)
                    run = execution.runs[index] = shell.run(index, cell.source, seconds, index in recorded)
                    if run.is_fatal:
                        return
                execution.reached = index + 1
        made = [name for name in scratch.names_in(WORKING_FOLDER) if name not in before]
        cells = execution.cells + saved_pictures(made, execution.cells)
        execution.reached = len(cells)
        execution.cells = with_pictures(cells, lambda path: scratch.read(f"{WORKING_FOLDER}/{path}"))


def _dialogue_tests(cells: list[Cell]) -> set[int]:
    """Returns the indexes of the tests whose dialogue is recorded: those from the first that can replace `input`.

    Recording slows a cell, which a test of speed might notice.
    """
    locked = {index: cell for index, cell in enumerate(cells) if cell.kind == "code" and cell.is_locked}
    if any(_MEASURES.search(cell.source) for cell in locked.values() if not cell.is_test):
        return set()
    first = next((index for index, cell in locked.items() if _REPLACES_INPUT.search(cell.source)), len(cells))
    tests = {index for index, cell in locked.items() if cell.is_test and not _MEASURES.search(cell.source)}
    return {index for index in tests if index >= first}


def other_kernels(assignment: Assignment) -> list[str]:
    """The names of the kernels that the assignment needs and that are not this Python."""
    named = [(each, assignment.format.kernel(each, assignment.spec)) for each in assignment.notebooks]
    return list(dict.fromkeys(name for each, name in named if name and not _is_this_python(name, assignment, each)))


def _is_this_python(name: str, assignment: Assignment, notebook: SourceNotebook) -> bool:
    from jupyter_client.kernelspec import NoSuchKernel, get_kernel_spec

    try:
        kernel = get_kernel_spec(name)
    except NoSuchKernel:
        # Notebooks name the environment that they were written in. If this one lacks a package, that is said later.
        if notebook.document["metadata"].get("kernelspec", {}).get("language", "python").lower() == "python":
            return True
        path = assignment.folder / f"{notebook.name}.ipynb"
        raise CourseError(f"{path} needs the kernel '{name}', which is not installed here.") from None
    folder = Path(kernel.argv[0]).parent
    is_this_python = folder == Path() or folder.resolve() == Path(sys.executable).parent.resolve()
    return is_this_python and any(word in ("ipykernel", "ipykernel_launcher") for word in kernel.argv)


class StockRunner:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self.left_open: list[str] = []  # The instructor is told before grading starts.
        self.left_out: list[str] = []

    def close(self) -> None:
        """Each kernel ends with its notebook."""

    def run(self, notebooks: dict[str, list[Cell]], files: Mapping[str, bytes]) -> dict[str, Execution]:
        with closing(Scratch(tempfile.gettempdir(), files)) as scratch:
            self.left_out = scratch.left_out
            sources = [source for source in self._assignment.notebooks if source.name in notebooks]
            return {source.name: self._run_notebook(source, notebooks[source.name], scratch) for source in sources}

    def _run_notebook(self, source: SourceNotebook, cells: list[Cell], scratch: Scratch) -> Execution:
        import_nbgrader()
        from nbclient.exceptions import DeadKernelError
        from nbformat.v4 import new_code_cell, new_notebook
        from nbgrader.preprocessors import Execute

        assignment = self._assignment
        indexes = [index for index, cell in enumerate(cells) if should_run(cell, assignment)]
        notebook = new_notebook(
            cells=[new_code_cell(cells[index].source, metadata={"index": index}) for index in indexes]
        )
        started: list[int] = []
        executor = Execute(
            log=QUIET,
            kernel_name=assignment.format.kernel(source, assignment.spec),
            timeout_func=lambda cell: seconds_for(cells[cell.metadata.index], source.name, assignment),
            on_cell_start=lambda cell, cell_index: started.append(cell.metadata.index),
        )
        os.environ["NBGRADER_EXECUTION"] = "autograde"
        execution = Execution(with_pictures(cells, scratch.read))
        try:
            with suppress(DeadKernelError, TimeoutError):
                executor.preprocess(notebook, {"metadata": {"path": scratch.path}})
                started.append(len(cells))
        except RuntimeError as error:
            raise CourseError(f"The kernel '{executor.kernel_name}' does not start: {error}") from None
        finally:
            del os.environ["NBGRADER_EXECUTION"]
        execution.reached = started[-1] if started else 0
        for index, cell in zip(indexes, notebook.cells, strict=True):
            if index <= execution.reached:
                execution.runs[index] = _run_of(cell.outputs) if index < execution.reached else CellRun(ending="died")
        return execution


def _run_of(outputs: list[dict[str, object]]) -> CellRun:
    plain = [plain_outputs([output])[0] for output in outputs]
    for ours, theirs in zip(plain, outputs, strict=True):
        if ours["output_type"] == "display_data":
            ours["output_type"] = theirs["output_type"]  # A cell's last value is its score.
    timed_out = any(output.get("ename") == "CellTimeoutError" for output in plain)
    asked = any(output.get("ename") == "StdinNotImplementedError" for output in plain)
    return CellRun(plain, ending="interrupted" if timed_out else "finished", asked_for_input=asked)
