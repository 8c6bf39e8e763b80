"""What is asked of a student's code, as plain data, and the interface that answers it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from autograder.checks.harness.runs import Loaded, Run


@dataclass(kw_only=True)
class Conditions:
    """The scripted input, the randomness and the tracing options of one run.

    `as_player` also answers side questions, such as "Play again?", and types `side_answers` before the `inputs`.
    A `luck` from 0 to 1 steers every draw.
    `turns` stops loops sooner than the limits would. A traced run does not enter the functions in `steps_over`.
    """

    inputs: list[str] = field(default_factory=list)
    as_player: bool = False
    side_answers: list[str] = field(default_factory=list)
    seed: int = 0
    luck: float | None = None
    turns: int = 0
    is_traced: bool = False
    steps_over: list[str] = field(default_factory=list)


@dataclass
class CallRequest(Conditions):
    """Call a function. The arguments are a list, encoded by `values.encode`."""

    function: str
    arguments: Any = field(default_factory=list)


@dataclass
class ScriptRequest(Conditions):
    """From scratch, run `setup`, skipping the statements that fail, then `body`, then call `function` if named.

    With a `setup_answer`, that is typed wherever the setup asks.
    """

    setup: list[int]
    body: list[int]
    function: str = ""
    setup_answer: str = ""


@dataclass
class EditRequest(Conditions):
    """Define a function from each of the `sources` in turn, and call `function` with each of the `calls`.

    The run's `encoded` has a list for each source, with an `Outcome` for each call.
    """

    function: str
    sources: list[str]
    calls: list[Any]


@dataclass
class ProbeRequest(Conditions):
    """Run the statements of `body`, then the code in `source`, and describe what came of it: see probes.py.

    With a `setup`, it starts from scratch with those statements and then the `prelude`. Without one, it starts from
    copies of the variables.
    """

    source: str = ""
    body: list[int] = field(default_factory=list)
    setup: list[int] | None = None
    prelude: str = ""
    skips_errors: bool = False
    watches_plots: bool = False


Request = CallRequest | ScriptRequest | EditRequest | ProbeRequest
AskSolution = Callable[[CallRequest], Run]


@dataclass
class CodeEdit:
    """Source that is run first, to replace some definitions, or else wherever the cell that it replaces is run.

    With `turns`, it is a blind edit, which counts its own loops and runs under tight limits on turns and memory.
    """

    source: str
    cell: int
    replaces_cell: bool = False
    turns: int = 0


@dataclass
class View:
    """Which state of the notebook a request sees.

    `moment` is the statement after which the variables are taken, by default the last. `pins` take single names
    from other statements. `stand_ins` are answered by the solution.
    """

    moment: int | None = None
    pins: dict[str, int] = field(default_factory=dict)
    stand_ins: list[str] = field(default_factory=list)
    edit: CodeEdit | None = None


def no_solution(request: CallRequest) -> Run:
    """The default `ask`, for a view without stand-ins. It is never called."""
    return Run("raised")


class Runner(Protocol):
    """Runs a student's code: a Harness in this process, or a ConfinedHarness in a worker."""

    def load(self) -> Loaded: ...

    def run(self, view: View, requests: Sequence[Request], ask: AskSolution = no_solution) -> list[Run]: ...
