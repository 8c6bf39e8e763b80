"""Grades the steps that have checks: it judges them, mends slips, and then adds the help."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial

from autograder.checks.harness.requests import AskSolution, Runner
from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment
from autograder.errors import CourseError, UserError
from autograder.grading.borrowing.help import find_line
from autograder.grading.borrowing.lenders import Lenders, anonymous, lendable, listed_lenders
from autograder.grading.borrowing.search_cache import SearchCache
from autograder.grading.by_checks.other_rules import may_follow_other_rules, name_other_rules
from autograder.grading.by_checks.skips import skip_notes
from autograder.grading.by_checks.solution import Solution
from autograder.grading.by_checks.version import GradedVersion
from autograder.grading.imports import worth_preloading
from autograder.grading.results import Result, left_out_notes
from autograder.notebooks.code import Code, Function
from autograder.sandbox.harness_client import ConfinedHarness, OutOfTime
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.plan import Plan
from autograder.tutor.advice.checked_advice import add_advice
from autograder.tutor.mending import Mending
from autograder.tutor.repair.checked_line import LineFinder
from autograder.tutor.traces import add_traces


def launcher_for(assignment: Assignment) -> Launcher:
    hidden = [str(assignment.folder.parent)]
    return Launcher(Plan("harness", worth_preloading(assignment), hidden, list(assignment.spec.readable)))


class CheckGrader:
    def __init__(self, assignment: Assignment, deadline: float = math.inf, searches: SearchCache | None = None) -> None:
        self._assignment, self._launcher, self._deadline = assignment, launcher_for(assignment), deadline
        self._listed = cache(lambda name: listed_lenders(assignment, assignment.steps[name]))
        self._searches = searches or SearchCache()
        self._usual: CheckGrader | None = None  # For the assignment without its custom rules.
        try:
            self._solution = Solution(assignment, self._launcher)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._launcher.close()
        if self._usual:
            self._usual.close()

    def grade(self, code: Code, own_files: Mapping[str, bytes], classmates: Lenders | None = None) -> Result:
        """With `classmates`, lines are only borrowed, and only for the steps that they name."""
        with self._runners(own_files) as runners:
            grading = Grading(self._assignment, code, runners.open, self._solution.answer)
            hit_clock = any(runner.hit_clock for runner in runners.opened)
            grading.add_advice()
            grading.add_lines(self._listed, classmates, self._searches)
            result = grading.result()
        result.left_open, result.hit_clock = self._launcher.left_open, hit_clock
        result.notes += left_out_notes(runners.opened[0].left_out)
        if (rules := self._assignment.edition.description) and may_follow_other_rules(result):
            name_other_rules(result, self._usually_passed(code, own_files), rules)
        return result

    def _usually_passed(self, code: Code, own_files: Mapping[str, bytes]) -> list[str]:
        """Returns the steps that pass under the assignment's usual rules."""
        if self._usual is None:
            spec = replace(self._assignment.spec, custom_rules={})
            self._usual = CheckGrader(self._assignment.format.load(spec), self._deadline)
        with self._usual._version(code, own_files) as version:
            return [name for name, step in version.completed().results.items() if step.status == "passed"]

    def passes(self, code: Code) -> bool:
        """Whether every step passes. It stops at the first that fails, and raises a check's fault as a CourseError."""
        with self._version(code, {}) as version:
            passes = all(result.status == "passed" for result in version.verdicts())
        if version.faults:
            raise CourseError(version.faults[0])
        return passes

    @contextmanager
    def _version(self, code: Code, own_files: Mapping[str, bytes]) -> Iterator[GradedVersion]:
        with self._runners(own_files) as runners:
            yield GradedVersion(self._assignment, code, runners.open(code), self._solution.answer)

    def _runners(self, own_files: Mapping[str, bytes]) -> AbstractContextManager["_Runners"]:
        limits, given = self._assignment.spec.limits, self._assignment.support_files
        # The assignment's files go first, to win any clash of names.
        files = given | {name: content for name, content in own_files.items() if name not in given}
        deadline = min(self._deadline, time.monotonic() + limits.total_seconds)
        return closing(
            _Runners(partial(ConfinedHarness, self._launcher, limits=limits, files=files, deadline=deadline))
        )


@dataclass
class _Runners:
    """The workers for the versions of one submission, which share its files and its deadline."""

    new: Callable[[Code], ConfinedHarness]
    opened: list[ConfinedHarness] = field(default_factory=list)

    def open(self, code: Code) -> ConfinedHarness:
        self.opened.append(self.new(code))
        return self.opened[-1]

    def close(self) -> None:
        for runner in self.opened:
            runner.close()


class Grading:
    """One submission's grading. Constructing it settles the marks, so running out of time later costs only help."""

    def __init__(
        self, assignment: Assignment, code: Code, open_runner: Callable[[Code], Runner], ask: AskSolution
    ) -> None:
        self._assignment, self._steps, self._open, self._ask = assignment, assignment.steps, open_runner, ask
        self._mending = Mending(self._version(code), self._steps, self._version)
        self._result = Result("graded", {}, faults=self._mending.first.faults)
        with self._guarded("Slips could not be mended ({!r}), so a mark may be too low."):
            self._mending.mend()
        self._versions = {name: self._mending.version_for(name) for name in self._mending.first.results}
        self._failed = {name: each for name, each in self._versions.items() if each.results[name].findings}

    def add_advice(self) -> None:
        with suppress(OutOfTime):
            for name, version in self._failed.items():
                with self._helping(name):
                    add_traces(version.results[name], version.student_of(name))
                    add_advice(version.results[name], self._steps[name], version.student_of(name))
            with self._helping("a slip"):
                self._mending.add_help()

    def add_lines(self, listed: Callable[[str], list[str]], classmates: Lenders | None, cache: SearchCache) -> None:
        """Call it last, since it sends parts of right answers to the student's process."""
        with suppress(OutOfTime):
            for name, version in self._failed.items():
                if classmates is not None and name not in classmates:
                    continue
                graded = version.judge.graded_definition(name) if version.judge else None
                regrade = partial(self._regrade, version)
                finder = LineFinder(version.results[name], self._steps[name], version.student_of(name), graded, regrade)
                with self._helping(name):
                    if own := find_line(finder, listed(name), classmates[name] if classmates else None, cache):
                        self._result.without_line[name] = name, own

    def result(self) -> Result:
        result, first, best = self._result, self._mending.first, self._mending.best
        result.steps = {name: self._mending.result(name) for name in self._versions}
        for name, version in self._versions.items():
            if result.steps[name].status == "passed" and (function := self._answer_to(name, version)):
                result.right_answers[name] = anonymous(function)
        if first.judge and best.judge:
            if any(step.status != "passed" for step in result.steps.values()):
                result.missing_modules = sorted(best.judge.missing_modules)
            plays_cells = bool(self._steps) and not any(step.function for step in self._steps.values())
            plays_cells |= any(trial.typed for spec in self._assignment.questions.values() for trial in spec.trials)
            result.notes = best.judge.student.notes + skip_notes(best.code, best.judge.loaded, plays_cells)
        return result

    def _version(self, code: Code) -> GradedVersion:
        return GradedVersion(self._assignment, code, self._open(code), self._ask).completed()

    def _regrade(self, version: GradedVersion, code: Code) -> dict[str, StepResult]:
        return (version if code is version.code else self._version(code)).results

    def _answer_to(self, name: str, version: GradedVersion) -> Function | None:
        if self._steps[name].function:
            graded = version.judge.graded_definition(name) if version.judge else None
            return graded.node if graded and isinstance(graded.node, Function) else None
        played = {number for number, *_ in version.results[name].graded_lines}
        return lendable(self._steps[name], Code([cell for cell in version.code.cells if cell.number in played]))

    def _helping(self, name: str) -> AbstractContextManager[None]:
        return self._guarded(f"The help for {name} could not be completed ({{!r}}). Its mark is not affected.")

    @contextmanager
    def _guarded(self, fault: str) -> Iterator[None]:
        """Records an unforeseen error as a fault, in a sentence with a place for it."""
        try:
            yield
        except (OutOfTime, UserError, OSError):
            raise
        except RecursionError:
            pass  # An expression is nested too deeply to walk through.
        except Exception as error:
            self._result.faults.append(fault.format(error))
