"""Tries the guesses at each finding's cause, and adds the advice of one whose edit works."""

import ast
from collections.abc import Sequence
from itertools import islice

from autograder.checks.failures import Failure, Unclear, Unconfirmed
from autograder.checks.harness.requests import CodeEdit, ProbeRequest, Request, ScriptRequest
from autograder.checks.harness.runs import RUNAWAY, Run
from autograder.checks.results import StepResult
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Statement, is_placeholder
from autograder.tutor.advice.causes import guesses_for
from autograder.tutor.advice.guesses import Guess
from autograder.tutor.case_results import run_cases
from autograder.tutor.judge import judge
from autograder.tutor.side_effects import may_run
from autograder.tutor.traces import explained_failures, find_run

_MOST_GUESSES, _MOST_FINDINGS = 16, 3
_TOO_SLOW = ("time", "memory")


def add_advice(result: StepResult, step: Step, student: Student) -> None:
    known = {mistake.id for mistake in step.mistakes}
    for failure in explained_failures(result, student)[:_MOST_FINDINGS]:
        is_open = not isinstance(failure, Unclear) or isinstance(failure, Unconfirmed)
        is_open &= failure.finding.mistake not in known and not student.hit_clock
        if is_open and (guess := _Trial(failure, step, student, _passed(result)).best_guess()):
            _add(guess, failure, result, student.code)


def played_statements(requests: Sequence[Request], code: Code) -> list[Statement]:
    """Returns the top-level statements that the last request runs, with its body first."""
    if not requests or not isinstance(request := requests[-1], ScriptRequest | ProbeRequest):
        return []
    return [code.statements[number] for number in [*request.body, *reversed(request.setup or [])]]


def suspect_statements(failure: Failure, step: Step, student: Student) -> list[Statement]:
    """Returns the statements that may be to blame: those that were run, and the functions that they call."""
    code, found = student.code, find_run(failure, student)
    requests = found[0] if found else student.batches[-1][0] if student.batches and not step.function else []
    played = played_statements(requests, code)
    names = code.reachable_from(
        {step.name, *(getattr(each, "function", "") for each in requests)}.union(*(each.names for each in played))
    )
    others = sorted(names & code.functions.keys() - {step.name, *step.uses, *student.trusted})
    defined = [each for name in [step.name, *others] for each, _ in reversed(code.functions.get(name, []))]
    return list({each.number: each for each in [*played, *defined]}.values())


class _Trial:
    def __init__(self, failure: Failure, step: Step, student: Student, passed: int) -> None:
        """`passed` is how many of the step's checks pass without an edit."""
        self._failure, self._step, self._student = failure, step, student
        self._requests = (find_run(failure, student) or ([], None))[0]
        self._suspects = suspect_statements(failure, step, student)
        self._passed = passed

    def best_guess(self) -> Guess | None:
        """Returns the first guess that works, or else the first that removes the error."""
        run, removing = self._failure.run, None
        for guess in islice(guesses_for(self._failure, self._student.code, self._suspects), _MOST_GUESSES):
            if (edited := self._edited(guess)) is None:
                continue
            if run and self._requests:
                again = edited.run(self._requests[-1:] if run.crashed else self._requests)[-1]
                if again.ending in _TOO_SLOW:
                    break
                is_stuck = (again.cell, again.line) in ((run.cell, run.line), (guess.cell, guess.line))
                is_same = (again.screens, again.encoded, again.ending) == (run.screens, run.encoded, run.ending)
                if again.ending in RUNAWAY or (is_stuck if again.crashed else is_same and not run.changed_arguments):
                    continue
                if run.crashed and not guess.may_work_by_chance and (not again.crashed or _gets_further(again, run)):
                    removing = removing or guess
            if self._works(edited, guess):
                return guess
        return removing

    def _edited(self, guess: Guess) -> Student | None:
        old, new = self._student.code.cell(guess.cell), Cell(guess.sources[guess.cell])
        if old is None or new.error or not may_run(self._student.code.edited(guess.sources), guess.sources):
            return None
        is_played = any(each.cell is old and not each.is_definition for each in self._suspects)
        same = set() if is_played else set(map(ast.dump, old.statements))
        # Blank lines stand for the other statements, so that an error has the line number that it would have.
        lines, wanted = new.python.split("\n"), set[int]()
        for node in new.statements:
            if ast.dump(node) not in same and not is_placeholder(node):
                first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", []))])
                wanted.update(range(first, (node.end_lineno or 0) + 1))
        source = "\n".join(line if number in wanted else "" for number, line in enumerate(lines, 1))
        return self._student.edited(CodeEdit(source, guess.cell, is_played)) if wanted else None

    def _works(self, edited: Student, guess: Guess) -> bool:
        """Whether the failing call passes now, or else more checks do and this finding is gone."""
        finding, step = self._failure.finding, self._step
        if shown := [case for case in step.cases if case.call == finding.call][:1]:
            results = run_cases(step, [*step.cases, *shown], edited)  # In one batch, since a function may remember.
            has_new_value = bool(finding.expected) and results[-1].right and not results[-1].works_in_place
            return len(results) > len(step.cases) and (results[-1].passed or has_new_value)
        try:
            result = judge(step, edited, 1)
        except (LookupError, ValueError, TypeError, AttributeError):  # A check did not foresee this edit.
            return False
        is_gone = all(
            (each.mistake or each.message) != (finding.mistake or finding.message) for each in result.findings
        )
        if guess.is_slip and guess.may_work_by_chance:  # Getting past a crash proves nothing.
            return result.status == "passed"
        return is_gone and _passed(result) > self._passed


def _gets_further(again: Run, run: Run) -> bool:
    """Whether a second crash is another fault, further on, rather than the edit's own doing."""
    is_later = (len(again.typed), again.line) > (len(run.typed), run.line) or again.cell != run.cell
    return run.ending == "raised" and is_later and (again.error != run.error or run.error == "NameError")


def _passed(result: StepResult) -> int:
    return sum(group.status == "passed" for group in result.groups)


def _add(guess: Guess, failure: Failure, result: StepResult, code: Code) -> None:
    finding = failure.finding
    if any(guess.advice in other.message for other in result.findings):
        return
    is_first = result.message == finding.message
    finding.message = f"{finding.message.removesuffix(failure.vague_ending).strip()} {guess.advice}"
    is_authors = finding.mistake and not finding.call and not (failure.run and failure.run.crashed)
    finding.mistake = finding.mistake if is_authors and not guess.is_slip else guess.mistake or finding.mistake
    if guess.line and not finding.line:
        finding.point_at(code.cell(guess.cell), guess.line)
    result.message = finding.message if is_first else result.message
    result.mistakes = list(dict.fromkeys(each.mistake for each in result.findings if each.mistake))
