"""Runs a student's function on a step's cases, and compares each answer with the expected one."""

from dataclasses import dataclass
from typing import Any

from autograder.checks.harness.runs import RUNAWAY, Run
from autograder.checks.harness.values import decode, same
from autograder.checks.steps import Case, Raises, Step
from autograder.checks.student import Student


@dataclass
class CaseResult:
    """One case with the student's run of it. `right` judges the answer, and `passed` the arguments too."""

    step: Step
    case: Case
    run: Run

    def __post_init__(self) -> None:
        run = self.run
        self.answer = Raises(run.error) if run.ending == "raised" else run.value
        if run.error_parents and getattr(self.case.expected, "error", None) in run.error_parents:
            self.answer = self.case.expected
        self.right = run.ending in ("returned", "raised") and self.case.matches(self.case.expected, self.answer)
        if self.works_in_place:
            self.passed = self.right and same(self.wanted_arguments, self.left_arguments)
        else:
            self.passed = self.right and (self.step.changes_arguments or not run.changed_arguments)

    @property
    def doubt(self) -> str:
        """What the instructor has to rule on before this failure counts, or ""."""
        if self.case.is_question and self.right and not self.works_in_place:
            return "changing the arguments"
        return self.case.call if self.case.is_made_up else ""

    @property
    def works_in_place(self) -> bool:
        return self.step.works_in_place and self.case.expected is None

    @property
    def wanted_arguments(self) -> Any:
        return decode(self.case.leaves or self.case.request.arguments)

    @property
    def left_arguments(self) -> Any:
        return decode(self.run.arguments_after or self.case.request.arguments)


def all_alike(results: list[CaseResult]) -> bool:
    """Whether every call gave the same answer, and none changed its arguments."""
    return all(same(results[0].answer, result.answer) and not result.run.changed_arguments for result in results)


def run_cases(step: Step, cases: list[Case], student: Student) -> list[CaseResult]:
    results = []
    for case, run in zip(cases, student.run([case.request for case in cases]), strict=True):
        results.append(CaseResult(step, case, run))
        if run.ending in RUNAWAY:
            # The case may yet be ruled unfair, and then the others decide. A timeout is too slow to risk again.
            rest = cases[len(results) :] if results[-1].doubt else []
            is_quick = run.ending in ("steps", "output")
            return results + (
                run_cases(step, rest, student) if is_quick else [CaseResult(step, each, run) for each in rest]
            )
    return results
