"""Grades the plain test cells of a submission's notebooks."""

import json
import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment, Part
from autograder.grading.by_cells.explanations import STOPPED, MissingModule, error_of, explain
from autograder.grading.by_cells.hidden_tests import Hider, as_given, hidden_lines
from autograder.grading.by_cells.runners import ConfinedRunner, Execution, StockRunner, other_kernels
from autograder.grading.by_cells.scores import Scorer
from autograder.grading.by_cells.tampering import Tampering
from autograder.grading.misplaced import is_untouched, why_answer_was_not_run
from autograder.grading.results import Result, ask_for_review, left_out_notes
from autograder.notebooks.alignment import StudentNotebook
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import notebook_json
from autograder.notebooks.generated import own_part
from autograder.sandbox.shell_client import CellRun
from autograder.tutor.judge import failed

_UNREACHED = "The notebook stopped for good before this test, so it could not be judged."


class CellGrader:
    def __init__(self, assignment: Assignment, deadline: float = math.inf) -> None:
        self._assignment = assignment
        self._runner = StockRunner(assignment) if other_kernels(assignment) else ConfinedRunner(assignment, deadline)
        self._scorer = Scorer(assignment.spec.rules)
        self._hidden_lines = hidden_lines(assignment)
        self._tampering = {notebook.name: Tampering(notebook.cells) for notebook in assignment.notebooks}

    def close(self) -> None:
        self._runner.close()

    def grade(self, notebooks: dict[str, list[Cell]], own_files: Mapping[str, bytes]) -> Result:
        """Runs restored notebooks, and returns a result that has only the steps of their test cells."""
        notebooks = {name: _numbered(self._without_course_code(cells)) for name, cells in notebooks.items()}
        files = self._working_files(notebooks, own_files)
        own_code = "\n".join(cell.source for cells in notebooks.values() for cell in cells if not cell.is_locked)
        result, hider = Result("graded", {}), Hider(self._hidden_lines, own_code)
        for name, execution in self._runner.run(notebooks, files).items():
            execution.own_files = own_files.keys() - self._instructors_files().keys()
            for run in execution.runs.values():
                run.outputs = hider.outputs(run.outputs)
            parts = [part for part in self._assignment.parts_of_kind("test") if part.notebook == name]
            result.steps |= _judge_tests(execution, parts, self._scorer)
            modules = {file: own_files[file] for file in sorted(execution.own_files)}
            reasons = self._tampering[name].reasons(execution.cells, modules)
            for part in parts:
                if part.cell.grade_id in reasons and result.steps[part.step].score:
                    ask_for_review(result.steps[part.step], reasons[part.cell.grade_id])
            result.notes += [f"{name}: {note}" if len(notebooks) > 1 else note for note in _run_notes(execution)]
            result.missing_modules += execution.missing_modules
            result.hit_clock |= any(run.hit_clock for run in execution.runs.values())
            result.notebooks[name] = self._as_shown(execution)
        result.notes += left_out_notes(self._runner.left_out)
        result.left_open = self._runner.left_open
        return result

    def _without_course_code(self, cells: list[Cell]) -> list[Cell]:
        """Blanks the setup cell and the cells of steps with checks, which CheckGrader grades."""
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

    def _as_shown(self, execution: Execution) -> list[Cell]:
        outputs = {index: run.outputs for index, run in execution.runs.items()}
        return [replace(as_given(cell), outputs=outputs.get(index, [])) for index, cell in enumerate(execution.cells)]


def _numbered(cells: list[Cell]) -> list[Cell]:
    """The cells with their numbers and without saved outputs. Tests are known by id, and get no number."""
    numbered, count = [], 0
    for cell in cells:
        is_counted = StudentNotebook.is_code(cell) and not cell.is_test
        count += 1 if is_counted else 0
        numbered.append(replace(cell, number=count if is_counted else 0, outputs=[]))
    return numbered


def _judge_tests(execution: Execution, parts: list[Part], scorer: Scorer) -> dict[str, StepResult]:
    by_id, results = {part.cell.grade_id: part for part in parts}, {}
    section: list[int] = []
    is_tested = False
    for index, cell in enumerate(execution.cells):
        if part := by_id.get(cell.grade_id):
            result = results[part.step] = _judge(execution, index, part, section, scorer)
            result.graded_lines = _lines_to_show(execution, section, result)
            is_tested = True
        elif cell.kind == "code" and not cell.is_locked and cell.source.strip():
            # Tests that follow each other are about the same answer, and so are those with only trials between.
            if is_tested and (cell.is_answer or not any(each.is_answer for each in execution.cells)):
                section, is_tested = [], False
            section.append(index)
    return results


def _judge(execution: Execution, index: int, part: Part, section: list[int], scorer: Scorer) -> StepResult:
    if index >= execution.reached and index not in execution.runs:
        return StepResult("needs_review", 0, part.points, message=_UNREACHED)
    run = execution.runs.setdefault(index, CellRun())
    score = scorer.score(part.points, run)
    has_error = any(output["output_type"] == "error" or output.get("name") == "stderr" for output in score.outputs)
    # Without points, a score cannot tell a pass from a failure.
    if score.earned == score.most and (score.most or not has_error):
        return StepResult("passed", part.points, part.points)
    failures = explain(execution, index, score, section)
    result = failed(failures, part.points)
    result.score = min(score.earned, score.most)
    result.hit_clock = any(execution.runs.get(each, run).hit_clock for each in [*section, index])
    if reason := why_answer_was_not_run(execution.cells, section, index, error_of(run)):
        ask_for_review(result, reason)
    elif not result.score and _is_untouched(execution, section):
        return StepResult("not_attempted", 0, part.points, message="This has not been written yet.")
    execution.missing_modules += [failure.module for failure in failures if isinstance(failure, MissingModule)]
    return result


def _is_untouched(execution: Execution, section: list[int]) -> bool:
    cells = [execution.cells[index] for index in section]
    return any(cell.is_answer for cell in cells) and all(map(is_untouched, cells))


def _lines_to_show(execution: Execution, section: list[int], result: StepResult) -> list[tuple[int, int, int]]:
    cells = [execution.cells[index] for index in section]
    numbers = {cell.number for cell in [cell for cell in cells if cell.is_answer] or cells[-3:]}
    numbers |= {finding.cell for finding in result.findings if finding.cell}
    return [(cell.number, 1, cell.source.count("\n") + 1) for cell in execution.cells if cell.number in numbers]


def _run_notes(execution: Execution) -> list[str]:
    notes = []
    for index, run in sorted(execution.runs.items()):
        cell = execution.cells[index]
        name = f"The test {cell.grade_id}" if cell.is_test else f"Cell {cell.number}"
        if run.is_fatal:
            notes.append(f"{name} {STOPPED[run.ending]}, so the notebook was run without it.")
        elif run.ending == "interrupted" and not cell.is_test:
            notes.append(f"{name} {STOPPED[run.ending]}, and was stopped.")
        elif run.asked_to_exit:
            notes.append(f"{name} calls `exit()`, which was ignored.")
    return notes
