"""Completes the result of the automatic steps with the written steps, the notes and the submission's status."""

import ast
from dataclasses import replace

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment, Part, cell_key
from autograder.grading.files import FileChoice, Files, Selection
from autograder.grading.misplaced import unanswered
from autograder.grading.results import NO_RESPONSE, Result
from autograder.notebooks.alignment import StudentNotebook
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import is_placeholder
from autograder.notebooks.regions import is_signature

_WRONG_FILE = "This file does not seem to hold this assignment. The wrong file may have been handed in."
_NO_ANSWER = "No answer was found in this notebook, but it holds other code that was not given."


def unreadable(assignment: Assignment, choice: FileChoice, files: Files) -> Result:
    """The result of a submission with no file to grade. The first note is the likeliest reason."""
    problems = choice.damaged | choice.problems
    notes = list(problems.values())[:11] or ["None of the files holds a notebook of this assignment."]
    steps = {name: StepResult("needs_review", 0, most, message=notes[0]) for name, most in assignment.points.items()}
    return Result("unreadable", steps, next(iter([*problems, *files]), ""), notes)


def complete_aligned(automatic: Result, assignment: Assignment, notebook: StudentNotebook) -> Result:
    """The whole result for one aligned notebook, where an answer may stand in any cell."""
    steps = {
        name: automatic.steps.get(name) or StepResult("pending", 0, points)
        for name, points in assignment.points.items()
    }
    result = replace(automatic, steps=steps, notes=notebook.notes + automatic.notes)
    result.repairs = notebook.notes
    _report_crashes_once(result)
    _settle_status(result, notebook)
    return result


def note_other_files(result: Result, assignment: Assignment, choice: FileChoice, files: Files) -> None:
    """Says which file was graded, if there were several. A zero beside a damaged file needs review."""
    given = tuple(assignment.support_files)
    if others := [name for name in files if name != result.source and not name.endswith(given)]:
        listed = ", ".join(others[:8]) + (f" and {len(others) - 8} more" if len(others) > 8 else "")
        note = f"Graded {result.source}, which holds the most of this assignment, and not {listed}."
        result.notes.insert(0 if result.status == "graded" else 1, note)  # The reason for a review stays first.
        damaged = list(choice.damaged.values())[:10]
        result.notes += damaged
        if damaged and result.score == 0:
            result.status = "needs_review"
            result.doubts += damaged


def _report_crashes_once(result: Result) -> None:
    """Makes steps that fail on the same crash refer to the first. A step with some points keeps its findings."""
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
        result.doubts = [_NO_ANSWER if is_ours else _WRONG_FILE]
        result.notes = result.doubts + result.notes
    elif "needs_review" in statuses:
        result.status = "needs_review"
    elif nothing_found and not _has_own_text(notebook) and not _has_text_as_code(notebook):
        for step in result.steps.values():
            step.status = "not_attempted"


def _has_own_code(notebook: StudentNotebook) -> bool:
    if any(cell.error for cell in notebook.code.cells):
        return True
    own_sources = {cell.source for cell in notebook.own_cells}
    own = [statement for statement in notebook.code.statements if statement.cell.source in own_sources]
    return any(not statement.is_import and not is_placeholder(statement.node) for statement in own)


def _has_own_text(notebook: StudentNotebook) -> bool:
    return any(cell.kind == "markdown" and not is_signature(cell) for cell in notebook.own_cells)


def _has_text_as_code(notebook: StudentNotebook) -> bool:
    """Whether a cell of comments or bare strings may be a written answer."""
    return any(
        cell.kind == "code" and (cell.is_manual or not (cell.grade_id or _imports(cell))) for cell in notebook.own_cells
    )


def _imports(cell: Cell) -> bool:
    return any(isinstance(statement, ast.Import | ast.ImportFrom) for statement in cell.statements)


def complete_restored(result: Result, assignment: Assignment, selection: Selection, choice: FileChoice) -> Result:
    """The whole result for restored notebooks, where a stub with nothing written beside it is no answer."""
    result.unanswered = [
        cell_key(name, cell.grade_id) for name, cells in result.notebooks.items() for cell in unanswered(cells)
    ]
    # A file that could not be read or placed may be the notebook that is missing.
    damaged = list(choice.damaged.values())
    unplaced = [name for name in choice.readable if ".ipynb" in name and name not in result.files.values()]
    doubt = next(iter(damaged), f"{unplaced[0]} does not seem to hold it." if unplaced else "")
    result.steps = {part.step: _restored_step(part, result, doubt) for part in assignment.parts}
    doubts = [doubt for file in selection.values() for doubt in file.doubts]
    for source in assignment.notebooks:
        prefix = f"{source.name}: " if len(assignment.notebooks) > 1 else ""
        if (file := selection.get(source.name)) is None:
            result.repairs.append(f"{source.name}.ipynb was not found among the files, so it earns nothing.")
        elif file.restored.is_foreign or (file.restored.share_found == 0 and not result.score):
            doubts.append(prefix + _WRONG_FILE)
        else:
            result.repairs += file.notes + [prefix + note for note in file.restored.notes]
            steps = (result.steps[part.step] for part in assignment.parts if part.notebook == source.name)
            if file.rivals and any(step.status == "failed" for step in steps):
                doubts.append(f"{file.name} fails a test, and {file.rivals[0]} has other answers, which may be later.")
    if all(step.status == "not_attempted" for step in result.steps.values()):
        doubts += damaged[:10]
    result.doubts = doubts
    if doubts or any(step.status == "needs_review" for step in result.steps.values()):
        result.status = "needs_review"
    result.notes = [*doubts, *result.repairs, *result.notes]
    if len(selection) < len(assignment.notebooks):
        result.notes += [problem for problem in damaged[:10] if problem not in doubts]
    return result


def _restored_step(part: Part, result: Result, doubt: str) -> StepResult:
    if part.notebook not in result.files:
        message = f"{part.notebook}.ipynb was not found among the files. {doubt}".strip()
        return StepResult("needs_review" if doubt else "not_attempted", 0, part.points, message=message)
    if part.kind == "test":
        return result.steps[part.step]
    if part.key in result.unanswered:
        return StepResult("not_attempted", 0, part.points, message=NO_RESPONSE)
    return StepResult("pending", 0, part.points)
