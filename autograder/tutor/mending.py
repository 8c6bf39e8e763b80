"""Mends the slips that keep code from running, so that the rest can be judged and each slip costs once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Generic, Protocol, TypeVar

from autograder.checks.failures import Failure, Finding
from autograder.checks.results import SLIP_COST, StepResult
from autograder.checks.revisions import is_outdated
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Function, Statement
from autograder.tutor.advice.causes import slips_behind
from autograder.tutor.advice.checked_advice import suspect_statements
from autograder.tutor.advice.definitions import misnamed, return_outside
from autograder.tutor.advice.guesses import Guess, as_failure
from autograder.tutor.advice.syntax_errors import explain_syntax_error, syntax_guesses
from autograder.tutor.repair.checked_line import line_in_words, make_repair
from autograder.tutor.repair.search import is_confirmed
from autograder.tutor.traces import add_trace, explained_failures

_MOST_SLIPS, _MOST_GUESSES = 3, 8


class Attempt(Protocol):
    """The verdicts on one version of a notebook."""

    code: Code
    results: dict[str, StepResult]

    def student_of(self, step: str) -> Student: ...


Tried = TypeVar("Tried", bound=Attempt)


@dataclass
class Slip:
    """A guess that has earned more. It is charged to `step`. `failure` is what `student` ran into."""

    guess: Guess
    failure: Failure
    student: Student
    step: str = ""


class Mending(Generic[Tried]):
    """`best` is the notebook with its `slips` mended, or `first` if it has none. `attempt` judges other code."""

    def __init__(self, first: Tried, steps: dict[str, Step], attempt: Callable[[Code], Tried]) -> None:
        self.first, self.best, self._steps, self._attempt = first, first, steps, attempt
        self.slips: list[Slip] = []
        while len(self.slips) < _MOST_SLIPS and (found := self._next_slip()):
            self.best, slip = found
            self.slips.append(slip)

    def attempt_for(self, name: str) -> Tried:
        """Returns the attempt whose verdict on this step counts. Mending never lowers one."""
        return self.best if self.best.results[name].score >= self.first.results[name].score else self.first

    def result(self, name: str) -> StepResult:
        """Returns a step's result, with the slips that are charged to it as its first findings."""
        before, after = self.first.results[name], self.attempt_for(name).results[name]
        own = [slip for slip in self.slips if slip.step == name]
        if not own:
            notes = [f"This was judged with the slip under `{slip.step}` mended." for slip in self.slips]
            return replace(after, notes=after.notes + notes) if after.score > before.score else after
        later = [replace(each, message=f"Once that is mended: {each.message}") for each in after.findings]
        findings = [*map(_finding, own), *later]
        cost = SLIP_COST * after.max_score * len(own)
        result = replace(after, findings=findings, slips=len(own), message=findings[0].message)
        result.score = max(before.score, round(after.score - cost, 2))
        result.status = "needs_review" if after.status == "needs_review" else "failed"
        result.mistakes = list(dict.fromkeys(each.mistake for each in findings if each.mistake))
        result.notes = [*after.notes, "The rest was judged with this slip mended, so that it costs marks only once."]
        if after.status == "passed" and len(own) == 1:
            self._add_repair(result, own[0])
        return result

    def add_traces(self) -> None:
        for slip in self.slips:
            add_trace(slip.failure, slip.student)

    def _next_slip(self) -> tuple[Tried, Slip] | None:
        before, found, most = self.best.results, None, 0.0
        distinct = {repr(slip.guess.sources): slip for slip in reversed(list(_candidates(self.best, self._steps)))}
        for slip in islice(reversed(distinct.values()), _MOST_GUESSES):
            other = self._attempt(self.best.code.edited(slip.guess.sources))
            # Mending may show a docstring, which is no sign that it was right.
            gains = {name: other.results[name].score - before[name].score for name in before if name != "style"}
            gains = {name: gain for name, gain in gains.items() if gain > 0}
            if sum(gains.values()) > most:
                holder = _function_at(other.code, slip.guess)
                is_open = holder and holder[1].name in before and before[holder[1].name].status != "passed"
                slip.step = holder[1].name if holder and is_open else next(iter(gains))
                found, most = (other, slip), sum(gains.values())
                # Top-level steps share their code, so a wrong guess may satisfy some of them.
                concerned = [*gains, slip.step] if self._steps[slip.step].function else list(before)
                if all(other.results[name].status == "passed" for name in concerned):
                    break
        return found

    def _add_repair(self, result: StepResult, slip: Slip) -> None:
        guess, step = slip.guess, self._steps[slip.step]
        old, new = slip.student.code.cell(guess.cell), self.best.code.cell(guess.cell)
        if not (old and new and is_confirmed(step, self.best.student_of(step.name))):
            return
        result.repair = make_repair(old, guess.line, old.python, new.source)
        if old.python.count("\n") != new.source.count("\n"):
            return  # A line was added, and the advice has said which.
        if (holder := _function_at(self.best.code, guess)) and holder[1].name == step.name:
            result.repair.source = "\n".join(new.source.split("\n")[holder[1].lineno - 1 : holder[1].end_lineno])
        result.findings[0].checked_line = line_in_words(old, guess.line)
        result.message += f" {result.findings[0].checked_line}"


def has_slips(attempt: Attempt, steps: dict[str, Step]) -> bool:
    """Whether mending has anything to try for the steps that have been judged."""
    return any(_candidates(attempt, steps))


def _candidates(attempt: Attempt, steps: dict[str, Step]) -> Iterator[Slip]:
    code, results = attempt.code, attempt.results
    for step in (steps[name] for name in results if results[name].status != "passed"):
        student = attempt.student_of(step.name)
        for cell in reversed(code.cells):
            guesses = syntax_guesses(cell) if cell.error and _may_matter(cell, step, code) else []
            yield from (Slip(guess, explain_syntax_error(cell, guess), student) for guess in guesses)
        if step.function:
            near = None if code.written(step.name) else misnamed(step.name, code, steps)
            for guess in filter(None, (near, return_outside(step.name, code))):
                yield Slip(guess, as_failure(guess, code), student)
        for failure in explained_failures(results[step.name], student):
            suspects = suspect_statements(failure, step, student)
            yield from (Slip(guess, failure, student) for guess in slips_behind(failure, student.code, suspects))


def _finding(slip: Slip) -> Finding:
    guess, seen = slip.guess, slip.failure.finding
    is_symptom = not (slip.failure.run and slip.failure.run.crashed)
    said = "" if is_symptom or guess.advice in seen.message else seen.message.removesuffix(slip.failure.hedge)
    message = seen.message if guess.advice in seen.message else f"{said.strip()} {guess.advice}".strip()
    finding = replace(seen, message=message, mistake=guess.mistake or seen.mistake, checked_line="")
    finding.point_at(slip.student.code.cell(guess.cell), guess.line)
    return finding


def _function_at(code: Code, guess: Guess) -> tuple[Statement, Function] | None:
    for statement, node in (pair for pairs in code.functions.values() for pair in pairs):
        if statement.cell.number == guess.cell and node.lineno <= guess.line <= (node.end_lineno or 0):
            return statement, node
    return None


def _may_matter(cell: Cell, step: Step, code: Code) -> bool:
    """Whether a cell that does not parse may hold something that the step needs."""
    if is_outdated(code, cell):
        return False
    if not step.function:
        return step.name != "style" and (cell.is_answer or not cell.is_example)
    needed = code.reachable_from({step.name}) - code.functions.keys() | {step.name}
    mended = Code([Cell(guess.sources[cell.number]) for guess in syntax_guesses(cell)[:1]])
    return any(needed & each.binds for each in mended.statements)
