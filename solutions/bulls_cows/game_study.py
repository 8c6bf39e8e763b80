"""Loses some games on purpose, and works out each secret from what the game printed."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import product

from autograder.checks import Failure, Run, Student, reading
from autograder.games.claims import counts_in, fits
from autograder.games.turn_loops import why_one_turn

TURNS = 6
# The feedback to the first six differs for every one of the 360 secrets. The rest show up extra turns.
PROBES = ["2536", "5263", "5321", "2165", "1635", "1426", "6152", "2416", "5314", "3625", "4163", "1542"]

_LETTERS = re.compile(
    r"(?<![A-Z])[BCX]{4}(?![A-Za-z])"  # as asked for
    r"|(?<![A-Za-z'])(?:[bcx]{4}|[BCX]{2,12})(?![A-Za-z])"  # in lower case, or of the wrong length
    r"|(?<![A-Za-z])[BCX](?:[ ,'\"|-]{1,4}[BCX]){3}(?![A-Za-z])"  # spaced out, or as a list
)
_CODE = re.compile(r"(?<!\d)(\d)(\W{0,4})(\d)\2(\d)\2(\d)(?!\d)")
ODD_LIST = re.compile(r"\[(?:(?:'?\d'?, ){2}|(?:'?\d'?, ){4,})'?\d'?\]")  # Of 3 digits, or of 5 and more.

Clue = tuple[str, str]  # A guess and its feedback.


def is_legal(code: str) -> bool:
    return len(code) == len(set(code) & set("123456")) == 4


def counts_of(letters: str) -> tuple[int, int]:
    return letters.count("B"), letters.count("C")


@lru_cache(maxsize=4096)
def suspects(clues: tuple[Clue, ...], digits: str) -> tuple[str, ...]:
    """The secrets that could give these clues. None uses a digit more often than `digits` has it."""
    if not clues:
        texts = map("".join, product(sorted(set(digits)), repeat=4))
        return tuple(text for text in texts if all(text.count(digit) <= digits.count(digit) for digit in text))
    probe, counts = clues[-1][0], counts_of(clues[-1][1])
    return tuple(code for code in suspects(clues[:-1], digits) if fits(code, probe, *counts))


@lru_cache(maxsize=4096)
def letters_in(text: str) -> tuple[str, ...]:
    return tuple(re.sub("[^BCX]", "", match.upper()) for match in _LETTERS.findall(text))


def codes_in(text: str) -> list[str]:
    text = ODD_LIST.sub("", re.sub(r"np\.\w+\((\W?\d\W?)\)", r"\1", text))
    return [match[1] + match[3] + match[4] + match[5] for match in _CODE.finditer(text)]


@lru_cache(maxsize=4096)
def wording(text: str) -> str:
    """A reply without its feedback letters, so that two replies can be compared as messages."""
    return _LETTERS.sub("#", text)


@dataclass
class Game:
    """`feedback` holds the letters shown after each guess, or "" where none could be read.

    `more_clues` come from other games with the same secret. `is_doubted` says that feedback was seen to be wrong.
    """

    seed: int
    run: Run
    feedback: list[str] = field(default_factory=list)
    revealed: str = ""
    more_clues: list[Clue] = field(default_factory=list)
    is_doubted: bool = False

    @property
    def turns(self) -> int:
        return len(self.feedback)

    @cached_property
    def last_words(self) -> str:
        """What followed the last guess. A notebook also shows what the function returns."""
        returned = "" if isinstance(self.run.value, bool | None) else f"\n{self.run.value}"
        return self.run.screens[self.turns] + returned

    def fitting(self, digits: str = "123456", turns: int | None = None) -> tuple[str, ...]:
        shown = [*zip(self.run.typed, self.feedback[:turns], strict=False), *self.more_clues]
        return suspects(tuple(clue for clue in shown if clue[1]), digits)

    @cached_property
    def secret(self) -> str:
        """The secret as deduced or revealed, legal or not; "" if unknown."""
        fitting = self.fitting()
        if len(fitting) == 1 and (not self.revealed or (is_legal(self.revealed) and not self.is_doubted)):
            return fitting[0]
        return self.revealed

    @property
    def was_lucky(self) -> bool:
        """Whether the feedback says that a probe may have been the secret itself."""
        for turn, letters in enumerate(self.feedback):
            won = letters == "BBBB" or (not letters and turn == self.turns - 1 and self.run.finished)
            if won and self.run.typed[turn] in self.fitting(turns=turn) and not self.revealed:
                return True
        return "BBBB" in self.feedback and self.revealed in self.run.typed

    def failure(self, message: str, mistake: str, turn: int | None = None) -> Failure:
        """Shows this game up to that turn, or else up to its last guess."""
        return Failure(message, mistake, self.run, self.turns - 1 if turn is None else turn)


Reader = Callable[[str], str]


@dataclass
class Study:
    games: list[Game]
    read: Reader
    prompts: set[str]

    @cached_property
    def ordinary_replies(self) -> set[str]:
        return {wording(game.run.reply(turn)) for game in self.games[:8] for turn in range(game.turns - 1)}

    def asks_for_guess(self, run: Run, after: int) -> bool:
        """Whether another guess is wanted after that turn, rather than nothing or something else."""
        if not run.asked_after(after):
            return False
        return _prompt_pattern(run.prompts[after + 1]) in self.prompts or bool(self.read(run.reply(after + 1)))

    def announcement(self, text: str) -> list[str]:
        """The lines of a reply that an ordinary turn doesn't have, apart from bare numbers."""
        lines = reading.news(wording(text), self.ordinary_replies)
        return [line for line in lines if re.search(r"[^\s\d#,.'\"\[\]()]", line)]

    def game(self, seed: int, run: Run) -> Game:
        turns = next((turn + 1 for turn in range(len(run.typed)) if not self.asks_for_guess(run, turn)), len(run.typed))
        game = Game(seed, run, [self.read(run.reply(turn)) for turn in range(turns)])
        game.revealed = next((code for code in reversed(codes_in(game.last_words)) if code not in run.typed), "")
        return game


def _prompt_pattern(prompt: str) -> str:
    return reading.pattern_of(wording(prompt))


def play(student: Student, seeds: Iterable[int], guesses: list[str]) -> list[Run]:
    return student.play("bulls_cows", games=[(seed, guesses) for seed in seeds])


def _readers(runs: list[Run]) -> list[Reader]:
    """The ways that a game may show its feedback. Letters that stand in every reply are a legend."""
    found = [letters_in(run.reply(turn)) for run in runs[:6] for turn in range(len(run.typed) - 1)]
    legend = set(found[0]).intersection(*found) if found and all(len(each) > 1 for each in found) else set()

    def letters_at(index: int) -> Reader:
        def read(text: str) -> str:
            letters = list(letters_in(text))
            for example in legend.intersection(letters):
                if len(letters) > 1:
                    letters.remove(example)
            return letters[index] if letters else ""

        return read

    def from_counts(text: str) -> str:
        bulls, cows = counts_in(text) or (0, -1)
        # Roundabout, since the direct way is an exercise.
        return "" if cows < 0 else "".join("BCX"[(n >= bulls) + (n >= bulls + cows)] for n in range(4))

    return [letters_at(-1), letters_at(0), from_counts]


def _study(seeds: Sequence[int], runs: list[Run]) -> Study:
    prompts = {_prompt_pattern(prompt) for run in runs for prompt in run.prompts[: TURNS - 1]}

    def merit(read: Reader) -> tuple[int, int]:
        games = [Study([], read, prompts).game(0, run) for run in runs[:4]]
        shown = [sum(map(bool, game.feedback)) for game in games]
        return sum(count for count, game in zip(shown, games, strict=True) if game.fitting()), sum(shown)

    readers = _readers(runs)
    fitting, shown = merit(readers[0])
    study = Study([], readers[0] if fitting == shown > 3 * TURNS else max(readers, key=merit), prompts)
    games = [study.game(seed, run) for seed, run in zip(seeds, runs, strict=True)]
    # Four digits that stay the same while the feedback changes are part of the wording.
    if len({game.revealed for game in games}) == 1 and len({tuple(game.feedback) for game in games}) > 1:
        for game in games:
            game.revealed = ""
    study.games = _without_wins(games)
    return study


def _without_wins(games: list[Game]) -> list[Game]:
    """Where the feedback is wrong, a lucky win shows only as the rare game that ends unlike the others."""
    games = [game for game in games if not game.was_lucky]
    longest = max((game.turns for game in games), default=0)
    most_reveal = sum(bool(game.revealed) for game in games) > len(games) / 2

    def is_odd(game: Game) -> bool:
        if game.run.crashed and game.run.typed[-1] not in game.fitting(turns=game.turns - 1):
            return False
        return game.turns < longest or (most_reveal and not game.revealed)

    usual = [game for game in games if not is_odd(game)]
    return usual if len(usual) >= 0.75 * len(games) else games


def _add_clues(student: Student, study: Study, probes: list[str]) -> None:
    """A game that stops early gives its secret away all the same, if it is started again for each probe."""
    games = study.games
    if any(game.revealed for game in games) or not any(game.feedback[0] for game in games):
        return
    for probe in probes[max(game.turns for game in games) : TURNS]:
        for game, run in zip(games, play(student, [game.seed for game in games], [probe]), strict=True):
            game.more_clues.append((probe, study.read(run.reply(0))))


def lose_games(student: Student, seeds: Sequence[int]) -> Study:
    for probes in (PROBES, [probe[::-1] for probe in PROBES]):
        runs = play(student, seeds, probes)
        if silent := next((run for run in runs if not run.typed), None):
            message = "The game ends without asking for a guess. It has to call `get_guess()` in each turn."
            raise student.crash(silent) if silent.crashed else Failure(message, "never-asks", silent)
        study = _study(seeds, runs)
        if len(study.games) > len(seeds) / 2:
            _add_clues(student, study, probes)
            is_doubted = not all(game.fitting() for game in study.games)
            for game in study.games:
                game.is_doubted = is_doubted
            return study
    why = why_one_turn(student, "bulls_cows") if len(runs[0].typed) == 1 else ""
    message = "The game stops at a wrong guess. It should go on until a win or the sixth guess."
    raise Failure(message + why, "ends-too-early", runs[0], -1)
