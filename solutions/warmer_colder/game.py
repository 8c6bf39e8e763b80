"""One reading of the student's game: which variable is its secret, and what it says to a guess."""

import re
from dataclasses import dataclass
from functools import cached_property

from autograder.checks import Run, Script, Untested, reading

HINTS = ("warm", "cold", "warmer", "colder")
# How far each guess is from the secret. hidden.py adds to both.
FIRST_GUESSES = [-25, -11, -10, -3, 4, 10, 11, 27]
LATER_GUESSES = [[28, 20, 25, -5, 8], [-4, 19, -12, -15, 2]]


def alive(run: Run) -> bool:
    return run.ending == "waiting"


@dataclass
class Draw:
    """A seed and a luck, and the secret that they give."""

    seed: int
    luck: float
    secret: int

    def guesses(self, offsets: list[int]) -> list[int]:
        """Guesses at these distances, on the other side where there is no room. 1 and 100 are tested apart."""
        return [self.secret + (offset if 1 < self.secret + offset < 100 else -offset) for offset in offsets]


class Game:
    def __init__(self, script: Script) -> None:
        self.script = script

    def play(self, draw: Draw, games: list[list[int]]) -> list[Run]:
        return self.script.play(games, draw.seed, draw.luck)

    @cached_property
    def opening(self) -> Run:
        return self.script.play([[]], luck=0.5)[0]

    @cached_property
    def _moves_to_draw(self) -> list[int]:
        """Some games draw their secret only after the first prompt."""
        return [17] if not self.opening.draws and self.script.play([[17]], luck=0.5)[0].draws else []

    def variables(self, seed: int, luck: float | None, moves: list[int] | None = None) -> dict[str, float]:
        return self.script.play([moves or self._moves_to_draw], seed, luck)[0].numbers

    @cached_property
    def variable(self) -> str | None:
        """The variable that changes with the draw, and whose value the game treats as special."""
        samples = [self.variables(seed, luck) for seed, luck in enumerate((0.4, 0.6, 0.5))]
        varying = [name for name in samples[0] if len({sample.get(name) for sample in samples} - {None}) > 1]
        if len(varying) < 2:
            return next(iter(varying), None)
        used = self.script.names
        return max(
            reversed(varying), key=lambda name: (self._evidence(Draw(0, 0.4, int(samples[0][name]))), name in used)
        )

    def _evidence(self, draw: Draw) -> int:
        """How differently the game answers this number and its neighbours."""
        games = [draw.guesses([20, offset]) for offset in (0, 1, -1)] + [
            draw.guesses([offset]) for offset in (0, 1, -1)
        ]
        runs = self.play(draw, games)
        endings = [(run.ending, reading.pattern_of(run.screens[-1])) for run in runs]
        return sum((endings[n] not in endings[n + 1 : n + 3]) * (1 + runs[n].finished) for n in (0, 3))

    def secret_at(self, seed: int, luck: float | None) -> float | None:
        if self.variable:
            return self.variables(seed, luck).get(self.variable)
        # The secret is constant or is kept elsewhere, so try every guess.
        for guesses in (range(1, 101), range(100, 0, -1)):
            run = self.script.play([guesses], seed, luck)[0]
            if run.finished and run.typed and self._evidence(Draw(seed, luck or 0, int(run.typed[-1]))):
                return int(run.typed[-1])
        constants = [int(value) for value in self.opening.numbers.values() if 1 < value < 100 and value != 10]
        return max(constants, key=lambda value: self._evidence(Draw(seed, luck or 0, value)), default=None)

    @cached_property
    def draws(self) -> list[Draw]:
        """Up to two draws whose secret has room on both sides, even if the range is wrong."""
        found: list[Draw] = []
        for seed, luck in enumerate([0.42, 0.63, 0.5, 0.3, 0.8, 0.2, 0.1, 0.05, 0.005, *[0.5] * 8]):
            secret = self.secret_at(seed, luck)
            if secret is not None and secret == int(secret) and 1 <= secret <= 100:
                found.append(Draw(seed, luck, int(secret)))
            if sum(30 < draw.secret < 70 for draw in found) == 2 or (seed and not self.variable):
                break
        if not found:
            raise Untested("The game can't be tried until it has a whole number from 1 to 100 as its secret.")
        return sorted(found, key=lambda draw: abs(draw.secret - 50))[:2]

    def _trials(self, offsets: list[list[int]]) -> list[tuple[Draw, Run]]:
        return [(draw, run) for draw in self.draws for run in self.play(draw, list(map(draw.guesses, offsets)))]

    @cached_property
    def first_turns(self) -> list[tuple[Draw, Run]]:
        return self._trials([[offset] for offset in FIRST_GUESSES])

    @cached_property
    def later_turns(self) -> list[tuple[Draw, Run]]:
        return self._trials(LATER_GUESSES)

    @cached_property
    def ordinary_runs(self) -> list[Run]:
        return [run for _, run in self.first_turns + self.later_turns]

    @cached_property
    def ordinary_replies(self) -> list[str]:
        return [
            run.reply(turn) for run in self.ordinary_runs for turn in range(len(run.typed)) if run.asked_after(turn)
        ]

    @cached_property
    def openers(self) -> list[list[int]]:
        """No, one, two and four wrong guesses, as far as the game survives them."""
        survived = [run.typed[: len(run.prompts) - 1] for draw, run in self.later_turns if draw is self.draws[0]]
        longest = [int(typed) for typed in max(survived, key=len)]
        return [longest[:count] for count in (0, 1, 2, 4) if count <= len(longest)]

    @cached_property
    def _boilerplate(self) -> set[str]:
        """Lines that are shown before every guess, such as rules that mention the hints."""
        texts = [self.opening.reply(-1), *self.ordinary_replies]
        return set.intersection(*({reading.pattern_of(line) for line in reading.lines(text)} for text in texts))

    def said(self, run: Run, turn: int) -> list[str]:
        """The lines that answer a guess. A prompt counts only if it holds a hint."""
        lines = reading.lines(run.screens[turn + 1])
        lines += [
            line for prompt in run.prompts[turn + 1 : turn + 2] for line in reading.lines(prompt) if hints_in(line)
        ]
        return [line for line in lines if reading.pattern_of(line) not in self._boilerplate]

    @property
    def looks_like_the_game(self) -> bool:
        """Whether this is more than a practice loop."""
        return (
            bool(re.search(r"warm|cold|hot", self.script.source, re.IGNORECASE)) or self.variable in self.script.names
        )


def hints_in(line: str) -> list[str]:
    return [word for word in reading.words(line) if word in HINTS]
