"""Grades the solution and the blank notebook, to find what is wrong with an assignment before students are."""

import json
import re
import sys
from collections.abc import Collection
from dataclasses import replace

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment
from autograder.errors import CourseError
from autograder.grading.imports import missing_packages
from autograder.grading.results import NO_RESPONSE, Result
from autograder.notebooks.documents import notebook_json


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
        files[f"{notebook.name}.ipynb"] = json.dumps(notebook_json(cells, notebook.document)).encode()
    return files


def solution_failures(result: Result) -> list[str]:
    """A sentence for each step that the solution does not pass."""
    tested = {name: step for name, step in result.steps.items() if step.message != NO_RESPONSE}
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
    """`handed_in` are the names of the students' files, since a module may be theirs to write."""
    # An import that fails without costing a test anything, such as Colab's, stops nothing.
    texts = "\n".join(finding.error for step in solution.steps.values() for finding in step.findings)
    failed = re.findall(r"No module named '([\w.]+)'", texts)
    theirs = {part.removesuffix(".py") for name in handed_in for part in name.split("/")}
    if failed := [name for name in failed if name.partition(".")[0] not in theirs]:
        others = [name for name in missing_packages(assignment) if name not in theirs]
        names = ", ".join(dict.fromkeys([*failed, *others]))
        raise CourseError(
            f"{assignment.folder} needs {names}, which {sys.executable} does not have. Nothing was graded. Install "
            "what is missing there, or name its folder in PYTHONPATH and under `readable` in course.toml."
        )
