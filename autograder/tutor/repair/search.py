"""Tries edits of a function, the likeliest first and then in pairs. It is bounded by counts, so it is repeatable."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from autograder.checks.harness.requests import EditRequest
from autograder.checks.harness.runs import Run
from autograder.checks.steps import Case, Step
from autograder.checks.student import Student
from autograder.tutor.case_results import CaseResult, run_cases
from autograder.tutor.repair.edits import Editor
from autograder.tutor.repair.rows import Rows, has_dead_row, text_of
from autograder.tutor.repair.statement_edits import Edit

FEWEST_CASES = 8  # With fewer, an edit may pass them all by luck.
MOST_SINGLES, MOST_FIRST_EDITS, MOST_SECOND_EDITS = 700, 8, 150
_MOST_RANKED, _MOST_CASES, _PROBES, _BATCH, _MOST_VERIFIED = 250, 30, 4, 50, 3
_PROBE_TURNS, _TURNS = 150, 3000


class Abandoned(Exception):
    """The search can't go on: an edit hit a limit, or no case fails."""


class Search:
    def __init__(self, step: Step, student: Student, cell: int, passes: Callable[[Rows], bool]) -> None:
        """`passes` runs the step's full checks on an edit that gets all the cases right."""
        self._step, self._student, self._cell, self.credit = step, student, cell, passes
        self._probes: list[CaseResult] = []
        self._tried: set[str] = set()
        self._failing: set[str] = set()
        self._verified = 0

    def _choose_probes(self, rows: Rows) -> list[CaseResult]:
        """Returns a few cases to screen edits with. The shortest alone are often right by chance."""
        unedited = Edit(0, "", 0, rows), text_of(rows, is_counted=True)
        cases = sorted(self._step.cases, key=lambda case: len(case.call))[:_MOST_CASES]
        results = next(self._try([unedited], cases, _PROBE_TURNS), (None, []))[1]
        failing = [result for result in results if not result.passed]
        if not failing:
            raise Abandoned
        self._failing = {result.case.call for result in failing}
        passing = [result for result in results if result.passed]
        picks = [failing[len(failing) // 2], failing[0], *passing[-1:], *failing[1::3], *passing]
        return list({id(result): result for result in picks}.values())[:_PROBES]

    def start(self, rows: Rows) -> None:
        self._probes = self._choose_probes(rows)

    def works(self, rows: Rows) -> bool:
        """Whether this version gets all the cases right."""
        return any(map(self._gets_all_right, self._passing_probes([(Edit(0, "", 0, rows), text_of(rows, True))])))

    def repair(self, rows: Rows, editor: Editor) -> list[Edit]:
        """Returns the one or two edits that make the function pass, or none. The last one's rows have both."""
        cases = [result.case for result in self._probes]
        singles = self._likeliest(editor.edits(rows), self._suspiciousness(self._cell), MOST_SINGLES)
        progress: dict[str, tuple[float, Edit]] = {}
        for edit, results in self._try(singles[:_MOST_RANKED], cases):
            if all(result.passed for result in results) and self._is_right(edit):
                return [edit]
            progress.setdefault(_fingerprint(results), (sum(map(_nearness, results)) - edit.cost / 2, edit))
        if edit_found := next(filter(self._is_right, self._passing_probes(singles[_MOST_RANKED:])), None):
            return [edit_found]
        progress.pop(_fingerprint(self._probes), None)
        for _, first in sorted(progress.values(), key=lambda pair: -pair[0])[:MOST_FIRST_EDITS]:
            # A line that has just been added is not edited again, since the student could not be told where.
            further = [
                edit for edit in editor.edits(first.rows) if edit.line != first.line or len(first.rows) <= len(rows)
            ]
            seconds = self._likeliest(further, {}, MOST_SECOND_EDITS)
            if second := next(filter(self._is_right, self._passing_probes(seconds)), None):
                return [first, second]
        return []

    def _suspiciousness(self, cell: int) -> dict[int, float]:
        """Scores each line by how much more failing calls run it than passing ones (the Ochiai formula)."""
        requests = [replace(result.case.request, is_traced=True, turns=_PROBE_TURNS) for result in self._probes]
        runs = [self._student.run([request])[0] for request in requests]
        ran = [{line.line for line in run.trace if line.cell == cell} for run in runs]
        failing = [lines for lines, result in zip(ran, self._probes, strict=True) if not result.passed]
        suspicion = {
            line: sum(line in each for each in failing) / math.sqrt(len(failing) * sum(line in each for each in ran))
            for line in set().union(*failing)
        }
        return suspicion | {run.line: 1.6 for run in runs if run.ending == "raised" and run.cell == cell}

    def _likeliest(self, edits: list[Edit], suspicion: dict[int, float], most: int) -> list[tuple[Edit, str]]:
        found: list[tuple[Edit, str]] = []
        for edit in sorted(edits, key=lambda edit: edit.cost - suspicion.get(edit.line, 0.5)):
            source = text_of(edit.rows, is_counted=True)
            if source not in self._tried and (edit.allows_dead_code or not has_dead_row(edit.rows)):
                self._tried.add(source)
                found.append((edit, source))
            if len(found) == most:
                break
        return found

    def _passing_probes(self, candidates: list[tuple[Edit, str]]) -> Iterator[Edit]:
        sources = {id(edit): source for edit, source in candidates}
        cases = [result.case for result in self._probes]
        lucky = [edit for edit, results in self._try(candidates, cases[:1]) if results[0].passed]
        for edit, results in self._try([(edit, sources[id(edit)]) for edit in lucky], cases):
            if all(result.passed for result in results):
                yield edit

    def _is_right(self, edit: Edit) -> bool:
        if self._verified == _MOST_VERIFIED or not self._gets_all_right(edit):
            return False
        self._verified += 1
        return self.credit(edit.rows)

    def _gets_all_right(self, edit: Edit) -> bool:
        cases = [*self._step.cases, *self._step.derived]
        for _, results in self._try([(edit, text_of(edit.rows, is_counted=True))], cases, _TURNS):
            # An edit that merely happens to crash with the wanted error has mended nothing.
            by_chance = (
                each.case.call in self._failing and each.run.error and not each.run.encoded for each in results
            )
            return all(map(_is_exact, results)) and not any(by_chance)
        return False

    def _try(
        self, candidates: Sequence[tuple[Edit, str]], cases: list[Case], turns: int = _PROBE_TURNS
    ) -> Iterator[tuple[Edit, list[CaseResult]]]:
        calls = [case.request.arguments for case in cases]
        for start in range(0, len(candidates), _BATCH):
            edits, sources = zip(*candidates[start : start + _BATCH], strict=True)
            (run,) = self._student.run([EditRequest(self._step.name, list(sources), calls, turns=turns)])
            if run.ending != "returned" or not isinstance(run.encoded, list):
                raise Abandoned
            for edit, outcomes in zip(edits, run.encoded, strict=False):
                if isinstance(outcomes, list) and len(outcomes) == len(cases):
                    pairs = zip(cases, outcomes, strict=True)
                    yield edit, [CaseResult(self._step, case, _as_run(outcome)) for case, outcome in pairs]


def is_confirmed(step: Step, student: Student) -> bool:
    """Whether code that passes a step is right on the made-up calls too, and there are enough of those to tell."""
    cases = [*step.cases, *step.derived]
    return not cases or (len(cases) >= FEWEST_CASES and all(map(_is_exact, run_cases(step, cases, student))))


def _is_exact(result: CaseResult) -> bool:
    return result.passed and _has_same_types(result.case.expected, result.answer)


def _has_same_types(expected: Any, actual: Any) -> bool:
    """Whether two equal values have the same types too. `0 == False`, but a count is no answer to a question."""
    if type(expected) is not type(actual):
        return {type(expected), type(actual)} == {int, float}
    if isinstance(expected, dict):
        return all(_has_same_types(value, actual.get(key, value)) for key, value in expected.items())
    return not isinstance(expected, list | tuple) or all(map(_has_same_types, expected, actual))


def _fingerprint(results: list[CaseResult]) -> str:
    return repr([(result.answer, result.run.arguments_after) for result in results])


def _as_run(outcome: Any) -> Run:
    match outcome:
        case [str(error), value, after]:
            return Run("raised" if error else "returned", value, error=error, arguments_after=after)
    raise Abandoned


def _nearness(result: CaseResult) -> float:
    """Scores how close an answer is, from 0 for a crash to 1 for a pass."""
    wanted, got = result.case.expected, result.answer
    if result.passed or result.run.ending != "returned":
        return float(result.passed)
    if result.works_in_place and result.right:
        wanted, got = result.wanted_arguments, result.left_arguments
    if type(wanted) is not type(got):
        return 0.1
    ours, theirs = set(enumerate(repr(wanted))), set(enumerate(repr(got)))
    letters, others = set(repr(wanted)), set(repr(got))
    return 0.2 + 0.3 * len(ours & theirs) / len(ours | theirs) + 0.3 * len(letters & others) / len(letters | others)
