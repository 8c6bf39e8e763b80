"""A submission as a clean notebook for nbgrader: each labelled cell once, and the tests restored."""

import json
import re
from itertools import pairwise

from autograder.course.assignment import Assignment
from autograder.grading.results import Result
from autograder.notebooks.alignment import StudentNotebook
from autograder.notebooks.cells import Json
from autograder.release.prepare import NOTEBOOK_METADATA, with_points
from autograder.tutor.render import details_text

_MISSING = {
    "code": "# This cell was not in the submission.",
    "markdown": "*This cell was not in the submission. The answer may be in the student's own text above.*",
}


def notebook_copy(assignment: Assignment, notebook: StudentNotebook | None, result: Result) -> str:
    originals = {
        cell["metadata"]["nbgrader"].get("grade_id"): cell
        for cell in with_points(assignment)["cells"]
        if "nbgrader" in cell["metadata"]
    }
    sources = {cell.grade_id: cell for cell in assignment.cells if cell.is_answer or cell.is_test or cell.is_manual}
    steps = {part.cell.grade_id: result.steps[part.step] for part in assignment.parts}
    # The short form of the setup cell, which is kinder to a marker. nbgrader puts the full one back to run it.
    setup = [cell for cell in assignment.cells if cell.is_setup]
    cells = [_cell("code", cell.source, "", originals.get(cell.grade_id, {}).get("metadata", {})) for cell in setup]
    if result.notes:
        cells.append(_cell("markdown", _as_text("\n".join(f"- {note}" for note in result.notes)), "", {}))

    def labelled(id: str, source: str | None, output: str) -> Json:
        original = sources.pop(id)
        if original.is_test:
            step = steps[id]
            output = f"{step.status}: {step.score:g} of {step.max_score:g}\n{details_text(step)}"
        text = (_MISSING[original.kind] if source is None else source) if original.is_answer else original.source
        return _cell(original.kind, text, output, originals[id]["metadata"])

    for cell, given in zip(notebook.cells, notebook.given, strict=True) if notebook else ():
        known = cell.kind == "markdown" and given and not cell.grade_id
        source = _as_text(cell.source) if cell.kind == "markdown" and not known else cell.source
        cells.append(
            labelled(cell.grade_id, source, cell.output) if cell.grade_id else _cell(cell.kind, source, cell.output, {})
        )
    for question, answer in pairwise([None, *assignment.cells]):
        if answer and answer.grade_id in sources:
            if (
                answer.is_answer
                and answer.is_manual
                and question
                and question.kind == "markdown"
                and not question.is_answer
            ):
                cells.append(_cell("markdown", question.source, "", {}))
            cells.append(labelled(answer.grade_id, None, ""))
    for number, copy in enumerate(cells):
        copy["id"] = f"cell-{number}"
    return json.dumps({"cells": cells, "metadata": NOTEBOOK_METADATA, "nbformat": 4, "nbformat_minor": 5})


def _as_text(markdown: str) -> str:
    """The formgrader renders HTML in markdown as it is, so no tag may open."""
    return re.sub(r"<(?=[A-Za-z/!?])", "&lt;", markdown)


def _cell(kind: str, source: str, output: str, metadata: Json) -> Json:
    cell = {"cell_type": kind, "metadata": metadata, "source": source}
    if kind == "code":
        outputs = [{"output_type": "stream", "name": "stdout", "text": output}] if output else []
        return cell | {"execution_count": None, "outputs": outputs}
    return cell
