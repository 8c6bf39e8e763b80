"""Makes a whole result of the automatic steps: it adds the written ones, and settles the submission's status."""

from dataclasses import replace

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment
from autograder.grading.results import Result
from autograder.notebooks.alignment import StudentNotebook
from autograder.notebooks.code import is_placeholder

WRONG_FILE = "This file does not seem to hold this assignment. The wrong file may have been handed in."
NO_ANSWER = "No answer was found in this notebook, but it holds other code that was not given."


def complete(automatic: Result, assignment: Assignment, notebook: StudentNotebook) -> Result:
    steps = {
        name: automatic.steps.get(name) or StepResult("pending", 0, points)
        for name, points in assignment.points.items()
    }
    result = replace(automatic, steps=steps, notes=notebook.notes + automatic.notes)
    result.repairs = notebook.notes
    _report_crashes_once(result)
    _settle_status(result, notebook)
    return result


def unreadable(assignment: Assignment, reason: str) -> Result:
    steps = {name: StepResult("needs_review", 0, points, message=reason) for name, points in assignment.points.items()}
    return Result("unreadable", steps, notes=[reason])


def _report_crashes_once(result: Result) -> None:
    """Steps that meet the same crash refer to the first. One that earned some groups keeps its own account."""
    first: dict[tuple[object, ...], str] = {}
    for name, step in result.steps.items():
        if step.status == "failed" and len(step.findings) == 1 and not (finding := step.findings[0]).call:
            key = (finding.cell, finding.line, finding.error, finding.message)
            if finding.line and first.setdefault(key, name) != name and not step.score:
                step.message = f"This could not be tried, because of the problem shown under `{first[key]}`."
                step.findings, step.mistakes, step.groups = [], [], []


def _settle_status(result: Result, notebook: StudentNotebook) -> None:
    statuses = {step.status for step in result.steps.values()} - {"pending"}
    nothing_found = statuses == {"not_attempted"}
    # Lessons share some labels, so another lesson's blank notebook shows only by what it lacks.
    lacks_the_answers = not any(cell.is_answer and cell.kind == "code" for cell in notebook.cells)
    is_other_text = lacks_the_answers and _has_own_text(notebook)
    if notebook.is_foreign or (nothing_found and (is_other_text or _has_own_code(notebook))):
        result.status = "needs_review"
        is_ours = not (notebook.is_foreign or is_other_text) and any(cell.is_answer for cell in notebook.cells)
        result.notes.insert(0, NO_ANSWER if is_ours else WRONG_FILE)
    elif "needs_review" in statuses:
        result.status = "needs_review"
    elif nothing_found and not _has_own_text(notebook):
        for step in result.steps.values():
            step.status = "not_attempted"


def _has_own_code(notebook: StudentNotebook) -> bool:
    if any(cell.error for cell in notebook.code.cells):
        return True
    own_sources = {cell.source for cell in notebook.own_cells}
    own = [statement for statement in notebook.code.statements if statement.cell.source in own_sources]
    return any(not statement.is_import and not is_placeholder(statement.node) for statement in own)


def _has_own_text(notebook: StudentNotebook) -> bool:
    return any(cell.kind == "markdown" and not cell.id.endswith("team") for cell in notebook.own_cells)
