"""Grades the plain test cells of a submission's notebooks."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from autograder.course.assignment import Assignment
from autograder.course.spec import ShowHidden
from autograder.grading.borrowing.search_cache import SearchCache
from autograder.grading.by_cells.disclosure import Disclosure, Secrets
from autograder.grading.by_cells.explanations import STOPPED, Explainer
from autograder.grading.by_cells.flow import Flow
from autograder.grading.by_cells.hidden_tests import Hider, as_given, hidden_lines
from autograder.grading.by_cells.runners import ConfinedRunner, Execution, StockRunner, other_kernels
from autograder.grading.by_cells.scores import Scorer
from autograder.grading.by_cells.tampering import Tampering
from autograder.grading.by_cells.tutoring import FailedTest, PlainTutor
from autograder.grading.by_cells.verdicts import Verdicts
from autograder.grading.results import Result, ask_for_review, left_out_notes
from autograder.notebooks.alignment import StudentNotebook
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import notebook_json
from autograder.notebooks.generated import own_part


class CellGrader:
    def __init__(self, assignment: Assignment, deadline: float, searches: SearchCache) -> None:
        self._assignment = assignment
        self._runner = StockRunner(assignment) if other_kernels(assignment) else ConfinedRunner(assignment, deadline)
        self._scorer = Scorer(assignment.spec.rules)
        self._hidden_lines = [] if assignment.spec.show_hidden == "tests" else hidden_lines(assignment)
        self._secrets = Secrets(assignment)
        self._tampering = {notebook.name: Tampering(notebook.cells) for notebook in assignment.notebooks}
        self._tutor = PlainTutor(assignment, self._secrets.public, deadline, searches)

    def close(self) -> None:
        self._tutor.close()
        self._runner.close()

    def grade(self, notebooks: dict[str, list[Cell]], own_files: Mapping[str, bytes]) -> Result:
        """Runs restored notebooks, and returns a result that has only the steps of their test cells."""
        handed_in = notebooks
        notebooks = {name: _numbered(self._without_course_code(cells)) for name, cells in notebooks.items()}
        files = self._working_files(notebooks, own_files)
        own_code = "\n".join(cell.source for cells in notebooks.values() for cell in cells if not cell.is_locked)
        result, hider = Result("graded", {}), Hider(self._hidden_lines, own_code)
        failed: list[FailedTest] = []
        for name, execution in self._runner.run(notebooks, files).items():
            execution.own_files = own_files.keys() - self._instructors_files().keys()
            for run in execution.runs.values():
                run.outputs = hider.outputs(run.outputs)
            parts = [part for part in self._assignment.parts_of_kind("test") if part.notebook == name]
            explainer = self._explainer(name, execution)
            result.steps |= Verdicts(explainer, self._scorer, self._assignment.step_titles).of(parts)
            modules = {file: own_files[file] for file in sorted(execution.own_files)}
            reasons = self._tampering[name].reasons(execution.cells, modules)
            for part in parts:
                if part.cell.grade_id in reasons and result.steps[part.step].score:
                    ask_for_review(result.steps[part.step], reasons[part.cell.grade_id])
            steps = {part.cell.grade_id: result.steps[part.step] for part in parts}
            tests = ((index, steps.get(cell.grade_id)) for index, cell in enumerate(execution.cells))
            failed += [FailedTest(name, explainer, n, step) for n, step in tests if step and step.status == "failed"]
            result.right_answers |= self._tutor.right_answers(name, execution.cells, steps)
            notes = _run_notes(execution, {part.cell.grade_id: self._assignment.titles[part.key] for part in parts})
            result.notes += [f"{name}: {note}" if len(notebooks) > 1 else note for note in notes]
            result.missing_modules += execution.missing_modules
            result.hit_clock |= any(run.hit_clock for run in execution.runs.values())
            result.notebooks[name] = _as_shown(explainer, handed_in[name], self._assignment.spec.show_hidden)
        result.notes += left_out_notes(self._runner.left_out)
        result.left_open = self._runner.left_open
        if failed and isinstance(self._runner, ConfinedRunner):
            result.add_help = partial(self._tutor.help, failed, files)
        return result

    def _explainer(self, name: str, execution: Execution) -> Explainer:
        source = self._assignment.notebook(name)
        language = source.document["metadata"].get("kernelspec", {}).get("language", "python")
        flow = Flow(execution, source.cells, is_python=language.lower() == "python")
        return Explainer(execution, flow, Disclosure(self._secrets, execution, flow))

    def _without_course_code(self, cells: list[Cell]) -> list[Cell]:
        """Blanks the setup cell and the cells of steps with checks, which CheckGrader grades."""
        if not (self._assignment.has_tutor or self._assignment.steps):
            return cells
        checked = {part.cell.grade_id for part in self._assignment.parts_of_kind("check")}
        return [
            replace(cell, source="" if cell.grade_id in checked else own_part(cell.source))
            if cell.kind == "code"
            else cell
            for cell in cells
        ]

    def _instructors_files(self) -> dict[str, bytes]:
        left = {PurePosixPath(name).as_posix() for name in self._assignment.spec.rules.students_files}
        return {name: content for name, content in self._assignment.support_files.items() if name not in left}

    def _working_files(self, notebooks: dict[str, list[Cell]], own_files: Mapping[str, bytes]) -> dict[str, bytes]:
        """The working folder's files. Tests may read the notebooks, so those are there too, without hidden tests."""
        files = {
            f"{source.name}.ipynb": json.dumps(
                notebook_json(map(as_given, notebooks[source.name]), source.document["metadata"])
            ).encode()
            for source in self._assignment.notebooks
            if source.name in notebooks
        }
        files |= self._instructors_files()
        return files | {name: content for name, content in own_files.items() if name not in files}


def _as_shown(explainer: Explainer, handed_in: list[Cell], show_hidden: ShowHidden | None) -> list[Cell]:
    """Returns the cells that were run, with only the code and the outputs that may be shown."""
    execution, shown = explainer.execution, []
    for index, cell in enumerate(execution.cells):
        if not cell.is_test and explainer.waits_for_input(index):
            shown.append(replace(as_given(cell), outputs=handed_in[index].outputs, shows_saved_run=True))
        elif show_hidden and cell.is_test:
            test = cell if show_hidden == "tests" else as_given(cell)
            shown.append(replace(test, outputs=explainer.disclosure.outputs(index), is_disclosed=True))
        else:
            shown.append(replace(as_given(cell), outputs=explainer.disclosure.outputs(index)))
    return shown


def _numbered(cells: list[Cell]) -> list[Cell]:
    """The cells with their numbers and without saved outputs. Tests are known by id, and get no number."""
    numbered, count = [], 0
    for cell in cells:
        is_counted = StudentNotebook.is_code(cell) and not cell.is_test
        count += 1 if is_counted else 0
        numbered.append(replace(cell, number=count if is_counted else 0, outputs=[]))
    return numbered


def _run_notes(execution: Execution, titles: dict[str, str]) -> list[str]:
    notes = []
    for index, run in sorted(execution.runs.items()):
        cell = execution.cells[index]
        name = f"The test “{titles.get(cell.grade_id, cell.grade_id)}”" if cell.is_test else f"Cell {cell.number}"
        if run.is_fatal:
            notes.append(f"{name} {STOPPED[run.ending]}, so the notebook was run without it.")
        elif run.ending == "interrupted" and not cell.is_test:
            notes.append(f"{name} {STOPPED[run.ending]}, and was stopped.")
        elif run.asked_to_exit:
            notes.append(f"{name} calls `exit()`, which was ignored.")
    return notes
