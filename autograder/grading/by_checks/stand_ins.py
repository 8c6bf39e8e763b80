"""Answers for a student's failed helper from the solution, so that one mistake costs marks once."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from autograder.checks.harness.requests import CallRequest
from autograder.checks.harness.runs import RUNAWAY, Run
from autograder.checks.harness.values import encode
from autograder.checks.steps import Shape

_MAX_REMEMBERED = 20_000


@dataclass(frozen=True)
class StandIn:
    """A right helper that gives its result the way the student's own does: converted, or printed."""

    name: str
    shape: Shape | None = None
    prints: bool = False

    def adapt(self, run: Run) -> Run:
        if run.ending != "returned":
            return run
        if self.shape:
            run = replace(run, encoded=encode(self.shape(run.value)))
        if self.prints:
            run = replace(run, screens=[*run.screens[:-1], f"{run.screens[-1]}{run.value}\n"], encoded=None)
        return run


class Reference:
    """The solution's functions, with their answers remembered for the whole class."""

    def __init__(self, call: Callable[[CallRequest], Run]) -> None:
        self._call = call
        self._answers: dict[tuple[object, ...], Run] = {}

    def answer(self, request: CallRequest) -> Run:
        plain = (request.function, repr(request.arguments))
        typed = (*plain, *request.inputs)
        if run := self._answers.get(plain) or self._answers.get((*typed, None)):
            return run
        run = self._call(request)
        if run.ending == "raised" and run.error == "TypeError" and request.arguments:
            # The student's version may take a prompt or a length where the task's takes nothing.
            bare = self._call(replace(request, arguments=[]))
            run = bare if bare.prompts else run
        if not run.draws and run.ending not in RUNAWAY and len(self._answers) < _MAX_REMEMBERED and len(plain[1]) < 500:
            self._answers[(*typed, None) if run.prompts else plain] = run
        return run
