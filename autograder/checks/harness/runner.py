"""The two places where graded code can run: a confined worker, or this process."""

from typing import Protocol

from autograder.checks.harness.harness import Helper, no_helper
from autograder.checks.harness.runs import Loaded, Request, Run, View


class Runs(Protocol):
    """Both a Harness and a Session are this."""

    def load(self) -> Loaded: ...

    def run(self, view: View, requests: list[Request], helper: Helper = no_helper) -> list[Run]: ...
