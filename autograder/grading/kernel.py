"""What a source notebook and its hidden test cells call, inside a kernel."""

import atexit
import os
from contextlib import ExitStack, closing
from functools import cache, lru_cache
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from autograder.checks.harness.harness import Harness
from autograder.course.assignment import Assignment
from autograder.course.discovery import find_course
from autograder.course.own_format import OwnFormat
from autograder.grading.borrowing.lenders import listed_lenders
from autograder.grading.borrowing.search_cache import SearchCache
from autograder.grading.by_checks.check_grader import Grading, launcher_for
from autograder.grading.by_checks.solution import Solution
from autograder.grading.results import Result
from autograder.grading.summary import complete_aligned
from autograder.notebooks.alignment import align
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import read_document
from autograder.tutor.live import history_cells
from autograder.tutor.render import details_text
from autograder.tutor.setup import start
from autograder.tutor.tutor import CheckFailed

SOURCES_VARIABLE = "AUTOGRADER_SOURCES"

__all__ = ["hidden_score", "set_up"]

_running = ExitStack()  # The solution's processes.
atexit.register(_running.close)


def set_up(id: str) -> None:
    """Give a source notebook `check` and `hint`. The release replaces this call with the checks themselves."""
    _load.cache_clear()
    _grade_sources.cache_clear()
    assignment, _ = _load(id)
    lesson, skips = assignment.lesson, not assignment.parts_of_kind("test")
    start(InteractiveShell.instance(), assignment.steps, assignment.spec.limits, lesson, skips=skips)


def hidden_score(id: str, step: str) -> float:
    """A step's score, for nbgrader to read as the cell's last value. A step that earns nothing raises."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        # The whole notebook counts, as in `autograder grade`, and nbgrader has put it in this folder.
        result = _grade_file(id)
    else:
        cells = history_cells(InteractiveShell.instance(), {})
        result = _grade_sources(id, tuple(cell.source for cell in cells))
    judged = result.steps[step]
    if judged.status != "passed" and not judged.score:
        raise CheckFailed(f"{step}: {judged.status}\n{details_text(judged)}")
    return float(judged.score)


@lru_cache(maxsize=1)
def _load(id: str) -> tuple[Assignment, Solution]:
    assignment = _find_assignment(id)
    _running.close()
    return assignment, Solution(assignment, _running.enter_context(closing(launcher_for(assignment))))


def _find_assignment(id: str) -> Assignment:
    if SOURCES_VARIABLE not in os.environ:
        return find_course().assignment(id)
    return OwnFormat(Path(os.environ[SOURCES_VARIABLE])).load_generated(id)


@cache
def _grade_file(id: str) -> Result:
    # A student's cell may have changed the working folder; IPython remembers the first.
    path = Path(InteractiveShell.instance().starting_dir) / f"{id}.ipynb"
    return _grade(id, read_document(path.name, path.read_bytes()))


@lru_cache(maxsize=1)
def _grade_sources(id: str, sources: tuple[str, ...]) -> Result:
    return _grade(id, [Cell(source) for source in sources])


def _grade(id: str, document: list[Cell]) -> Result:
    assignment, solution = _load(id)
    notebook = align(document, assignment.cells)
    limits = assignment.spec.limits
    grading = Grading(assignment, notebook.code, lambda code: Harness(code.sources, limits), solution.answer)
    grading.add_advice()
    grading.add_lines(lambda name: listed_lenders(assignment, assignment.steps[name]), None, SearchCache())
    return complete_aligned(grading.result(), assignment, notebook)
