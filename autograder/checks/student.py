"""The handle through which a check talks to a student's code, wherever that code runs."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, TypeVar

from autograder.checks.failures import Chart, Failure, NotAttempted, Untested
from autograder.checks.harness.runs import Request, Run
from autograder.checks.harness.values import encode
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.tutor.crashes import explain, syntax_failure

Result = TypeVar("Result")


class Student:
    def __init__(self, code: Code, execute: Callable[[list[Request]], list[Run]]) -> None:
        self.code = code
        self.hit_clock = False
        self.charts: list[Chart] = []
        self.notes: list[str] = []
        self.graded_lines: list[tuple[int, int, int]] = []
        self.memory: dict[object, Any] = {}
        self._execute = execute

    def run(self, requests: list[Request]) -> list[Run]:
        """One run for each request. After one that has to be stopped, the rest are taken to end like it."""
        runs = self._execute(requests) if requests else []
        self.hit_clock |= any(run.ending == "time" for run in runs[-1:])
        return runs + runs[-1:] * (len(requests) - len(runs))

    def call(self, function: str, *arguments: Any, inputs: Iterable[object] = (), seed: int = 0) -> Run:
        """Call a function, typing `inputs` at its prompts. The same seed gives the same random draws."""
        return self.run([Request(function, encode(list(arguments)), list(map(str, inputs)), seed)])[0]

    def call_each(self, function: str, calls: Iterable[tuple[Any, ...]], seed: int = 0) -> list[Run]:
        """Call a function once for each tuple of arguments, which is much quicker than one call at a time."""
        return self.run([Request(function, encode(list(arguments)), seed=seed) for arguments in calls])

    def chart(self, title: str, bars: Mapping[str, float]) -> None:
        """Show a bar chart with this step's result, whether or not it passes."""
        self.charts.append(Chart(title, {str(label): float(size) for label, size in bars.items()}))

    def play(self, function: str, *arguments: Any, games: Iterable[tuple[int, Iterable[object]]]) -> list[Run]:
        """Call a function once for each (seed, moves), answering side questions as a player would."""
        encoded = encode(list(arguments))
        return self.run(
            [Request(function, encoded, list(map(str, moves)), seed, as_player=True) for seed, moves in games]
        )

    def crash(self, run: Run) -> Failure:
        """The failure to raise for a run that crashed, explained in plain words."""
        return explain(run, self.code)

    def unreadable(self, cell: Cell) -> Failure:
        """The failure to raise for a cell that does not parse."""
        return syntax_failure(cell)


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
