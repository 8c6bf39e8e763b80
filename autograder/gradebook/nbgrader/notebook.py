"""A submission as clean notebooks for nbgrader: each labelled cell once, the tests restored, and nothing active."""

import json
from dataclasses import replace
from itertools import pairwise

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment, SourceNotebook
from autograder.gradebook.answers import GradedNotebooks
from autograder.gradebook.grades import Grade
from autograder.gradebook.marks import Previous
from autograder.grading.results import Result
from autograder.notebooks.alignment import MISSING, StudentNotebook, restore
from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.documents import notebook_json
from autograder.notebooks.safe_html import safe_markdown, safe_outputs
from autograder.notebooks.saved_runs import notebook_outputs
from autograder.tutor.render import details_text


def notebook_copy(
    assignment: Assignment, source: SourceNotebook, notebooks: GradedNotebooks, result: Result, grade: Grade
) -> str:
    if assignment.executed_notebooks:
        cells = notebooks.executed.get(source.name) or restore([], source.cells).cells
    else:
        cells = _from_aligned(source, notebooks.aligned)
    originals = {cell.grade_id: cell for cell in source.cells if cell.grade_id}
    parts = {part.cell.grade_id: part for part in assignment.parts if part.notebook == source.name}
    given = {cell.source: cell for cell in source.cells if cell.kind != "code" and not cell.is_answer}
    notes = result.notes + [_offer(name, old) for name, step in grade.steps.items() for old in step.previous]
    copies = [_safe(Cell("\n".join(f"- {note}" for note in notes), "markdown"))] if notes else []
    for cell in cells:
        original = originals.get(cell.grade_id)
        if original and original.is_locked:
            copy = replace(original, outputs=safe_outputs(cell.outputs))
        elif not original and cell.kind != "code" and cell.source in given:
            copy = replace(given[cell.source], label={})
        else:
            copy = replace(_safe(cell), label=original.label if original else {})
        if part := parts.get(cell.grade_id):
            copy = replace(copy, label=copy.label | {"points": part.points})
            if part.kind == "check":
                copy = replace(copy, outputs=[_verdict(result.steps.get(part.step) or grade.steps[part.step])])
        copies.append(copy)
    return json.dumps(notebook_json(copies, assignment.format.metadata(source)))


def _from_aligned(source: SourceNotebook, notebook: StudentNotebook | None) -> list[Cell]:
    # The short form of the setup cell, which is kinder to a marker. nbgrader puts the full one back to run it.
    cells = [cell for cell in source.cells if cell.is_setup] + (notebook.cells if notebook else [])
    present = {cell.grade_id for cell in cells}
    for question, cell in pairwise([None, *source.cells]):
        if cell and cell.grade_id not in present and (cell.is_answer or cell.is_test or cell.is_manual):
            is_prose = question and question.kind == "markdown" and not question.is_answer
            if question and is_prose and cell.is_answer and cell.is_manual:
                cells.append(replace(question, label={}))
            cells.append(replace(cell, source=MISSING.get(cell.kind, ""), attachments={}))
    return cells


def _safe(cell: Cell) -> Cell:
    if cell.kind == "code":
        return replace(cell, outputs=notebook_outputs(cell))
    return replace(cell, kind="markdown", source=safe_markdown(cell.source, cell.attachments), attachments={})


def _offer(name: str, old: Previous) -> str:
    score = "no score" if old.score is None else f"{old.score:g} of {old.out_of:g}"
    return f"{name}: {old.reason} It had {score}{f' and {old.extra:g} extra' if old.extra else ''}. {old.comment}"


def _verdict(step: StepResult) -> Json:
    text = f"{step.status}: {step.score:g} of {step.max_score:g}\n{details_text(step)}"
    return {"output_type": "stream", "name": "stdout", "text": text}
