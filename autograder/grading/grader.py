"""Grades submissions in confined workers. One Grader serves one process."""

import math
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.grading import summary
from autograder.grading.borrowing.lenders import Lenders
from autograder.grading.borrowing.search_cache import SearchCache
from autograder.grading.by_cells.cell_grader import CellGrader
from autograder.grading.by_checks.check_grader import CheckGrader
from autograder.grading.files import ChosenFile, FileChoice, Files, Selection, choose_files, files_beside
from autograder.grading.home_paths import HomePaths
from autograder.grading.results import Result
from autograder.notebooks.alignment import StudentNotebook
from autograder.notebooks.documents import read_document
from autograder.notebooks.given_code import names_set_by

_RESTORED = "The given code that sets {} is missing here or differs from your instructor's, so theirs was used."
_MOST_NAMED = 8


class Grader:
    def __init__(self, assignment: Assignment, deadline: float = math.inf, search_folder: Path | None = None) -> None:
        """No student's code runs past the `deadline` (monotonic), whatever the assignment's limits allow."""
        self.assignment = assignment
        self._checks = self._cells = None
        searches = SearchCache(search_folder)
        with ExitStack() as stack:
            if assignment.steps:
                self._checks = stack.enter_context(closing(CheckGrader(assignment, deadline, searches)))
            if assignment.executed_notebooks:
                self._cells = stack.enter_context(closing(CellGrader(assignment, deadline, searches)))
            self.close = stack.pop_all().close

    def grade(self, files: Files, classmates: Lenders | None = None) -> Result:
        """The automatic result for one student's files. With `classmates`, checked lines are only borrowed."""
        choice = choose_files(self.assignment, files)
        if not choice.selections:
            return summary.unreadable(self.assignment, choice, files)
        result = max((self._grade(each, choice, files, classmates) for each in choice.selections), key=_merit)
        if result.add_help:  # Last of all, so that it takes no time from anything that earns points.
            result.faults, result.add_help = result.faults + result.add_help(result, classmates), None
        return result

    def passes(self, content: bytes) -> bool:
        """Whether a notebook gets all the automatic points."""
        file = ChosenFile("answer.ipynb", read_document("answer.ipynb", content), self.assignment.notebooks[0])
        if self._checks and not self._checks.passes(file.aligned.code):
            return False
        return all(step.status == "passed" for step in self._plain_tests({file.source.name: file}, {}).steps.values())

    def _grade(self, selection: Selection, choice: FileChoice, files: Files, classmates: Lenders | None) -> Result:
        """Grades the notebooks with their home paths rewritten, unless they score more as they are."""
        own_files: dict[str, bytes] = {}
        for file in reversed(selection.values()):
            own_files |= files_beside(file.name, files)
        sources = [cell.source for file in selection.values() for cell in file.document if cell.kind == "code"]
        paths = HomePaths(self.assignment, own_files, sources)
        rewritten = {
            name: replace(file, document=list(map(paths.rewritten, file.document))) for name, file in selection.items()
        }
        run = partial(self._run, own_files=own_files, choice=choice, files=files, classmates=classmates)
        result = first = run(rewritten if paths.moved else selection)
        if paths.moved and any(step.status in ("failed", "needs_review") for step in first.steps.values()):
            second = run(selection)
            result = second if second.score > first.score else first
            result.hit_clock = first.hit_clock or second.hit_clock
        for cells in result.notebooks.values():  # Pages show, and marks are tied to, what the student wrote.
            cells[:] = [replace(c, source=paths.sources[c.source]) if c.source in paths.sources else c for c in cells]
        paths.report(result, is_rewritten=result is first)
        return result

    def _run(
        self,
        selection: Selection,
        own_files: dict[str, bytes],
        choice: FileChoice,
        files: Files,
        classmates: Lenders | None,
    ) -> Result:
        result = self._plain_tests(selection, own_files)
        result.files = {name: file.name for name, file in selection.items()}
        result.source = ", ".join(result.files.values())
        if not self.assignment.aligned_notebooks:
            return summary.complete_restored(result, self.assignment, selection, choice)
        (file,) = selection.values()
        if self._checks:
            checked = _by_checks(self._checks, file.aligned, own_files, classmates)
            result.steps |= checked.steps
            result.right_answers |= checked.right_answers
            result.without_line |= checked.without_line
            result.hit_clock |= checked.hit_clock
            result.notes, result.faults = list(dict.fromkeys(checked.notes + result.notes)), checked.faults
            result.left_open = sorted({*checked.left_open, *result.left_open})
            result.missing_modules = checked.missing_modules + result.missing_modules
        result = summary.complete_aligned(result, self.assignment, file.aligned)
        summary.note_other_files(result, self.assignment, choice, files)
        return result

    def _plain_tests(self, selection: Selection, own_files: dict[str, bytes]) -> Result:
        if self._cells is None:
            return Result("graded", {})
        return self._cells.grade({name: file.restored.cells for name, file in selection.items()}, own_files)


def _by_checks(
    grader: CheckGrader, notebook: StudentNotebook, own_files: dict[str, bytes], classmates: Lenders | None
) -> Result:
    """Grades a notebook as it is, unless it does better with the instructor's given code put back."""
    result = grader.grade(notebook.code, own_files, classmates)
    if not notebook.lost or all(step.status == "passed" for step in result.steps.values()):
        return result
    restored = grader.grade(notebook.restored_code, own_files, classmates)
    restored.hit_clock = result.hit_clock = restored.hit_clock or result.hit_clock
    names = sorted({name for cell in notebook.lost_cells for name in names_set_by(cell)})
    restored.notes.append(_RESTORED.format(", ".join(f"`{name}`" for name in names[:_MOST_NAMED])))
    return max(result, restored, key=lambda each: (each.score, sum(bool(s.unconfirmed) for s in each.steps.values())))


def _merit(result: Result) -> tuple[float, int, int]:
    statuses = [step.status for step in result.steps.values()]
    return result.score, -statuses.count("not_attempted"), statuses.count("pending")
