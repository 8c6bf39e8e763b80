"""Turns the plain tests of one function into cases, by running them on the instructor's solution in a harness."""

import ast
import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from autograder.checks.failures import UNSET
from autograder.checks.harness.requests import CallRequest, View
from autograder.checks.harness.values import decode, same
from autograder.checks.steps import Case, Raises
from autograder.grading.by_cells.effects import Effect, Names, effects_of
from autograder.grading.by_cells.made_up_calls import made_up_calls
from autograder.grading.by_cells.needed_code import needed_cells
from autograder.notebooks.asserted_calls import RECORDED_CALLS, RECORDER, Comparison, called_functions, recording
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.notebooks.regions import has_hidden_part
from autograder.sandbox.harness_client import ConfinedHarness

_TURNS_FOR_MADE_UP = 2000


@dataclass(frozen=True)
class Matcher:
    """Compares an expected value with an answer, as an assertion does."""

    comparison: Comparison
    relative: float
    absolute: float

    def __call__(self, expected: Any, actual: Any) -> bool:
        kinds = {type(expected), type(actual)}
        if self.comparison is Comparison.TRUTH and Raises not in kinds:
            return bool(expected) == bool(actual)
        if self.comparison is Comparison.IDENTICAL and isinstance(expected, bool):
            return expected is actual
        if kinds <= {list, tuple} and (len(kinds) == 1 or self.comparison is Comparison.CLOSE):
            return len(expected) == len(actual) and all(map(self, expected, actual))
        if kinds == {dict}:
            return expected.keys() == actual.keys() and all(self(expected[key], actual[key]) for key in expected)
        if kinds <= {int, float} and float in kinds:
            is_close = math.isclose(expected, actual, rel_tol=self.relative, abs_tol=self.absolute)
            return is_close or (math.isnan(expected) and math.isnan(actual))
        return bool(abs(expected - actual) <= self.absolute if kinds == {int} else expected == actual)


@dataclass
class RecordedCall:
    """A call in the test with this grade id. It `is_asserted` if the test accepts only its expected value."""

    test: str
    lines: range
    case: Case
    is_asserted: bool
    is_visible: bool = False


@dataclass
class FunctionCases:
    """`is_complete` says that `calls` has every asserted call, so that a repair can be tried on them all."""

    name: str
    solution: Code
    calls: list[RecordedCall]
    made_up: list[Case]
    is_complete: bool


class SolutionReader:
    """Reads the tests of a source notebook. `open_harness` gives None for code that is too heavy to run again."""

    def __init__(self, cells: list[Cell], open_harness: Callable[[Code], ConfinedHarness | None]) -> None:
        self._cells = [replace(cell, number=n) for n, cell in enumerate(cells, 1) if cell.kind == "code"]
        self._open = open_harness
        self.functions = Code([cell for cell in self._cells if cell.is_answer]).functions
        self._read: dict[tuple[str, int], FunctionCases | None] = {}

    def read(self, name: str, test: str) -> FunctionCases | None:
        """Returns the function that the test with this id calls by `name`, or None. It is run once for a class."""
        place = next(cell.number for cell in self._cells if cell.grade_id == test)
        # A later question may define the function anew.
        definitions = [statement.cell.number for statement, _ in self.functions[name]]
        start = max((number for number in definitions if number < place), default=place)
        end = min((number for number in definitions if number > place), default=math.inf)
        if (name, start) not in self._read:
            self._read[name, start] = None  # So that a failure is not repeated either.
            cells = [cell for cell in self._cells if cell.number < end]
            tests = [each for each in cells if each.is_test and each.number > start and called_functions(each, [name])]
            self._read[name, start] = self._tested(name, cells, {cell.number for cell in tests})
        return self._read[name, start]

    def _tested(self, name: str, cells: list[Cell], tests: set[int]) -> FunctionCases | None:
        whole = self._run(name, cells, tests, makes_up=True)
        if whole is None:
            return None
        # What the released tests call is no secret, unless they take an argument from a model answer's variable.
        solved = Names().union(*(e.sets for c, e in _effects(cells) if c.is_answer and not _is_definition(e)))
        released = [replace(cell, source=cell.released) if has_hidden_part(cell) else cell for cell in cells]
        visible = {cell.number for cell in released if cell.number in tests and solved.isdisjoint(_inputs(cell))}
        public = whole if (released, visible) == (cells, tests) else self._run(name, released, visible)
        known = {(each.case.call, each.case.matches) for each in (public.calls if public else []) if each.is_asserted}
        for each in whole.calls:
            each.is_visible = (each.case.call, each.case.matches) in known
        return whole

    def _run(self, name: str, cells: list[Cell], tests: set[int], makes_up: bool = False) -> FunctionCases | None:
        """Runs these tests on the solution, and returns their calls, or None if that cannot be done."""
        needed = needed_cells(_effects(cells), [name], tests)
        needed = [replace(c, source=recording(c, name, self.functions)) if c.number in tests else c for c in needed]
        code = Code([Cell(RECORDER), *needed])
        if (harness := self._open(code)) is None:
            return None
        with closing(harness):
            skipped = [run for run in harness.load().skipped.values() if not run.finished]  # unittest calls exit().
            if any(run.error == AssertionError.__name__ for run in skipped):
                return None  # The solution's values are not the ones that the tests want.
            ids, calls, is_complete = {cell.number: cell.grade_id for cell in cells}, [], not skipped
            for site, arguments, error, value in harness.run(View(), [CallRequest(RECORDED_CALLS)])[0].value:
                number, first, last, kind, *tolerance = site
                comparison = Comparison(kind)
                case = _solved(Case(name, _literal(arguments), None, matches=Matcher(comparison, *tolerance)), harness)
                # A call that depends on earlier ones, or on a mock, gives something else when it is repeated.
                if case and case.expected == (Raises(error) if error else _literal(value, case.expected)):
                    is_vague = comparison is Comparison.TRUTH and not isinstance(case.expected, bool)
                    is_asserted = bool(error) or not (is_vague or comparison is Comparison.UNKNOWN)
                    calls.append(RecordedCall(ids[number], range(first, last + 1), case, is_asserted))
                else:
                    is_complete &= comparison is Comparison.UNKNOWN
            asserted = [each.case for each in calls if each.is_asserted and makes_up]
            return FunctionCases(name, code, calls, _made_up(asserted, code, harness), is_complete)


def _made_up(asserted: list[Case], solution: Code, harness: ConfinedHarness) -> list[Case]:
    """Returns cases like the asserted ones, which are compared in the most lenient way that any of those is."""
    if not asserted:
        return []
    name, matchers = asserted[0].function, [case.matches for case in asserted if isinstance(case.matches, Matcher)]
    order = [Comparison.TRUTH, Comparison.CLOSE, Comparison.EQUAL, Comparison.IDENTICAL, Comparison.UNKNOWN]
    lenient = Matcher(
        min((each.comparison for each in matchers), key=order.index),
        max(1e-9, *(each.relative for each in matchers)),
        max(1e-12, *(each.absolute for each in matchers)),
    )
    drawn = made_up_calls([case.arguments for case in asserted], solution, name)
    in_time = takewhile(lambda _: not harness.hit_clock, drawn)
    cases = (_solved(Case(name, each, None, matches=lenient), harness, _TURNS_FOR_MADE_UP) for each in in_time)
    wanted = [case.expected for case in asserted]
    return [case for case in cases if case and (not isinstance(case.expected, Raises) or case.expected in wanted)]


def _solved(case: Case, harness: ConfinedHarness, turns: int = 0) -> Case | None:
    """Returns the case with the solution's answer, or None if that is random, or any value is not plain data."""
    if case.arguments is UNSET or tuple(decode(case.request.arguments)) != case.arguments:
        return None
    run = harness.run(View(), [replace(case.request, turns=turns)])[0]
    if run.draws or run.ending not in ("returned", "raised") or not same(run.value, run.value):
        return None
    return replace(case, expected=Raises(run.error) if run.error else run.value)


def _literal(text: str, default: Any = UNSET) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return default


def _effects(cells: list[Cell]) -> list[tuple[Cell, Effect]]:
    modules = Names(name for _, _, name in Code(cells).imports)
    return [(cell, effect) for cell in cells if not cell.error for effect in effects_of(cell.source, modules, True)]


def _is_definition(effect: Effect) -> bool:
    return effect.is_definition or effect.is_import


def _inputs(test: Cell) -> Names:
    effects = [effect for _, effect in _effects([test])]
    return Names().union(*(effect.reads for effect in effects)).difference(*(effect.sets for effect in effects))
