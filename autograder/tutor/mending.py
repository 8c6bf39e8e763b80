"""Mends the slips that keep code from running, so that the rest can be judged and each slip costs once."""

import re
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
from autograder.tutor.side_effects import may_run
from autograder.tutor.traces import add_trace, explained_failures

_MOST_SLIPS, _MOST_GUESSES = 3, 8


class Version(Protocol):
    """The verdicts on one version of a notebook."""

    code: Code
    results: dict[str, StepResult]

    def student_of(self, step: str) -> Student: ...


Tried = TypeVar("Tried", bound=Version)


@dataclass
class Slip:
    """A guess that has earned more. It is charged to `step`. `failure` is what `student` ran into."""

    guess: Guess
    failure: Failure
    student: Student
    step: str = ""
    is_confirmed: bool = False  # Whether the mended code is right on made-up calls too.


class Mending(Generic[Tried]):
    """After `mend`, `best` is the notebook with its `slips` mended. `judged` judges other code."""

    def __init__(self, first: Tried, steps: dict[str, Step], judged: Callable[[Code], Tried]) -> None:
        self.first, self.best, self._steps, self._judged = first, first, steps, judged
        self.slips: list[Slip] = []

    def mend(self) -> None:
        while len(self.slips) < _MOST_SLIPS and (found := self._search(self.best, [])):
            self.best = found[0]
            self.slips += found[1]

    def version_for(self, name: str) -> Tried:
        """Returns the version whose verdict on this step counts. Mending never lowers one."""
        return self.best if self.best.results[name].score >= self.first.results[name].score else self.first

    def result(self, name: str) -> StepResult:
        """Returns a step's result, with the slips that are charged to it as its first findings."""
        before, after = self.first.results[name], self.version_for(name).results[name]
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
        if own[0].is_confirmed and len(own) == 1:
            self._add_repair(result, own[0])
        return result

    def add_help(self) -> None:
        for slip in self.slips:
            add_trace(slip.failure, slip.student)
            if self.best.results[slip.step].status == "passed":
                slip.is_confirmed = is_confirmed(self._steps[slip.step], self.best.student_of(slip.step))

    def _search(self, version: Tried, earlier: list[Slip]) -> tuple[Tried, list[Slip]] | None:
        """Returns the slips whose mending earns most. `earlier` are mended in `version`, but have earned nothing."""
        found, most, fruitless = None, 0.0, []
        distinct = {repr(slip.guess.sources): slip for slip in reversed(list(_candidates(version, self._steps)))}
        for slip in islice(reversed(distinct.values()), _MOST_GUESSES):
            if not may_run(code := version.code.edited(slip.guess.sources), slip.guess.sources):
                continue
            other = self._judged(code)
            if not (gains := self._gains(other)):
                fruitless += [] if slip.guess.may_work_by_chance else [(other, slip)]
                continue
            charged = [replace(each, step=self._step_to_charge(each, other, gains)) for each in [*earlier, slip]]
            step = self._steps[charged[-1].step]
            if sum(gains.values()) > most and (
                other.results[step.name].status == "passed" or not slip.guess.may_work_by_chance
            ):
                found, most = (other, charged), sum(gains.values())
                # Top-level steps share their code, so a wrong guess may satisfy some of them.
                concerned = [*gains, step.name] if step.function else list(other.results)
                if all(other.results[name].status == "passed" for name in concerned):
                    break
        if not found and fruitless and len(self.slips) + len(earlier) + 1 < _MOST_SLIPS:
            other, slip = fruitless[0]  # One slip may stand behind another.
            return self._search(other, [*earlier, slip])
        return found

    def _gains(self, other: Tried) -> dict[str, float]:
        """Returns what each step has gained. Mending may show a docstring, which is no sign that it was right."""
        gains = {name: other.results[name].score - old.score for name, old in self.best.results.items()}
        return {name: gain for name, gain in gains.items() if gain > 0 and name != "style"}

    def _step_to_charge(self, slip: Slip, mended: Tried, gains: dict[str, float]) -> str:
        holder, before = _function_at(mended.code, slip.guess), self.best.results
        is_open = holder and holder[1].name in before and before[holder[1].name].status != "passed"
        return holder[1].name if holder and is_open else next(iter(gains))

    def _add_repair(self, result: StepResult, slip: Slip) -> None:
        guess, step = slip.guess, self._steps[slip.step]
        old, new = slip.student.code.cell(guess.cell), self.best.code.cell(guess.cell)
        if not (old and new):
            return
        result.repair = make_repair(old, guess.line, old.python, new.source)
        if old.python.count("\n") != new.source.count("\n"):
            return  # A line was added, and the advice has said which.
        if (holder := _function_at(self.best.code, guess)) and holder[1].name == step.name:
            result.repair.source = "\n".join(new.source.split("\n")[holder[1].lineno - 1 : holder[1].end_lineno])
        if sum(map(str.__ne__, old.python.split("\n"), new.source.split("\n"))) == 1:
            result.findings[0].checked_line = line_in_words(old, guess.line)
            result.message += f" {result.findings[0].checked_line}"


def has_slips(version: Version, steps: dict[str, Step]) -> bool:
    """Whether mending has anything to try for the steps that have been judged."""
    return any(_candidates(version, steps))


def _candidates(version: Version, steps: dict[str, Step]) -> Iterator[Slip]:
    code, results = version.code, version.results
    for step in (steps[name] for name in results if results[name].status != "passed"):
        student = version.student_of(step.name)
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
    said = "" if is_symptom or guess.advice in seen.message else seen.message.removesuffix(slip.failure.vague_ending)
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
    defined = set(re.findall(r"(?m)^def +(\w+)", cell.source))  # With a second error, it still has no statements.
    return bool(needed & defined) or any(needed & each.binds for each in mended.statements)
