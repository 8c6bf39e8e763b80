"""Gives each test of a notebook that has been run its result, and finds the student's cells that it is about."""

from autograder.checks.results import StepResult
from autograder.course.assignment import Part
from autograder.grading.by_cells.explanations import Explainer, MissingModule
from autograder.grading.by_cells.scores import Scorer
from autograder.grading.misplaced import is_untouched, why_answer_was_not_run
from autograder.grading.results import ask_for_review
from autograder.notebooks.cells import Cell
from autograder.sandbox.shell_client import CellRun
from autograder.tutor.judge import failed

_UNREACHED = "The notebook stopped for good before this test, so it could not be judged."


class Verdicts:
    def __init__(self, explainer: Explainer, scorer: Scorer, titles: dict[str, str]) -> None:
        self._explainer, self._scorer, self._titles = explainer, scorer, titles
        self._execution, self._flow, self._cells = explainer.execution, explainer.flow, explainer.execution.cells
        self._failed: dict[int, tuple[str, StepResult]] = {}  # For a failed test, the step where its trouble began.

    def of(self, parts: list[Part]) -> dict[str, StepResult]:
        """Returns the result of each of these tests, by its step."""
        by_id, results = {part.cell.grade_id: part for part in parts}, {}
        for index, cell in enumerate(self._cells):
            if part := by_id.get(cell.grade_id):
                used = self._flow.students_cells(self._flow.of_test(index)) or _section_above(self._cells, index)
                result = results[part.step] = self._judge(index, part, used)
                result.graded_lines = self._lines_to_show(index, used, result)
                if result.status != "passed":
                    self._failed.setdefault(index, (part.step, result))
        return results

    def _judge(self, index: int, part: Part, used: list[int]) -> StepResult:
        execution = self._execution
        if index >= execution.reached and index not in execution.runs:
            return StepResult("needs_review", 0, part.points, message=_UNREACHED)
        run = execution.runs.setdefault(index, CellRun())
        score = self._scorer.score(part.points, run)
        has_error = any(output["output_type"] == "error" or output.get("name") == "stderr" for output in score.outputs)
        # Without points, a score cannot tell a pass from a failure.
        if score.earned == score.most and (score.most or not has_error):
            return StepResult("passed", part.points, part.points)
        subjects = self._subjects(index, used)
        failures = self._explainer.explain(index, score, subjects)
        result = failed(failures, part.points)
        result.score = min(score.earned, score.most)
        result.hit_clock = any(execution.runs.get(each, run).hit_clock for each in [*used, index])
        if reason := why_answer_was_not_run(self._cells, subjects, index, execution.error(index)):
            ask_for_review(result, reason)
        elif not result.score and self._is_unwritten(subjects):
            return StepResult("not_attempted", 0, part.points, message="This has not been written yet.")
        elif earlier := [each for each in self._explainer.tests_built_on(index) if each in self._failed]:
            step, first = self._failed[index] = self._failed[earlier[0]]
            result.status = "needs_review" if first.status == "needs_review" else "failed"
            result.message = f"This test builds on “{self._titles[step]}”, whose test stopped early. Start there."
            result.findings, result.mistakes = [], []
            return result
        execution.missing_modules += [failure.module for failure in failures if isinstance(failure, MissingModule)]
        return result

    def _at_failure(self, test: int) -> list[int]:
        """Returns the student's nearest cells behind the statement at which a test stopped."""
        flow = self._flow
        return flow.nearest(flow.students_cells(flow.upstream(flow.failing(test))))

    def _subjects(self, test: int, used: list[int]) -> list[int]:
        return sorted({*self._flow.nearest(used), *self._at_failure(test)})

    def _is_unwritten(self, subjects: list[int]) -> bool:
        cells = [self._cells[index] for index in subjects]
        return any(cell.is_answer for cell in cells) and all(map(is_untouched, cells))

    def _lines_to_show(self, test: int, used: list[int], result: StepResult) -> list[tuple[int, int, int]]:
        shown = self._flow.nearest(used) if result.status == "passed" else self._subjects(test, used)
        links = self._flow.of_test(test)
        if not self._flow.students_cells(links):
            shown = [index for index in shown if self._cells[index].is_answer] or shown[-3:]
        elif result.findings:  # The fault may be in a helper.
            shown += self._flow.students_cells([link for link in links if link.effect.is_definition])
        numbers = {self._cells[index].number for index in shown} | {finding.cell for finding in result.findings}
        return [(cell.number, 1, cell.source.count("\n") + 1) for cell in self._cells if cell.number in numbers - {0}]


def _section_above(cells: list[Cell], test: int) -> list[int]:
    """Returns the cells that lead up to a test, for one whose names lead to none."""
    has_answers = any(cell.is_answer for cell in cells)
    skips_manual = any(cell.is_answer and not cell.is_manual and cell.kind == "code" for cell in cells[:test])
    section, is_tested = list[int](), False
    for index, cell in enumerate(cells[:test]):
        if cell.is_test:
            is_tested = True
        elif (
            cell.kind == "code" and not cell.is_locked and cell.source.strip() and not (skips_manual and cell.is_manual)
        ):
            # Tests that follow each other are about the same answer, and so are those with only trials between.
            if is_tested and (cell.is_answer or not has_answers):
                section, is_tested = [], False
            section.append(index)
    return section
