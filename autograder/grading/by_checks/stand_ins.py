"""The solution's function in the place of a student's failed helper, so that one mistake costs marks once."""

from dataclasses import dataclass, replace

from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import encode
from autograder.checks.steps import Shape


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
