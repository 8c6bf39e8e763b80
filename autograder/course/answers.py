"""answers.toml: made-up answers to an assignment, with the verdicts that they must get."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.course.edition import OTHER_RULES
from autograder.course.settings import Table, read_table
from autograder.errors import CourseError, UserError
from autograder.files import write_whole


class Answer(Table):
    """The solution with changes. `fails` maps each step that must fail to its mistake, or to "" for any."""

    name: str
    cells: dict[str, str] = {}
    edit: dict[str, list[str]] = {}
    before: list[str] = []
    after: list[str] = []
    fails: dict[str, str] = {}
    needs_review: list[str] = []
    demo: str = ""


class Equivalent(Table):
    """A change to one line of the solution that no check need notice."""

    cell: str
    old: str
    new: str
    reason: Annotated[str, Field(min_length=4)]


class Answers(Table):
    answer: list[Answer] = []
    equivalent: list[Equivalent] = []


def read_answers(assignment: Assignment) -> Answers:
    path = assignment.folder / "answers.toml"
    return read_table(path, Answers, assignment.edition.rewritten) if path.exists() else Answers()


def answer_cells(assignment: Assignment, answer: Answer) -> dict[str, str]:
    """The source of each answer cell, by grade id."""
    solved = assignment.spec.delimiters.without_solution_markers
    cells = {cell.grade_id: solved(cell.source) for cell in assignment.cells if cell.is_answer}
    where = f"{assignment.folder / 'answers.toml'}: the answer '{answer.name}'"
    if unknown := next((id for id in answer.cells | answer.edit if id not in cells), None):
        raise CourseError(f"{where} names the cell '{unknown}'. The answer cells are: {', '.join(cells)}.")
    cells |= answer.cells
    for id, edits in answer.edit.items():
        if len(edits) % 2:
            raise CourseError(f"{where} needs pairs in edit.{id}: the old text, then the new.")
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            if old not in cells[id]:
                raise CourseError(f"{where} edits {old!r}, which is not in the cell '{id}'.")
            cells[id] = cells[id].replace(old, new)
    return cells


def fill_in(notebook: dict[str, Any], assignment: Assignment, answer: Answer) -> bytes:
    """A released or source notebook, as a student who gave this answer would hand it in."""
    sources = answer_cells(assignment, answer)
    cells = [
        cell | {"source": sources.get(cell["metadata"].get("nbgrader", {}).get("grade_id"), cell["source"])}
        for cell in notebook["cells"]
    ]
    blank: dict[str, Any] = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    added = [blank | {"id": f"added-{n}", "source": source} for n, source in enumerate(answer.before + answer.after)]
    first = next((n for n, cell in enumerate(cells) if cell["metadata"].get("nbgrader", {}).get("solution")), 0)
    cells = [*cells[:first], *added[: len(answer.before)], *cells[first:], *added[len(answer.before) :]]
    return json.dumps(notebook | {"cells": cells}, indent=1).encode()


def wrong_verdicts(answer: Answer, steps: Mapping[str, StepResult]) -> list[str]:
    """How these results differ from those that the answer must get."""
    problems = [f"{name} is no step" for name in [*answer.fails, *answer.needs_review] if name not in steps]
    is_mended = any(step.slips for step in steps.values())
    for name, step in steps.items():
        if is_mended and answer.fails.get(name) == "" and step.status == "passed":
            continue  # It is listed as blocked by a slip, which now costs another step alone.
        wanted = "failed" if name in answer.fails else "needs_review" if name in answer.needs_review else "passed"
        mistakes = [each for each in step.mistakes if each != OTHER_RULES]
        if step.status not in (wanted, "pending"):
            call = f" ({step.findings[0].call})" if step.findings and step.findings[0].call else ""
            problems.append(f"{name} is {step.status}{call}, but should be {wanted}. {step.message}".strip())
        elif answer.fails.get(name) and mistakes[:1] != [answer.fails[name]]:
            problems.append(
                f"{name} names {step.mistakes or 'no mistake'}, but should name {answer.fails[name]}. {step.message}"
            )
    return problems


def make_class(course: Course, id: str, folder: Path) -> None:
    """Writes a demo class: a file for each answer with a `demo` name, a blank notebook and a truncated one."""
    assignment, path = course.assignment(id), course.format_of(id).release_folder(id) / f"{id}.ipynb"
    if not path.is_file():
        raise UserError(f"{path} is missing. Run `autograder release` first.")
    released = path.read_bytes()
    for answer in read_answers(assignment).answer:
        if answer.demo:
            write_whole(folder / f"{answer.demo}.ipynb", fill_in(json.loads(released), assignment, answer))
    write_whole(folder / "yusuf.ipynb", released)
    write_whole(folder / "zoe.ipynb", released[:700])
