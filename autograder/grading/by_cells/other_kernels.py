"""Hands notebooks that need another kernel to nbgrader's own executor, which confines nothing."""

import os
import sys
import tempfile
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from autograder.course.assignment import Assignment, SourceNotebook
from autograder.course.nbgrader_import import import_nbgrader
from autograder.course.nbgrader_settings import QUIET
from autograder.errors import CourseError
from autograder.grading.by_cells.pictures import with_pictures
from autograder.grading.by_cells.running import Execution, seconds_for, should_run
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import plain_outputs
from autograder.sandbox.scratch import Scratch
from autograder.sandbox.shell_client import CellRun


def other_kernels(assignment: Assignment) -> list[str]:
    """The assignment's kernels, unless this very Python can stand for them."""
    if not assignment.is_nbgraders:
        return []
    others = [_kernel_name(assignment, each) for each in assignment.notebooks if not _is_ours(assignment, each)]
    return list(dict.fromkeys(others))


def _kernel_name(assignment: Assignment, notebook: SourceNotebook) -> str:
    named: str = notebook.document["metadata"].get("kernelspec", {}).get("name", "")
    return assignment.spec.rules.kernel or named or "python3"


def _is_ours(assignment: Assignment, notebook: SourceNotebook) -> bool:
    from jupyter_client.kernelspec import NoSuchKernel, get_kernel_spec

    name = _kernel_name(assignment, notebook)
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

    def close(self) -> None:
        """Each kernel ends with its notebook."""

    def run(self, notebooks: dict[str, list[Cell]], files: Mapping[str, bytes]) -> dict[str, Execution]:
        with closing(Scratch(tempfile.gettempdir(), files)) as scratch:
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
            kernel_name=_kernel_name(assignment, source),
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
    return CellRun(plain, ending="interrupted" if timed_out else "finished")
