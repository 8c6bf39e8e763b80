"""Fake standard streams for student code: output is recorded, and input comes from a script."""

import io
import re
from functools import lru_cache

from autograder.checks.harness.program import LoopCounter
from autograder.checks.harness.requests import Conditions
from autograder.checks.harness.runs import Run
from autograder.text import clean

_REPLAY = re.compile(r"play(ing)? (it )?again|(another|new|one more) (game|round)|replay|restart|rematch")
_YES_NO = re.compile(r"\by(es)?\W{0,2}\s*(/|or|\|)\s*\W?no?\b")
_NAME = re.compile(r"\b(your|player'?s?|user) ?name\b")
_PAUSE = re.compile(r"\b(press|hit) (\W?enter|\W?return|any key)|\bready\b.*\?")
MOVE = re.compile(r"guess|number|code|digit")
_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def small_talk(prompt: str, above: str, started: bool) -> str | None:
    """Returns the answer to a side question, such as "Play again?", or None if the prompt asks for a move."""
    question = (prompt if any(map(str.isalpha, prompt)) else above.rstrip().rpartition("\n")[2])[-200:].lower()
    return _answer_to(question, prompt[-200:].lower(), started)


@lru_cache(maxsize=64)
def _answer_to(question: str, prompt: str, started: bool) -> str | None:
    yes_no = _YES_NO.search(question)
    yes, no = ("y", "n") if yes_no and not yes_no[1] else ("yes", "no")
    if started and _REPLAY.search(question) and (yes_no or not MOVE.search(question)):
        return no
    if yes_no:
        return no if re.search(r"\b(quit|exit|give up|hint)\b", question) else yes
    if not started and _NAME.search(question) and not MOVE.search(question):
        return "Sam"
    if _PAUSE.search(prompt) and not MOVE.search(question):
        return yes if "?" in question else ""
    return None


class Console(io.TextIOBase):
    """Replaces stdin, stdout and stderr, and stops the code once it has printed `limit` characters."""

    encoding = "utf-8"

    def __init__(self, loops: LoopCounter, limit: int) -> None:
        self._loops, self._limit = loops, limit
        self.start(Conditions())

    def start(self, conditions: Conditions) -> None:
        self._conditions, self._room = conditions, self._limit
        self._side_answers = iter(conditions.side_answers)
        self._screens: list[list[str]] = [[]]
        self._prompts: list[str] = []
        self.copy: list[str] | None = None  # Output is also added here for the tracer.

    def clear(self) -> None:
        self.start(self._conditions)

    @property
    def remaining(self) -> list[str]:
        return self._conditions.inputs[len(self._screens) - 1 :]

    def write(self, text: str) -> int:
        self._spend(text)
        self._screens[-1].append(text)
        if self.copy is not None:
            self.copy.append(text)
        return len(text)

    def _spend(self, text: str) -> None:
        self._room -= str.__len__(text)
        if self._room < 0 or self._loops.reason:
            self._loops.stop("output")

    def ask(self, prompt: object = "") -> str:
        text = str(prompt)
        self._spend(text + "\n")
        if self._conditions.as_player:
            answer = small_talk(text, "".join(self._screens[-1][-4:]), started=bool(self._prompts))
            answer = next(self._side_answers, None) if answer is None else answer
            if answer is not None:
                self.write(f"{text}{answer}\n")
                return answer
        self._prompts.append(text)
        if len(self._prompts) > len(self._conditions.inputs):
            self._loops.stop("waiting")
        self._screens.append([])
        return self._conditions.inputs[len(self._prompts) - 1]

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        return self.ask() + "\n"

    def close(self) -> None:
        """Does nothing, since later statements still need to print."""

    def replay(self, run: Run) -> None:
        """Repeats a stand-in's output and prompts here, as if the student's own helper had made them."""
        for turn, screen in enumerate(run.screens):
            self.write(screen)
            if turn < len(run.prompts):
                self.ask(run.prompts[turn])

    def record(self, run: Run) -> None:
        run.screens = [_plain("".join(screen)) for screen in self._screens]
        run.prompts = [_plain(prompt) for prompt in self._prompts]
        run.typed = self._conditions.inputs[: len(self._screens) - 1]


def _plain(text: str) -> str:
    return clean(_COLOURS.sub("", text) if "\x1b" in text else text)
