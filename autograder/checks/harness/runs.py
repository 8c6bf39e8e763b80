"""What comes back from a student's code, as plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal

from autograder.checks.harness.values import decode

Ending = Literal["returned", "exited", "raised", "waiting", "steps", "output", "memory", "time", "died"]
RUNAWAY = frozenset({"steps", "output", "memory", "time", "died"})


# A compact Run: the error's name; the encoded value, or whether the error came from `raise`; `arguments_after`.
Outcome = tuple[str, Any, Any]


@dataclass
class TraceLine:
    """A line that ran, and its effect. A `line` of 0 marks a remark, such as that lines were left out."""

    effect: str = ""
    cell: int = 0
    line: int = 0
    depth: int = 0
    code: str = ""


@dataclass
class Run:
    """The record of one run. `screens[0]` was printed before the first prompt, `screens[n]` after the nth answer.

    A run that crashed has the `cell` and `line` where it was, the call stack as `callers`, and the encoded
    `variables` of that line. `refused` is a call for which a stand-in had no answer.

    `trace_gap` is the part of a long trace that was left out. `none_lines` are the traced lines that stored or
    returned a value with `None` in it.
    """

    ending: Ending = "returned"
    encoded: Any = None
    screens: list[str] = field(default_factory=lambda: [""])
    prompts: list[str] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)
    error: str = ""
    error_text: str = ""
    error_parents: list[str] = field(default_factory=list)  # The error's base classes.
    cell: int = 0
    line: int = 0
    callers: list[tuple[int, int]] = field(default_factory=list)
    variables: dict[str, Any] = field(default_factory=dict)
    refused: str = ""
    arguments_after: Any = None  # Encoded, if the call changed them.
    trace: list[TraceLine] = field(default_factory=list)
    draws: int = 0
    numbers: dict[str, float] = field(default_factory=dict)
    trace_gap: Literal["middle", "end"] | None = None
    none_lines: list[int] = field(default_factory=list)

    @property
    def value(self) -> Any:
        return decode(self.encoded)

    @property
    def changed_arguments(self) -> bool:
        return self.arguments_after is not None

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

    @property
    def opening(self) -> str:
        """What a player saw before typing anything, the first prompt included."""
        return self.reply(-1)

    def reply(self, turn: int) -> str:
        """What a player saw after the answer `typed[turn]`, the next prompt included."""
        return "\n".join(self.screens[turn + 1 : turn + 2] + self.prompts[turn + 1 : turn + 2])

    def asked_after(self, turn: int) -> bool:
        return len(self.prompts) > turn + 1


@dataclass
class Loaded:
    """The result of running the notebook from top to bottom, in statement numbers.

    `definitions` are where each function was defined, and `rebound` is where its name then got another value.
    """

    skipped: dict[int, Run] = field(default_factory=dict)
    definitions: dict[str, list[int]] = field(default_factory=dict)
    rebound: dict[str, int] = field(default_factory=dict)
