"""Gives a failed plain test what a step with checks gets: a failing call, advice, a trace and a checked line.

It runs after the scores are settled, and writes only a step's findings, message, mistakes and repair.
"""

import ast
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial

from autograder.checks.failures import Finding
from autograder.checks.harness.requests import CodeEdit
from autograder.checks.harness.runs import RUNAWAY
from autograder.checks.harness.values import same
from autograder.checks.results import StepResult
from autograder.checks.steps import Case, Step
from autograder.checks.student import Student
from autograder.course.assignment import Assignment
from autograder.course.support_files import named_in
from autograder.grading.borrowing.help import find_line
from autograder.grading.borrowing.lenders import Lenders, anonymous
from autograder.grading.borrowing.search_cache import SearchCache
from autograder.grading.by_cells.effects import END
from autograder.grading.by_cells.explanations import Explainer
from autograder.grading.by_cells.function_cases import FunctionCases, SolutionReader
from autograder.grading.by_cells.made_up_calls import showable
from autograder.grading.by_cells.needed_code import is_light, needed_cells
from autograder.grading.by_checks.solution import as_student
from autograder.grading.imports import worth_preloading
from autograder.grading.results import Result
from autograder.grading.similar_calls.calls import empty_places
from autograder.notebooks.asserted_calls import called_functions
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.sandbox.harness_client import ConfinedHarness, OutOfTime
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.plan import Plan
from autograder.tutor.advice.checked_advice import add_advice
from autograder.tutor.case_results import CaseResult, run_cases
from autograder.tutor.judge import judge
from autograder.tutor.repair.checked_line import LineFinder
from autograder.tutor.repair.search import is_confirmed
from autograder.tutor.traces import add_traces

_SECONDS = 20  # For all of one submission's help, and for each run of the solution.
_MOST_CONFIRMING, _MOST_COMPARED = 80, 5
_ANOTHER_CALL = "The test's own call is hidden, so we tried another."
_NEARLY = "Your answer is very close, but `==` tells a list from a tuple, and notices the last digit of a decimal."


@dataclass
class FailedTest:
    """The test at `index` in the explainer's run of a notebook."""

    notebook: str
    explainer: Explainer
    index: int
    result: StepResult


@dataclass
class _Submission:
    """What the help for one student's tests shares. `faulty` are the functions that have shown a fault of their own."""

    files: Mapping[str, bytes]
    deadline: float
    classmates: Lenders | None
    faulty: list[str] = field(default_factory=list)


class PlainTutor:
    def __init__(self, assignment: Assignment, public: str, deadline: float, searches: SearchCache) -> None:
        """`public` is the text of the released notebooks. No process starts until a test needs one."""
        self._assignment, self._public, self._deadline = assignment, public, deadline
        self._launcher: Launcher | None = None
        self._searches = searches
        self._showable: dict[int, list[Case]] = {}  # By the id of a function's cases, which its reader keeps.
        open_harness = partial(self._open, files=assignment.support_files, deadline=deadline)
        self._readers = {each.name: SolutionReader(each.cells, open_harness) for each in assignment.notebooks}

    def close(self) -> None:
        if self._launcher:
            self._launcher.close()

    def right_answers(self, notebook: str, cells: list[Cell], steps: Mapping[str, StepResult]) -> dict[str, str]:
        """Returns each of the student's functions that has passed all the tests that call it."""
        verdicts: dict[str, bool] = {}
        for cell in (cell for cell in cells if cell.grade_id in steps):
            for name in called_functions(cell, self._readers[notebook].functions):
                verdicts[name] = verdicts.get(name, True) and steps[cell.grade_id].status == "passed"
        code = Code([cell for cell in cells if cell.number])
        return {name: anonymous(code.written(name)[-1]) for name in verdicts if verdicts[name] and code.written(name)}

    def help(
        self, tests: list[FailedTest], files: Mapping[str, bytes], result: Result, classmates: Lenders | None
    ) -> list[str]:
        """Adds help to the results of one submission's tests, and returns a sentence on each fault in doing so."""
        submission, faults = _Submission(files, min(time.monotonic() + _SECONDS, self._deadline), classmates), []
        for test in tests:
            try:
                if test.result.status == "failed" and test.result.findings and time.monotonic() < submission.deadline:
                    with suppress(OutOfTime, RecursionError):
                        if left := self._help(test, submission):
                            step = next(name for name, step in result.steps.items() if step is test.result)
                            result.without_line[step] = left
            except Exception as error:
                name = test.explainer.execution.cells[test.index].grade_id
                faults.append(f"The help for {name} could not be completed ({error!r}). Its mark is not affected.")
        return faults

    def _open(self, code: Code, files: Mapping[str, bytes], deadline: float) -> ConfinedHarness | None:
        assignment, spec = self._assignment, self._assignment.spec
        if not is_light(code, files):
            return None
        if self._launcher is None:
            numpy = [module for module in worth_preloading(assignment) if module.startswith("numpy")]
            self._launcher = Launcher(Plan("harness", numpy, [str(assignment.folder.parent)], list(spec.readable)))
        needed = named_in("\n".join(cell.source for cell in code.cells), dict(files))
        return ConfinedHarness(self._launcher, code, replace(spec.limits, total_seconds=_SECONDS), needed, deadline)

    def _help(self, test: FailedTest, submission: _Submission) -> tuple[str, str] | None:
        """Returns the failing function's name and code, if no checked line was found for it."""
        cells, reader = test.explainer.execution.cells, self._readers[test.notebook]
        # Tests are left out, since a trace would show their variables.
        links = (link for link in test.explainer.flow.links if link.index < test.index and link.has_finished)
        statements = [(cells[link.index], link.effect) for link in links if cells[link.index].number]
        for name in called_functions(cells[test.index], reader.functions):
            code = Code(needed_cells(statements, [name]))
            is_written = any(name in each.callables for each in code.statements) and is_light(code, submission.files)
            function = reader.read(name, cells[test.index].grade_id) if is_written else None
            if function and function.calls and (harness := self._open(code, submission.files, submission.deadline)):
                with closing(harness):
                    # Advice may point at any cell above, such as a helper's that does not parse.
                    student = as_student(harness, Code([cell for cell in cells[: test.index] if cell.number]))
                    if not harness.load().skipped and (failing := _repeat_failure(test, function, student)):
                        self._show_call(test, function, failing, student, restart=harness.close)
                        own = self._add_checked_line(test.result, function, as_student(harness, code), submission)
                        return (name, own) if own else None
        return None

    def _show_call(
        self,
        test: FailedTest,
        function: FunctionCases,
        failing: CaseResult,
        student: Student,
        restart: Callable[[], None],
    ) -> None:
        """Explains and traces the failing call, or if that is hidden, a visible or made-up one that fails too."""
        restart()  # A new worker holds nothing that a hidden call left behind.
        shows_all = self._assignment.spec.show_hidden
        visible = [each.case for each in function.calls if each.is_asserted and (each.is_visible or shows_all)]
        is_own = any(case is failing.case for case in visible)
        if not is_own and id(function) not in self._showable:
            hidden = [each.case for each in function.calls if not each.is_visible]
            made_up = showable(function.made_up, hidden, visible, self._public)
            self._showable[id(function)] = sorted(made_up, key=lambda case: len(case.call))
        results = run_cases(failing.step, visible + ([] if is_own else self._showable[id(function)]), student)

        def unlikeness(result: CaseResult) -> tuple[bool, ...]:
            is_empty = bool(empty_places(result.case.arguments))
            return _manner(result) != _manner(failing), result.case not in visible, is_empty

        # A loop limit is ours, and fails a call only if the test was stopped too.
        wrong = (r for r in results if not r.passed and (r.run.ending not in RUNAWAY or failing.run.ending in RUNAWAY))
        if shown := failing if is_own else min(wrong, key=unlikeness, default=None):
            passing = [result.case for result in results if result.passed and result.case is not shown.case]
            restart()
            if finding := _explained(shown, passing[:_MOST_COMPARED], student) or _explained(shown, [], student):
                _put_first(finding, test, "" if is_own else _ANOTHER_CALL)

    def _add_checked_line(
        self, result: StepResult, function: FunctionCases, student: Student, submission: _Submission
    ) -> str:
        """Searches for an edit that passes every call of the tests, some made-up ones, and the one that is shown."""
        first, step = result.findings[0], _step(function.name, [each.case for each in function.calls])
        shown = [case for case in function.made_up[_MOST_CONFIRMING:] if case.call == first.call]
        step.derived = function.made_up[:_MOST_CONFIRMING] + shown
        if not function.is_complete:
            return ""
        if blame := _blame_on_helpers(step, function.solution, student, submission.faulty):
            first.checked_line, result.message = blame, f"{result.message} {blame}"
            return ""
        submission.faulty.append(step.name)
        if (classmates := submission.classmates) is not None and step.name not in classmates:
            return ""
        # The search wants a finding with a call, and a hidden test's may have none.
        found = StepResult("failed", 0, 0, result.mistakes, findings=[Finding("", call=step.name)])
        listed = [anonymous(each) for each in function.solution.written(step.name)[-1:]]
        lenders = classmates[step.name] if classmates else None
        own = find_line(LineFinder(found, step, student), listed, lenders, self._searches)
        result.repair, first.checked_line = found.repair, found.findings[0].checked_line
        result.message += found.message
        return own


def _blame_on_helpers(step: Step, solution: Code, student: Student, faulty: list[str]) -> str:
    """Returns a sentence saying so, if the function is right once its faulty helpers are the solution's."""
    used = student.code.reachable_from({step.name}) - {step.name}
    helpers = [name for name in dict.fromkeys(faulty) if name in used and solution.written(name)]
    if not helpers:
        return ""
    mended = student.edited(CodeEdit("\n".join(ast.unparse(solution.written(name)[-1]) for name in helpers), 0))
    if not is_confirmed(step, mended):
        return ""
    names = " and ".join(f"`{name}`" for name in helpers)
    return f"With a correct {names}, your `{step.name}` gives the right answers here. So mend {names} first."


def _explained(shown: CaseResult, passing: list[Case], student: Student) -> Finding | None:
    """Returns the tutor's finding on a failing call, with its trace. The `passing` calls sharpen the diagnosis."""
    step = _step(shown.step.name, [*passing, shown.case])
    judged = judge(step, student, 1)
    if not judged.findings or (finding := judged.findings[0]).call != shown.case.call:
        return None  # The function keeps something from one call to the next.
    add_traces(judged, student)
    add_advice(judged, step, student)
    if same(shown.case.expected, shown.answer) and not isinstance(shown.case.expected, bool):
        finding.message = _NEARLY
    return finding


def _step(name: str, cases: list[Case]) -> Step:
    step = Step(name)
    step.examples, step.changes_arguments = cases, True
    return step


def _manner(result: CaseResult) -> tuple[object, ...]:
    return result.run.ending, result.run.error, result.run.line, type(result.answer)


def _repeat_failure(test: FailedTest, function: FunctionCases, student: Student) -> CaseResult | None:
    """Returns the call at which a test failed, made again. None if it passes now, or crashes and did not then."""
    execution = test.explainer.execution
    shell, stop = execution.runs[test.index], execution.stop_line(test.index) or END
    own = (each for each in function.calls if each.test == execution.cells[test.index].grade_id)
    calls = [each for each in own if each.is_asserted and each.lines.start <= stop]
    # The statement at which it stopped may only start a test runner, whose calls are in a class above.
    at_stop = [each.case for each in calls if stop in each.lines] or [each.case for each in calls]
    results = run_cases(_step(function.name, []), [each.case for each in calls], student)
    failing = next((result for result in results if not result.passed and result.case in at_stop), None)
    if failing is None or failing.run.ending == "returned":
        return failing
    errors = str([(output.get("ename"), output.get("text")) for output in shell.outputs])
    if failing.run.ending in RUNAWAY:
        return failing if shell.ending != "finished" or MemoryError.__name__ in errors else None
    return failing if (shell.asked_for_input if failing.run.prompts else failing.run.error in errors) else None


def _put_first(finding: Finding, test: FailedTest, remark: str) -> None:
    """Puts the tutor's finding in place of the test's first. The test's message and a different crash are kept."""
    result, (first, *others) = test.result, test.result.findings
    said = ""
    if test.explainer.has_own_words(test.index):
        said, finding.transcript = first.message + ("" if first.message[-1] in ".!?" else "."), first.transcript
    elif first.error and first.line and (first.cell, first.line) != (finding.cell, finding.line):
        others.insert(0, first)
    result.message = finding.message = " ".join(filter(None, [said, remark, finding.message]))
    result.findings = [finding, *others]
    result.mistakes = list(dict.fromkeys(each.mistake for each in result.findings if each.mistake))
