"""Grades the steps that have checks, in a confined harness."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, closing

from autograder.course.assignment import Assignment
from autograder.grading.by_checks.all_steps import grade_by_checks, passes_checks
from autograder.grading.by_checks.solution import Solution
from autograder.grading.imports import worth_preloading
from autograder.grading.results import Result
from autograder.notebooks.code import Code
from autograder.sandbox.harness_client import ConfinedHarness
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.plan import Plan


def launcher_for(assignment: Assignment) -> Launcher:
    hidden = [str(assignment.folder.parent)]
    return Launcher(Plan("harness", worth_preloading(assignment), hidden, list(assignment.spec.readable)))


class CheckGrader:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._launcher = assignment, launcher_for(assignment)
        try:
            self._solution = Solution(assignment, self._launcher)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._launcher.close()

    def grade(self, code: Code, own_files: Mapping[str, bytes]) -> Result:
        with self._open(code, own_files) as runner:
            result = grade_by_checks(self._assignment, code, runner, self._solution.answer)
        result.left_open = self._launcher.left_open
        return result

    def passes(self, code: Code) -> bool:
        with self._open(code, {}) as runner:
            return passes_checks(self._assignment, code, runner, self._solution.answer)

    def _open(self, code: Code, own_files: Mapping[str, bytes]) -> AbstractContextManager[ConfinedHarness]:
        files = {**own_files, **self._assignment.support_files}
        return closing(ConfinedHarness(self._launcher, code, self._assignment.spec.limits, files))
