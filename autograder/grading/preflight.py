"""Grades the solution and the blank notebook, to find what is wrong with an assignment before students are."""

import json
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.grading.files import Files
from autograder.grading.imports import missing_packages
from autograder.grading.results import Result
from autograder.notebooks.documents import notebook_json
from autograder.text import counted

_MOST_LISTED = 5


def solution_files(assignment: Assignment) -> dict[str, bytes]:
    return _files(assignment, is_blank=False)


def blank_files(assignment: Assignment) -> dict[str, bytes]:
    return _files(assignment, is_blank=True)


def _files(assignment: Assignment, is_blank: bool) -> dict[str, bytes]:
    files = {
        name: assignment.support_files[name]
        for name in assignment.spec.rules.students_files
        if name in assignment.support_files
    }
    for notebook in assignment.notebooks:
        cells = [replace(cell, source=cell.released) if is_blank else cell for cell in notebook.cells]
        files[f"{notebook.name}.ipynb"] = json.dumps(notebook_json(cells, notebook.document["metadata"])).encode()
    return files


def solution_failures(assignment: Assignment, result: Result) -> list[str]:
    """A sentence for each step that the solution does not pass. A written question may lack a model answer."""
    unanswered = {part.step for part in assignment.parts_of_kind("manual") if part.key in result.unanswered}
    tested = {name: step for name, step in result.steps.items() if name not in unanswered}
    failing = {name: step for name, step in tested.items() if step.status not in ("passed", "pending")}
    return [f"the solution does not pass {name}{_evidence(step)}" for name, step in failing.items()]


def _evidence(step: StepResult) -> str:
    if not step.findings:
        return f". {step.message}"
    finding = step.findings[0]
    call = f" ({finding.call})" if finding.call else ""
    if finding.error:
        place = f" at `{finding.code}` ({finding.where})" if finding.code else ""
        return f"{call}. It stops with {finding.error.rstrip('.')}{place}."
    if finding.expected and finding.actual:
        return f"{call}. It gives {finding.actual}, where the checks expect {finding.expected}."
    return f"{call}. A student would read: {finding.message}"


def blank_passes(result: Result) -> dict[str, float]:
    return {name: step.score for name, step in result.steps.items() if step.score}


def require_packages(assignment: Assignment, solution: Result, handed_in: Collection[str]) -> None:
    """Raises if the solution lost a step for want of a module, unless students handed in a file of that name."""
    theirs = {part.removesuffix(".py") for name in handed_in for part in name.split("/")}
    if failed := [name for name in solution.missing_modules if name.partition(".")[0] not in theirs]:
        others = [name for name in missing_packages(assignment) if name not in theirs]
        names = ", ".join(dict.fromkeys([*failed, *others]))
        raise CourseError(
            f"{assignment.folder} needs {names}, which {sys.executable} does not have. Nothing was graded. Install "
            "what is missing there, or name its folder in PYTHONPATH and under `readable` in course.toml."
        )


def preflight_warnings(
    assignment: Assignment, cache: Path, key: str, handed_in: list[str], grade: Callable[[list[Files]], list[Result]]
) -> list[str]:
    """Runs the plain tests on the solution and the blank notebook, and caches the warnings under `key`.

    A missing package raises, so that a class does not get zeros for it. `handed_in` are the students' file names.
    """
    if not assignment.executed_notebooks:
        return []
    with suppress(OSError, ValueError, LookupError):
        return list(json.loads(cache.read_bytes())[key])
    from autograder.grading.by_cells.runners import other_kernels  # It brings the sandbox, which is slow to import.

    solution, blank = grade([solution_files(assignment), blank_files(assignment)])
    require_packages(assignment, solution, handed_in)
    warnings = [
        f"The kernel '{kernel}' is not this Python, so nbgrader runs it, and students' code is not confined."
        for kernel in other_kernels(assignment)
    ]
    failures = solution_failures(assignment, solution)
    warnings += [f"{failure[0].upper()}{failure[1:]}" for failure in failures[:_MOST_LISTED]]
    if failures:
        count = counted(len(failures), "test")
        warnings.append(f"`autograder audit` lists the {count} that the solution fails, and says if nbgrader agrees.")
    if passes := blank_passes(blank):
        warnings.append(f"The blank notebook earns points from: {', '.join(passes)}.")
    write_whole(cache, json.dumps({key: warnings}))
    return warnings
