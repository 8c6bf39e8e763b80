"""Turns a notebook that has been run into a result for each of its test cells."""

from dataclasses import replace

from autograder.checks.results import StepResult
from autograder.course.assignment import Part
from autograder.grading.by_cells.explaining import STOPPED, explain
from autograder.grading.by_cells.running import Execution
from autograder.grading.by_cells.scoring import Scorer
from autograder.notebooks.regions import is_unchanged
from autograder.sandbox.shell_client import CellRun
from autograder.tutor.judge import failed

_UNREACHED = "The notebook stopped for good before this test, so it could not be judged."


def judge_tests(execution: Execution, parts: list[Part], scorer: Scorer) -> dict[str, StepResult]:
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
    result = failed(explain(execution, index, score, section), part.points)
    result.score = min(score.earned, score.most)
    result.hit_clock = any(
        execution.runs.get(each, run).ending in ("interrupted", "time") for each in [*section, index]
    )
    if not result.score and _is_untouched(execution, section):
        return StepResult("not_attempted", 0, part.points, message="This has not been written yet.")
    return result


def _is_untouched(execution: Execution, section: list[int]) -> bool:
    cells = [execution.cells[index] for index in section]
    unchanged = (is_unchanged(replace(cell, source=cell.released), cell.source) for cell in cells)
    return any(cell.is_answer for cell in cells) and all(unchanged)


def _lines_to_show(execution: Execution, section: list[int], result: StepResult) -> list[tuple[int, int, int]]:
    cells = [execution.cells[index] for index in section]
    numbers = {cell.number for cell in [cell for cell in cells if cell.is_answer] or cells[-3:]}
    numbers |= {finding.cell for finding in result.findings if finding.cell}
    return [(cell.number, 1, cell.source.count("\n") + 1) for cell in execution.cells if cell.number in numbers]


def run_notes(execution: Execution) -> list[str]:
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
