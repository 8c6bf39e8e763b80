"""Grades the plain test cells of a submission's notebooks."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.course.assignment import Assignment
from autograder.grading.by_cells.hiding import Hider, as_given, hidden_lines
from autograder.grading.by_cells.judging import judge_tests, run_notes
from autograder.grading.by_cells.other_kernels import StockRunner, other_kernels
from autograder.grading.by_cells.running import ConfinedRunner, Execution
from autograder.grading.by_cells.scoring import Scorer
from autograder.grading.results import Result
from autograder.notebooks.alignment import StudentNotebook
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import notebook_json
from autograder.notebooks.generated import own_part


class CellGrader:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._runner = StockRunner(assignment) if other_kernels(assignment) else ConfinedRunner(assignment)
        self._scorer = Scorer(assignment.spec.rules)
        self._hidden_lines = hidden_lines(assignment)

    def close(self) -> None:
        self._runner.close()

    def grade(self, notebooks: dict[str, list[Cell]], own_files: Mapping[str, bytes]) -> Result:
        """`notebooks` have been restored. The result has the steps of their test cells, and no others."""
        notebooks = {name: _numbered(self._without_course_code(cells)) for name, cells in notebooks.items()}
        files = self._working_files(notebooks, own_files)
        own_code = "\n".join(cell.source for cells in notebooks.values() for cell in cells if not cell.is_locked)
        result, hider = Result("graded", {}), Hider(self._hidden_lines, own_code)
        for name, execution in self._runner.run(notebooks, files).items():
            execution.own_files = own_files.keys() - self._instructors_files().keys()
            for run in execution.runs.values():
                run.outputs = hider.outputs(run.outputs)
            parts = [part for part in self._assignment.parts_of_kind("test") if part.notebook == name]
            result.steps |= judge_tests(execution, parts, self._scorer)
            result.notes += [f"{name}: {note}" if len(notebooks) > 1 else note for note in run_notes(execution)]
            result.notebooks[name] = self._as_shown(execution)
        result.left_open = self._runner.left_open
        return result

    def _without_course_code(self, cells: list[Cell]) -> list[Cell]:
        """Steps with checks are graded apart, so their cells and the setup cell have nothing to do here."""
        if not self._assignment.steps:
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
        """Tests may read the notebook that they stand in, or an earlier one. Those copies have no hidden tests."""
        files = {
            f"{source.name}.ipynb": json.dumps(
                notebook_json(map(as_given, notebooks[source.name]), source.document)
            ).encode()
            for source in self._assignment.notebooks
            if source.name in notebooks
        }
        files |= self._instructors_files()
        return files | {name: content for name, content in own_files.items() if name not in files}

    def _as_shown(self, execution: Execution) -> list[Cell]:
        outputs = {index: run.outputs for index, run in execution.runs.items()}
        return [replace(as_given(cell), outputs=outputs.get(index, [])) for index, cell in enumerate(execution.cells)]


def _numbered(cells: list[Cell]) -> list[Cell]:
    """Without their saved outputs. Tests are known by their ids, so they get no number."""
    numbered, count = [], 0
    for cell in cells:
        is_counted = StudentNotebook.is_code(cell) and not cell.is_test
        count += 1 if is_counted else 0
        numbered.append(replace(cell, number=count if is_counted else 0, outputs=[]))
    return numbered
