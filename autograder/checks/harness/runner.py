"""What runs a student's code for the checks: a Harness in this process, or a ConfinedHarness in a worker."""

from collections.abc import Callable, Sequence
from typing import Protocol

from autograder.checks.harness.requests import CallRequest, Request, View
from autograder.checks.harness.runs import Loaded, Run

AskSolution = Callable[[CallRequest], Run]


def no_solution(request: CallRequest) -> Run:
    """For a view without stand-ins, which never asks."""
    return Run("raised")


class Runner(Protocol):
    def load(self) -> Loaded: ...

    def run(self, view: View, requests: Sequence[Request], ask: AskSolution = no_solution) -> list[Run]: ...
