"""The handle through which a check talks to a student's code, wherever that code runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any, Protocol, TypeVar

from autograder.checks.failures import Failure, NotAttempted, Untested
from autograder.checks.harness.requests import CallRequest, Request
from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import encode
from autograder.checks.results import Chart
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code

Result = TypeVar("Result")


Execute = Callable[[Sequence[Request]], list[Run]]


class Explainer(Protocol):
    """Puts errors into words. `autograder.tutor.crashes` is the one that is used."""

    def explain_crash(self, run: Run, code: Code) -> Failure: ...

    def explain_syntax_error(self, cell: Cell) -> Failure: ...


class Student:
    def __init__(self, code: Code, execute: Execute, explainer: Explainer) -> None:
        self.code = code
        self.hit_clock = False
        self.charts: list[Chart] = []
        self.notes: list[str] = []
        self.graded_lines: list[tuple[int, int, int]] = []
        self.memory: dict[object, Any] = {}
        self._execute, self._explainer = execute, explainer

    def run(self, requests: Sequence[Request]) -> list[Run]:
        """One run for each request. After one that has to be stopped, the rest are taken to end like it."""
        runs = self._execute(requests) if requests else []
        self.hit_clock |= any(run.ending == "time" for run in runs[-1:])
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

    def crash(self, run: Run) -> Failure:
        """The failure to raise for a run that crashed, explained in plain words."""
        return self._explainer.explain_crash(run, self.code)

    def unreadable(self, cell: Cell) -> Failure:
        """The failure to raise for a cell that does not parse."""
        return self._explainer.explain_syntax_error(cell)


def once(study: Callable[[Student], Result]) -> Callable[[Student], Result]:
    """Decorates work that several checks share, so that it is done once for each student."""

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
