"""What a check raises when it does not pass, and the evidence that goes with it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from autograder.checks.harness.runs import Run, TraceLine
from autograder.notebooks.cells import Cell

_SCREEN_LINES = 8
_VALUE_CHARACTERS = 200
UNSET: Any = object()  # A default for where `None` is a real value.


@dataclass
class Line:
    """A line of a dialogue's transcript. `typed` is the player's answer, if the line is a prompt."""

    text: str
    typed: str | None = None
    marked: bool = False


@dataclass
class Finding:
    """One thing that went wrong, with the evidence. Backticks in the message mark code."""

    message: str
    mistake: str | None = None
    call: str = ""
    expected: str = ""
    actual: str = ""
    transcript: list[Line] = field(default_factory=list)
    error: str = ""
    where: str = ""
    code: str = ""
    cell: int = 0
    line: int = 0
    trace: list[TraceLine] = field(default_factory=list)
    checked_line: str = ""  # The sentence from the repair search.

    def point_at(self, cell: Cell | None, line: int) -> None:
        """Attaches a line of the student's code, if the cell has that line."""
        if cell and (text := cell.text_at(line)):
            self.cell, self.line, self.where, self.code = cell.number, line, cell.where(line), text


class Failure(Exception):
    """Raised by a check that fails. `run` is shown as a transcript, with the reply to answer `turn` marked.

    raise Failure("The game goes on after the win.", "continues-after-win", run, turn=-1)
    raise Failure("Half of 3 is not whole.", call="half(3)", expected=1.5, actual=1)
    """

    def __init__(
        self,
        message: str,
        mistake: str | None = None,
        run: Run | None = None,
        turn: int | None = None,
        *,
        call: str = "",
        expected: Any = UNSET,
        actual: Any = UNSET,
    ) -> None:
        super().__init__(message)
        if run is not None and not isinstance(run, Run):
            raise TypeError("a Failure's third argument is a run. Name the others: call=, expected=, actual=")
        require_id_and_words(mistake, message, "a Failure takes the message first, and then the mistake's id")
        lines = transcript(run, turn) if run else []
        self.finding = Finding(message, mistake, call, _value_text(expected), _value_text(actual), lines)
        self.run, self.turn = run, turn  # The run to trace.
        self.earned = 0.0  # Partial credit, from 0 to 1.
        self.vague_ending = ""  # The end of the message, which checked advice replaces.
        self.rewrites: list[tuple[str, str, str]] = []

    def guess(self, pattern: str, replacement: str, advice: str) -> "Failure":
        """Adds advice that is shown only if this `re.sub` on the code earns more. Returns this failure.

        The code is spelt as `ast.unparse` spells it.

        raise Failure("10 is refused.").guess(r"< 10\\b", "<= 10", "`< 10` leaves out 10 itself.")
        """
        self.rewrites.append((pattern, replacement, advice))
        return self

    def at(self, cell: Cell | None, line: int) -> "Failure":
        """Attaches a line of the student's code, and returns this failure."""
        self.finding.point_at(cell, line)
        return self


class Unclear(Failure):
    """Raised by a check that cannot decide. The step goes to the instructor for review."""


NO_CASE = "passing no case"  # Ruling every case unfair must not give the points to an answer that is never right.


class Unconfirmed(Unclear):
    """A failure only on cases that the instructor has not confirmed. It shows the first, and holds all by name."""

    def __init__(self, failures: dict[str, Failure], passes_none: bool = False) -> None:
        first = next(iter(failures.values()))
        super().__init__(first.finding.message)
        self.finding, self.run, self.turn, self.vague_ending = first.finding, first.run, first.turn, first.vague_ending
        self.cases = {name: failure.finding for name, failure in failures.items()}
        self.cases |= {NO_CASE: first.finding} if passes_none else {}


class Untested(Exception):
    """Raised by a check that is blocked by a fault which another check reports. It earns nothing."""


class NotAttempted(Exception):
    """Raised by a check that finds nothing to judge."""


def require_id_and_words(id: str | None, words: str, order: str) -> None:
    """Raises a TypeError if a mistake's id and its message seem to have been swapped."""
    if id and " " in id and " " not in words and "-" in words:
        raise TypeError(order)


def call_text(function: str, arguments: Iterable[Any]) -> str:
    return f"{function}({', '.join(map(repr, arguments))})"


def _value_text(value: Any) -> str:
    return "" if value is UNSET else repr(value)[:_VALUE_CHARACTERS]


def transcript(run: Run, turn: int | None) -> list[Line]:
    """Returns the dialogue up to the reply to answer `turn`, which is marked. A negative turn counts from the end."""
    if turn is not None and turn < 0:
        turn += len(run.typed)
    lines: list[Line] = []
    for index, screen in enumerate(run.screens if turn is None else run.screens[: turn + 2]):
        texts = [text[:200] for text in screen.splitlines() if text.strip()]
        if len(texts) > _SCREEN_LINES:
            texts[_SCREEN_LINES // 2 : -_SCREEN_LINES // 2] = ["…"]
        marked = turn is not None and index == turn + 1
        lines += [Line(text, marked=marked) for text in texts]
        if marked and not texts and lines:
            lines[-1].marked = True
        if index < len(run.prompts):
            typed = run.typed[index] if index < len(run.typed) and not marked else None
            lines.append(Line(run.prompts[index].strip("\n")[-200:], typed))
    return lines if len(lines) <= 40 else [*lines[:10], Line("…"), *lines[-29:]]
