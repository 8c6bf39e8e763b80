"""One reading of the student's game: which variable is its secret, and what it says to a guess."""

import re
from dataclasses import dataclass
from functools import cached_property

from autograder.checks import Failure, Run, ScriptStudy, Step, Untested, reading

HINTS = ("warm", "cold", "warmer", "colder")

# The games of these two steps show every step what an ordinary reply is. An offset is a guess minus the secret.
first_hint = Step("first_hint", function=False)
later_hints = Step("later_hints", function=False)
FIRST_OFFSETS = first_hint.samples("offsets", [-25, -11, -10, -3, 4, 10, 11, 27])
LATER_OFFSETS = later_hints.samples("offsets", [[28, 20, 25, -5, 8], [-4, 19, -12, -15, 2]])


@dataclass
class Draw:
    """A seed and a luck, and the secret that they give."""

    seed: int
    luck: float
    secret: int

    def guesses(self, offsets: list[int]) -> list[int]:
        """Guesses at these distances, on the other side where there is no room. 1 and 100 are tested apart."""
        return [self.secret + (offset if 1 < self.secret + offset < 100 else -offset) for offset in offsets]


class Game(ScriptStudy):
    absent = "No cell asks for a guess yet. Write the game and run it once."

    def is_one_program(self) -> bool:
        """An earlier cell is part of this game only if it hands over after a guess or two."""
        return not self.script.lead or self.script.lead.play([[3, 97]], luck=0.5)[0].finished

    def is_on_topic(self) -> bool:
        has_hints = re.search(r"warm|cold|hot", self.script.source, re.IGNORECASE)
        return bool(has_hints) or self.variable in self.script.names

    def require_start(self) -> None:
        if self.first_run.crashed:
            raise self.student.crash(self.first_run)
        if not self.first_run.prompts:
            message = "The game ends before it asks for a guess. Is the loop's condition true at the start?"
            raise Failure(message, "never-asks")

    def play(self, draw: Draw, games: list[list[int]]) -> list[Run]:
        return self.script.play(games, draw.seed, draw.luck)

    @cached_property
    def first_run(self) -> Run:
        return self.script.play([[]], luck=0.5)[0]

    @cached_property
    def _moves_to_draw(self) -> list[int]:
        """Some games draw their secret only after the first prompt."""
        return [17] if not self.first_run.draws and self.script.play([[17]], luck=0.5)[0].draws else []

    def variables(self, seed: int, luck: float | None, moves: list[int] | None = None) -> dict[str, float]:
        return self.script.play([moves or self._moves_to_draw], seed, luck)[0].numbers

    @cached_property
    def variable(self) -> str | None:
        """The variable that changes with the draw, and whose value the game treats as special."""
        samples = [self.variables(seed, luck) for seed, luck in enumerate((0.4, 0.6, 0.5))]
        varying = [name for name in samples[0] if len({sample.get(name) for sample in samples} - {None}) > 1]
        if len(varying) < 2:
            return next(iter(varying), None)
        used, draws = self.script.names, {name: Draw(0, 0.4, int(samples[0][name])) for name in varying}
        return max(reversed(varying), key=lambda name: (self._evidence(draws[name]), name in used))

    def _evidence(self, draw: Draw) -> int:
        """How differently the game answers this number and its neighbours, as a second guess and as a first."""
        runs = self.play(draw, [draw.guesses([*before, offset]) for before in ([20], []) for offset in (0, 1, -1)])
        endings = [(run.ending, reading.pattern_of(run.screens[-1])) for run in runs]
        return sum(2 if runs[n].finished else 1 for n in (0, 3) if endings[n] not in endings[n + 1 : n + 3])

    def secret_at(self, seed: int, luck: float | None) -> float | None:
        if self.variable:
            return self.variables(seed, luck).get(self.variable)
        # The secret is constant or is kept elsewhere, so try every guess.
        for guesses in (range(1, 101), range(100, 0, -1)):
            run = self.script.play([guesses], seed, luck)[0]
            if run.finished and run.typed and self._evidence(Draw(seed, luck or 0, int(run.typed[-1]))):
                return int(run.typed[-1])
        constants = [int(value) for value in self.first_run.numbers.values() if 1 < value < 100 and value != 10]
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
        return self._trials([[offset] for offset in FIRST_OFFSETS])

    @cached_property
    def later_turns(self) -> list[tuple[Draw, Run]]:
        return self._trials(LATER_OFFSETS)

    @cached_property
    def ordinary_runs(self) -> list[Run]:
        return [run for _, run in self.first_turns + self.later_turns]

    @cached_property
    def ordinary_replies(self) -> list[str]:
        runs = self.ordinary_runs
        return [run.reply(turn) for run in runs for turn in range(len(run.typed)) if run.asked_after(turn)]

    @cached_property
    def openers(self) -> list[list[int]]:
        """No, one, two and four wrong guesses, as far as the game survives them."""
        survived = [run.typed[: len(run.prompts) - 1] for draw, run in self.later_turns if draw is self.draws[0]]
        longest = [int(typed) for typed in max(survived, key=len)]
        return [longest[:count] for count in (0, 1, 2, 4) if count <= len(longest)]

    @cached_property
    def _boilerplate(self) -> set[str]:
        """Lines that are shown before every guess, such as rules that mention the hints."""
        texts = [self.first_run.opening, *self.ordinary_replies]
        return set.intersection(*({reading.pattern_of(line) for line in reading.lines(text)} for text in texts))

    def said(self, run: Run, turn: int) -> list[str]:
        """The lines that answer a guess. A prompt counts only if it holds a hint."""
        prompt = "".join(run.prompts[turn + 1 : turn + 2])
        lines = reading.lines(run.screens[turn + 1]) + [line for line in reading.lines(prompt) if hints_in(line)]
        return [line for line in lines if reading.pattern_of(line) not in self._boilerplate]

    def unusual(self, run: Run, turn: int) -> list[str]:
        """What a reply says that no reply to an ordinary guess says, hints aside."""
        lines = reading.news(run.reply(turn), [*self.ordinary_replies, *self.first_run.prompts])
        return [line for line in lines if not hints_in(line) or "bound" in line.lower() or "100" in line]

    def require_one_turn(self) -> None:
        """Fails with the crash, if that is why the game survives no wrong guess."""
        for run in self.ordinary_runs:
            if run.crashed and len(self.openers) == 1:
                raise self.student.crash(run)


def hints_in(line: str) -> list[str]:
    return [word for word in reading.words(line) if word in HINTS]
