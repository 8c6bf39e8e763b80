"""A case beside what the student's function made of it."""

from dataclasses import dataclass

from autograder.checks.harness.runs import RUNAWAY, Run
from autograder.checks.harness.values import same
from autograder.checks.steps import Case, Raises
from autograder.checks.student import Student


@dataclass
class Trial:
    case: Case
    run: Run

    def __post_init__(self) -> None:
        self.answer = Raises(self.run.error) if self.run.ending == "raised" else self.run.value
        self.right = self.run.ending in ("returned", "raised") and same(self.case.expected, self.answer)
        self.passed = self.right and not self.run.changed_arguments


def run_trials(cases: list[Case], student: Student) -> list[Trial]:
    trials = []
    for case, run in zip(cases, student.run([case.request for case in cases]), strict=True):
        trials.append(Trial(case, run))
        if run.ending in RUNAWAY:
            break
    return trials
