"""What is asked of a student's code, and what comes back. All of it is plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal

from autograder.checks.harness.values import decode

Ending = Literal["returned", "exited", "raised", "waiting", "steps", "output", "memory", "time", "died"]
RUNAWAY = frozenset({"steps", "output", "memory", "time", "died"})


@dataclass(frozen=True)
class Limits:
    """What student code may use. The first four hold for each statement or call, the rest for a submission."""

    steps: int = 200_000
    output_kb: int = 100
    cpu_seconds: float = 2
    wall_seconds: float = 10
    total_seconds: float = 120
    memory_mb: int = 512
    file_mb: int = 10
    processes: int = 0


@dataclass
class Request:
    """Call `function`; or run the statements `game` after `setup`, from scratch; or run `source`."""

    function: str = ""
    arguments: Any = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    seed: int = 0
    luck: float | None = None
    as_player: bool = False
    setup: list[int] | None = None
    game: list[int] = field(default_factory=list)
    source: str = ""


@dataclass
class View:
    """Which state of the notebook a request sees. Numbers are those of top-level statements."""

    moment: int | None = None
    pins: dict[str, int] = field(default_factory=dict)
    stand_ins: list[str] = field(default_factory=list)


@dataclass
class Run:
    """What happened. `screens[0]` was printed before the first prompt, `screens[n]` after the nth answer."""

    ending: Ending = "returned"
    encoded: Any = None
    screens: list[str] = field(default_factory=lambda: [""])
    prompts: list[str] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)
    error: str = ""
    error_text: str = ""
    cell: int = 0
    line: int = 0
    changed_arguments: bool = False
    draws: int = 0
    numbers: dict[str, float] = field(default_factory=dict)

    @property
    def value(self) -> Any:
        return decode(self.encoded)

    @property
    def printed(self) -> str:
        return "".join(self.screens)

    @property
    def finished(self) -> bool:
        return self.ending in ("returned", "exited")

    @property
    def crashed(self) -> bool:
        """It raised an error or had to be stopped, rather than finishing or waiting for more input."""
        return not self.finished and self.ending != "waiting"

    def reply(self, turn: int) -> str:
        """What a player saw after the answer `typed[turn]`, the next prompt included."""
        return "\n".join(self.screens[turn + 1 : turn + 2] + self.prompts[turn + 1 : turn + 2])

    def asked_after(self, turn: int) -> bool:
        return len(self.prompts) > turn + 1


@dataclass
class Loaded:
    """What running the notebook from top to bottom gave, by statement number."""

    skipped: dict[int, Run] = field(default_factory=dict)
    definitions: dict[str, list[int]] = field(default_factory=dict)
    rebound: dict[str, int] = field(default_factory=dict)
