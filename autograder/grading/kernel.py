"""What a source notebook and its hidden test cells call, inside a kernel."""

import json
import os
from functools import cache, lru_cache
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from autograder.checks.harness.harness import Harness
from autograder.checks.harness.requests import View
from autograder.course.assignment import Assignment, Spec, load_assignment
from autograder.course.course import find_course
from autograder.grading.by_checks.notebook import grade_work
from autograder.grading.by_checks.stand_ins import Reference
from autograder.grading.results import Verdict
from autograder.limits import Limits
from autograder.notebooks.alignment import align
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import read_document
from autograder.tutor.render import details_text
from autograder.tutor.setup import start
from autograder.tutor.tutor import CheckFailed, history_cells

SOURCES_VARIABLE = "AUTOGRADER_SOURCES"
SPEC_FILE = "settings.json"

__all__ = ["hidden_score", "set_up"]


def set_up(id: str) -> None:
    """Give a source notebook `check` and `hint`. The release replaces this call with the checks themselves."""
    _assignment.cache_clear()
    _grade_sources.cache_clear()
    assignment = _assignment(id)
    start(InteractiveShell.instance(), assignment.steps, assignment.spec.limits)


def hidden_score(id: str, step: str) -> float:
    """A step's score, for nbgrader to read as the cell's last value. A step that earns nothing raises."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        # The whole notebook counts, as in `autograder grade`, and nbgrader has put it in this folder.
        verdict = _grade_file(id)
    else:
        cells = history_cells(InteractiveShell.instance())
        verdict = _grade_sources(id, tuple(cell.source for cell in cells))
    result = verdict.steps[step]
    if result.status != "passed" and not result.score:
        raise CheckFailed(f"{step}: {result.status}\n{details_text(result)}")
    return float(result.score)


@cache
def _assignment(id: str) -> Assignment:
    if SOURCES_VARIABLE not in os.environ:
        return find_course().assignment(id)
    folder = Path(os.environ[SOURCES_VARIABLE]) / id
    settings = json.loads((folder / SPEC_FILE).read_text(encoding="utf-8"))
    return load_assignment(folder, Spec(id, settings["title"], Limits(**settings["limits"])))


@cache
def _grade_file(id: str) -> Verdict:
    # A student's cell may have changed the working folder; IPython remembers the first.
    path = Path(InteractiveShell.instance().starting_dir) / f"{id}.ipynb"
    return _grade(_assignment(id), read_document(path.name, path.read_bytes()))


@lru_cache(maxsize=1)
def _grade_sources(id: str, sources: tuple[str, ...]) -> Verdict:
    return _grade(_assignment(id), [Cell(source) for source in sources])


def _grade(assignment: Assignment, document: list[Cell]) -> Verdict:
    work, limits = align(document, assignment.cells), assignment.spec.limits
    solution = Harness(assignment.solution.sources, limits)
    solution.load()
    reference = Reference(lambda request: solution.run(View(), [request])[0])
    return grade_work(assignment, work, Harness(work.code.sources, limits), reference)
