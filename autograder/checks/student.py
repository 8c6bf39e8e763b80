"""The handle through which a check talks to a student's code, wherever that code runs."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, Protocol, TypeVar

from autograder.checks.failures import Failure, NotAttempted, Untested, call_text
from autograder.checks.harness.requests import CallRequest, CodeEdit, Request
from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import encode
from autograder.checks.results import Chart
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code

Result = TypeVar("Result")


Execute = Callable[[Sequence[Request], CodeEdit | None], list[Run]]


class Explainer(Protocol):
    """Turns errors into failures. It is `autograder.tutor.crashes`, which this lower layer may not import."""

    def explain_crash(self, run: Run, code: Code, trusted: Collection[str]) -> Failure: ...

    def explain_syntax_error(self, cell: Cell) -> Failure: ...


class Student:
    def __init__(self, code: Code, execute: Execute, explainer: Explainer) -> None:
        self.code = code
        self.hit_clock = False
        self.charts: list[Chart] = []
        self.notes: list[str] = []
        self.warnings: list[str] = []  # The notes that even a table of all the steps shows.
        self.graded_lines: list[tuple[int, int, int]] = []
        self.memory: dict[object, Any] = {}
        self.trusted: list[str] = []  # Helpers that have passed their own steps.
        self.batches: list[tuple[Sequence[Request], list[Run]]] = []
        self.failures: list[Failure] = []
        self.side_answers: list[str] = []  # What a player types at the questions that come before the game.
        self.original: Student | None = None  # If this is an edited copy.
        self._edit: CodeEdit | None = None
        self._execute, self._explainer = execute, explainer

    def edited(self, edit: CodeEdit | None) -> "Student":
        """Returns a copy that runs the code with this edit, and remembers nothing. Its `code` stays as it was."""
        copy = Student(self.code, self._execute, self._explainer)
        copy.trusted, copy.side_answers, copy._edit = self.trusted, self.side_answers, edit
        copy.original = (self.original or self) if edit else None
        return copy

    def run(self, requests: Sequence[Request]) -> list[Run]:
        """Returns a run for each request. Once one hits a limit, its run is repeated for the rest."""
        if self.side_answers:
            requests = [replace(each, side_answers=self.side_answers) if each.as_player else each for each in requests]
        runs = self._execute(requests, self._edit) if requests else []
        self.batches.append((requests, runs))
        if runs and runs[-1].ending == "time":
            self.hit_clock = (self.original or self).hit_clock = True
        return runs + runs[-1:] * (len(requests) - len(runs))

    def call(self, function: str, *arguments: Any, inputs: Iterable[object] = (), seed: int = 0) -> Run:
        """Call a function, typing `inputs` at its prompts. The same seed gives the same random draws."""
        return self.run([CallRequest(function, encode(list(arguments)), inputs=list(map(str, inputs)), seed=seed)])[0]

    def call_each(self, function: str, calls: Iterable[tuple[Any, ...]], seed: int = 0) -> list[Run]:
        """Call a function once for each tuple of arguments, which is much quicker than one call at a time."""
        return self.run([CallRequest(function, encode(list(arguments)), seed=seed) for arguments in calls])

    def chart(self, title: str, bars: Mapping[str, float]) -> None:
        """Show a bar chart with this step's result, whether or not it passes."""
        self.charts.append(Chart(title, {str(label): float(size) for label, size in bars.items()}))

    def play(self, function: str, *arguments: Any, games: Iterable[tuple[int, Iterable[object]]]) -> list[Run]:
        """Call a function once for each (seed, moves), answering side questions as a player would."""
        encoded = encode(list(arguments))
        requests = [
            CallRequest(function, encoded, inputs=list(map(str, moves)), as_player=True, seed=seed)
            for seed, moves in games
        ]
        return self.run(requests)

    def value(self, function: str, *arguments: Any, inputs: Iterable[object] = (), seed: int = 0) -> Any:
        """What a call returns. One that does not return fails the check, with the reason explained.

        total = student.value("add_up", [3, 4])
        """
        return self._returned(self.call(function, *arguments, inputs=inputs, seed=seed), function, arguments)

    def values(self, function: str, calls: Iterable[tuple[Any, ...]], seed: int = 0) -> list[Any]:
        """The `value` for each tuple of arguments, in one batch.

        small, large = student.values("add_up", [([1],), ([100],)])
        """
        calls = list(calls)
        runs = self.call_each(function, calls, seed)
        return [self._returned(run, function, arguments) for run, arguments in zip(runs, calls, strict=True)]

    def game(self, function: str, *arguments: Any, moves: Iterable[object], seed: int = 0) -> Run:
        """Play one game, which may end or be left waiting for a move. A crash fails the check, explained.

        run = student.game("quiz", moves=["Paris", "quit"])
        """
        (run,) = self.play(function, *arguments, games=[(seed, moves)])
        if run.crashed:
            raise self.crash(run)
        return run

    def _returned(self, run: Run, function: str, arguments: tuple[Any, ...]) -> Any:
        if run.ending != "returned":
            # Without arguments, the call tells the student nothing.
            raise self.crash(run, call=call_text(function, arguments) if arguments else "")
        return run.value

    def crash(self, run: Run, *, call: str = "") -> Failure:
        """The failure to raise for a run that crashed, explained in plain words. `call` is shown with it."""
        failure = self._explainer.explain_crash(run, self.code, self.trusted)
        failure.finding.call, failure.run = call, run
        return failure

    def unreadable(self, cell: Cell) -> Failure:
        """The failure to raise for a cell that does not parse."""
        return self._explainer.explain_syntax_error(cell)


def once(study: Callable[[Student], Result]) -> Callable[[Student], Result]:
    """Caches a function of `student`, or the failure that it raises, so that several checks can share its work."""

    @wraps(study)
    def remembered(student: Student) -> Result:
        if study not in student.memory:
            try:
                student.memory[study] = study(student)
            except (Failure, NotAttempted, Untested) as outcome:
                student.memory[study] = outcome
        result: Result = student.memory[study]
        if isinstance(result, Exception):
            raise result
        return result

    return remembered
