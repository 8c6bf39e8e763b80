"""Tells whether a mark that was given for one attempt holds for another, by a hash of all that the marker saw.

Both attempts are hashed from their stored files with today's code, so a change to the hash reopens no mark.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from autograder.course.assignment import Assignment, Part, SourceNotebook
from autograder.course.support_files import named_in
from autograder.errors import UserError
from autograder.files import digest
from autograder.gradebook.answers import GradedNotebooks, essence, written_answer
from autograder.gradebook.attempts import Attempt
from autograder.gradebook.events import Work
from autograder.gradebook.folder import OutputFolder
from autograder.grading.dependencies import statement_code, upstream_code
from autograder.grading.files import Files, Selection, choose_files, files_beside
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.text import without_blank_lines


@dataclass
class CellWork:
    digest: str
    beginnings: list[str]  # The `answer_digests` of the answer's first cells: none of them, one, two and so on.


class WorkComparer:
    """Compares attempts cell by cell. It reads an attempt's files only when asked about it, and only once."""

    def __init__(self, assignment: Assignment, folder: OutputFolder, attempts: Iterable[Attempt]) -> None:
        self._assignment, self._folder = assignment, folder
        self._attempts = {attempt.content: attempt for attempt in attempts}
        self._digests: dict[tuple[str, str], dict[str, CellWork]] = {}

    def is_same(self, key: str, marked: Work, content: str, graded_file: str) -> bool | None:
        """Whether the attempt with this `content` has the work that was `marked`. None if one cannot be read."""
        then, now = (self._digests_of(each, graded_file).get(key) for each in (marked.content, content))
        return then.digest == now.digest if then and now else None

    def was_another_question(self, key: str, marked: Work, graded_file: str) -> bool:
        """Whether the answer that was marked belongs to another key today, as when questions are renumbered."""
        cells = self._digests_of(marked.content, graded_file)
        keys = [other for other, cell in cells.items() if marked.answer in cell.beginnings]
        return bool(keys) and key not in keys

    def _digests_of(self, content: str, graded_file: str) -> dict[str, CellWork]:
        if (content, graded_file) not in self._digests:
            try:
                files = self._folder.contents(self._attempts[content].files)
            except (KeyError, UserError):
                files = {}
            self._digests[content, graded_file] = _work_digests(self._assignment, files, graded_file)
        return self._digests[content, graded_file]


def unexecuted(assignment: Assignment, files: Files, graded_file: str = "") -> tuple[GradedNotebooks, Selection]:
    """Returns an attempt's notebooks without grading it: the `graded_file` if it has one, or else the likeliest."""
    selections = choose_files(assignment, files).selections
    named = (each for each in selections if any(file.name == graded_file for file in each.values()))
    selection = next(named, selections[0] if selections else {})
    if assignment.aligned_notebooks and selection:
        return GradedNotebooks(next(iter(selection.values())).aligned), selection
    return GradedNotebooks(executed={name: file.restored.cells for name, file in selection.items()}), selection


def _work_digests(assignment: Assignment, files: Files, graded_file: str) -> dict[str, CellWork]:
    """Returns, by cell key, a hash of the answer, the code that it depends on, and the files that they name."""
    notebooks, selection = unexecuted(assignment, files, graded_file)
    digests = {}
    for part in (part for part in assignment.parts if part.notebook in selection):
        source = assignment.notebook(part.notebook)
        beside = files_beside(selection[part.notebook].name, files)
        if part.kind == "manual":
            cells, upstream = _marked_cells(part, source, notebooks)
            work = [
                *map(essence, cells),
                *map(without_blank_lines, upstream),
                _saved_outputs(assignment, part, cells, upstream),
            ]
        else:  # The code and the verdict of an automatic step are in `answer_digests`.
            cells, upstream, work = [cell for cell in notebooks.every_cell(source.name) if cell.kind == "code"], [], []
        # The instructor's copy of a file replaces the student's.
        given = assignment.support_files.keys() - set(assignment.spec.rules.students_files)
        own = {name: content for name, content in beside.items() if name not in given}
        beginnings = [digest(work[:count]) for count in range(len(cells) + 1)] if part.kind == "manual" else []
        digests[part.key] = CellWork(digest(work, _named_files(cells, upstream, own)), beginnings)
    return digests


def data_digests(
    assignment: Assignment, notebooks: GradedNotebooks, modules: dict[str, bytes], readable: str
) -> dict[str, str]:
    """Returns, for each hand-marked cell of code, a hash of what the answer uses of the instructor's.

    That is data files, modules and read-only cells, and the `readable` hash if it names one of those folders. It may
    use them through the student's own `modules`.
    """
    digests = {}
    for part in assignment.parts_of_kind("manual"):
        if part.cell.kind == "code" or not (part.cell.is_answer or part.is_testing_task):
            source = assignment.notebook(part.notebook)
            cells, upstream = _marked_cells(part, source, notebooks)
            locked = [cell for cell in source.cells if cell.is_locked and not cell.is_test and cell.kind == "code"]
            given = {*(cell.source for cell in locked), *map(statement_code, Code(locked).statements)}
            used = [code for code in upstream if code in given]
            text = "\n".join([*(cell.source for cell in cells), *upstream])
            own = [module.decode(errors="replace") for module in named_in(text, modules).values()]
            text = "\n".join([text, *own])
            reads_outside = any(Path(folder).name in text for folder in assignment.spec.readable)
            files = _named_files(cells, upstream + own, assignment.support_files)
            digests[part.key] = digest(files, used, readable if reads_outside else "")
    return digests


def _marked_cells(part: Part, source: SourceNotebook, notebooks: GradedNotebooks) -> tuple[list[Cell], list[str]]:
    """Returns the student's cells for a hand-marked part, and the code above them that they depend on."""
    cells, _ = written_answer(part.cell, source, notebooks)
    if not part.cell.is_answer:
        return [cell for cell in cells if cell.kind == "code" or not part.is_testing_task], []
    every = notebooks.every_cell(source.name)
    start = next((place for place, cell in enumerate(every) if cells and cell is cells[0]), 0)
    # Text may show a picture that is saved further down.
    others = every[:start] if any(cell.kind == "code" for cell in cells) else every
    language = source.document["metadata"].get("kernelspec", {}).get("language", "python")
    return cells, upstream_code(cells, [cell for cell in others if not cell.is_test], language.lower() == "python")


def _saved_outputs(assignment: Assignment, part: Part, cells: list[Cell], upstream: list[str]) -> object:
    """Returns the outputs that the student saved with an answer, if the marker is shown those and not a new run's."""
    asks_for_input = any("input(" in code for code in [*(cell.source for cell in cells), *upstream])
    is_shown = part.cell.is_answer and (asks_for_input or not assignment.executed_notebooks)
    return [cell.outputs for cell in cells if is_shown and cell.outputs]


def _named_files(cells: list[Cell], upstream: list[str], files: dict[str, bytes]) -> list[bytes]:
    """Returns a hash of each of the files that the cells or the code above them name."""
    text = unquote("\n".join([*(cell.source for cell in cells), *upstream]))
    return sorted({hashlib.sha256(content).digest() for content in named_in(text, files).values()})
