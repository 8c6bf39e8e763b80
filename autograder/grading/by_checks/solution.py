"""The instructor's solution, run in a confined worker: it gives the expected values, and answers for stand-ins."""

import ast
from contextlib import suppress
from dataclasses import replace
from functools import partial

from autograder.checks.against_solution.checks import add_to
from autograder.checks.against_solution.spec import QuestionSpec
from autograder.checks.harness.requests import CallRequest, View
from autograder.checks.harness.runs import RUNAWAY, Loaded, Run
from autograder.checks.harness.values import decode
from autograder.checks.steps import Case, Raises, Step
from autograder.checks.student import Student
from autograder.course.assignment import Assignment
from autograder.errors import CourseError, UserError
from autograder.grading.by_checks.expectations import Untestable, solve
from autograder.grading.similar_calls.calls import similar_calls, without_new_empties
from autograder.grading.similar_calls.clues import Clues, clues_in
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.notebooks.syntax import nodes_in
from autograder.sandbox.harness_client import ConfinedHarness, OutOfTime
from autograder.sandbox.launcher import Launcher
from autograder.tutor import crashes

_MAX_REMEMBERED = 20_000
_LONGEST_REMEMBERED = 500
_TURNS_FOR_DERIVED = 2000
_MOST_RELOADS = 3
MOST_DERIVED, _MOST_SHIPPED = 100, 30


class Solution:
    """The running solution. Constructing it fills in the expected values of the assignment's hidden cases."""

    def __init__(self, assignment: Assignment, launcher: Launcher) -> None:
        self._path, self._code = assignment.source_path, assignment.solution
        self._new_harness = partial(
            ConfinedHarness, launcher, assignment.solution, assignment.spec.limits, assignment.support_files
        )
        self._harness = self._new_harness()
        self._answers: dict[tuple[object, ...], Run] = {}
        try:
            loaded = self._harness.load()
            self._skipped, self._stopped = set(loaded.skipped), _first_stop(assignment, loaded)
            for spec in (spec for spec in assignment.questions.values() if not spec.is_solved):
                self._solve(assignment, spec)
            for step in assignment.steps.values():
                self._fill_expected(step, set(loaded.definitions))
        except OutOfTime:
            raise CourseError(f"{self._path}: the solution uses up all that the limits allow a notebook.") from None

    def _solve(self, assignment: Assignment, spec: QuestionSpec) -> None:
        try:
            solve(spec, as_student(self._harness, self._code), assignment.task_of(spec))
        except Untestable as reason:
            fix = self._stopped or "To mark it yourself, write `# Marked by: hand`."
            raise CourseError(f"{self._path}: the question {spec.name} cannot be checked: {reason}. {fix}") from None
        add_to(assignment.steps[spec.name], spec)

    def _fill_expected(self, step: Step, defined: set[str]) -> None:
        if step.function and step.name not in defined:
            fix = "Define it in an answer cell, or give the Step function=False."
            raise CourseError(
                f"{self._path}: the solution has no working definition of {step.name}. {self._stopped or fix}"
            )
        self._note_changes(step, step.examples, self._harness.run(View(), [case.request for case in step.examples]))
        cases = [case for group in step.groups.values() for case in group]
        runs = self._harness.run(View(), [case.request for case in cases])
        promised = {case.expected.error for case in step.cases if isinstance(case.expected, Raises)}
        for case, run in zip(cases, runs, strict=False):
            if run.ending != "returned" and run.error not in promised:
                fix = "Correct the solution or the case; if that error is wanted, add an example with raises=."
                cause = f"{run.error}: {run.error_text}" if run.ending == "raised" else f"stopped: {run.ending}"
                cell = self._code.cell(run.cell)
                place = f" at `{cell.text_at(run.line)}`, {name_line(cell, run.line)}" if cell else ""
                raise CourseError(
                    f"{self._path}: the solution fails on {case.call} ({cause}){place}. {self._stopped or fix}"
                )
            case.expected = run.value if run.ending == "returned" else Raises(run.error)
        self._note_changes(step, cases, runs)
        returns = any(case.expected is not None and not isinstance(case.expected, Raises) for case in step.cases)
        step.works_in_place = step.changes_arguments and not returns
        step.derived = self._solved(derived_cases(step.cases, self._code, MOST_DERIVED))
        # These ship to students, so they must show no value or message that only the solution holds.
        shipped = self._solved(derived_cases(step.examples, Code([]), _MOST_SHIPPED))
        nodes = (node for each in self._code.statements for node in nodes_in(each.node, ast.Constant))
        shown = repr([case.expected for case in step.examples])
        unseen = [node.value for node in nodes if isinstance(node.value, str) and node.value not in shown]
        step.derived_examples = [
            case for case in shipped if not any(text in repr(case.expected) for text in unseen if text[1:].strip())
        ]

    def _solved(self, cases: list[Case]) -> list[Case]:
        """The cases on which the solution returns a value, with that as the expected one."""
        runs = (
            self._harness.run(View(), [replace(case.request, turns=_TURNS_FOR_DERIVED) for case in cases])
            if cases
            else []
        )
        pairs = zip(cases, runs, strict=False)
        return [
            replace(case, expected=run.value, leaves=run.arguments_after)
            for case, run in pairs
            if run.ending == "returned"
        ]

    @staticmethod
    def _note_changes(step: Step, cases: list[Case], runs: list[Run]) -> None:
        for case, run in zip(cases, runs, strict=False):
            case.leaves = run.arguments_after
            step.changes_arguments |= run.changed_arguments

    def answer(self, request: CallRequest) -> Run:
        """The solution's run for a student's call to a stand-in. Runs are cached for the whole class."""
        arguments = repr(request.arguments)
        without_input = (request.function, arguments)
        with_input = (request.function, arguments, tuple(request.inputs))
        if run := self._answers.get(without_input) or self._answers.get(with_input):
            return run
        run = self._call(request)
        if run.error == "TypeError" and request.arguments:
            # The student's version may take a prompt or a length where the task's takes nothing.
            bare = self._call(replace(request, arguments=[]))
            run = bare if bare.prompts else run
        is_repeatable = not run.draws and run.ending not in RUNAWAY
        if is_repeatable and len(self._answers) < _MAX_REMEMBERED and len(arguments) < _LONGEST_REMEMBERED:
            self._answers[with_input if run.prompts else without_input] = run
        return run

    def _call(self, request: CallRequest) -> Run:
        """Runs a call, and retries once in a new worker: the old one serves a whole class, and may die by chance."""
        for _ in range(2):
            if not self._harness.is_loaded:
                self._reload()
            self._harness.renew()
            (run,) = self._harness.run(View(), [request])
            if run.ending not in ("time", "memory", "died"):
                break
        return run

    def _reload(self) -> None:
        """Starts a new worker, and refuses one that skips more statements than the first: its answers may be wrong."""
        for _ in range(_MOST_RELOADS):
            self._harness = self._new_harness()
            with suppress(OutOfTime):
                if self._harness.load().skipped.keys() <= self._skipped:
                    return
            self._harness.close()
        raise UserError(
            f"{self._path}: the solution ran at first, but no longer does. The machine may be short of memory. "
            "Run the command again to go on from here."
        )


def as_student(harness: ConfinedHarness, code: Code) -> Student:
    return Student(code, lambda requests, edit: harness.run(View(edit=edit), requests), crashes)


def _first_stop(assignment: Assignment, loaded: Loaded) -> str:
    """A sentence on the solution's first unreadable cell or crash, the likeliest cause of later failures, if any."""
    for cell in assignment.solution.cells:
        if cell.error:
            line = cell.error.lineno or 1
            return f"Python cannot read `{cell.text_at(line)}`, {name_line(cell, line)}: {cell.error.msg}."
    for number, run in loaded.skipped.items():
        statement = assignment.solution.statements[number]
        if run.ending == "raised" and not any(map(assignment.solution.asks, assignment.solution.statements[:number])):
            cell, line = statement.cell, statement.node.lineno
            error = f"{run.error}: {run.error_text}"
            return f"Before that, `{cell.text_at(line)}`, {name_line(cell, line)}, stops with {error}."
    return ""


def name_line(cell: Cell, line: int) -> str:
    return f"line {line} of the cell '{cell.grade_id}'" if cell.grade_id else cell.where(line)


def derived_cases(cases: list[Case], solution: Code, count: int) -> list[Case]:
    """More calls like these. They earn no points, and only tell a real repair from a lucky one."""
    if not cases:
        return []
    name = cases[0].function
    examples = [tuple(decode(case.request.arguments)) for case in cases]
    clues = clues_in(solution.functions[name][-1][1]) if name in solution.functions else Clues()
    calls = without_new_empties(similar_calls(examples, clues, 2 * count), examples)
    return [Case(name, arguments, None, matches=cases[0].matches) for arguments in calls[:count]]
