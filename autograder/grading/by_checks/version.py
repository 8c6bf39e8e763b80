"""Judges all the steps that have checks on one version of a notebook."""

from collections.abc import Iterator

from autograder.checks.harness.requests import AskSolution, Runner
from autograder.checks.results import StepResult
from autograder.checks.student import Student
from autograder.course.assignment import Assignment
from autograder.course.own_format import describe_fault
from autograder.errors import UserError
from autograder.grading.by_checks.variants import StepJudge
from autograder.grading.results import out_of_time
from autograder.notebooks.code import Code
from autograder.sandbox.harness_client import OutOfTime
from autograder.tutor import crashes

_COURSE_FAULT = "The check for this step has a fault. That is the course's error, not yours."


class GradedVersion:
    """`judge` is None if the notebook used up its time while it was being loaded. `faults` are the course's."""

    def __init__(self, assignment: Assignment, code: Code, runner: Runner, ask: AskSolution) -> None:
        self._assignment, self.code = assignment, code
        self.results: dict[str, StepResult] = {}
        self.faults: list[str] = []
        try:
            self.judge: StepJudge | None = StepJudge(assignment, code, runner, ask)
        except OutOfTime:
            self.judge = None

    def verdicts(self) -> Iterator[StepResult]:
        """Judges the steps in the notebook's order, as far as the caller reads."""
        for part in self._assignment.parts_of_kind("check"):
            self.results[part.step] = self._verdict(part.step, part.points)
            yield self.results[part.step]

    def completed(self) -> "GradedVersion":
        list(self.verdicts())
        return self

    def student_of(self, step: str) -> Student:
        return self.judge.student_of(step) if self.judge else Student(self.code, lambda *_: [], crashes)

    def _verdict(self, name: str, points: float) -> StepResult:
        try:
            return self.judge.judge(self._assignment.steps[name], points) if self.judge else out_of_time(points)
        except OutOfTime:
            return out_of_time(points)
        except (UserError, OSError):
            raise
        except Exception as error:
            self.faults.append(describe_fault(error, self._assignment.folder))
            return StepResult("needs_review", 0, points, message=_COURSE_FAULT)
