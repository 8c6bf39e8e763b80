"""Loses some games on purpose, and works out each secret from what the game printed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from autograder.checks import Failure, Run, Student, once, reading
from autograder.games.claims import fits
from autograder.games.turn_loops import draws_in_turn, why_one_turn

from .deduction import Clue, suspects
from .game_rules import RULES
from .samples import GAMES, PROBES
from .screen import Reader, codes_in, readers, wording

NAME, TURNS = "bulls_cows", RULES.limit
BULL, COW, MISS = tuple(RULES.letters)
ALL_BULLS = BULL * RULES.length
WITH_STRANGERS = RULES.symbols + "?" * (RULES.length - 1)  # For a secret that has digits outside the rules.


def is_legal(code: str) -> bool:
    return len(code) == len(set(code) & set(RULES.symbols)) == RULES.length


def counts_of(letters: str) -> tuple[int, int]:
    return letters.count(BULL), letters.count(COW)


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

    def clues(self, turns: int | None = None) -> tuple[Clue, ...]:
        shown = zip(self.run.typed, self.feedback[:turns], strict=False)
        return *(Clue(guess, *counts_of(letters)) for guess, letters in shown if letters), *self.more_clues

    def fitting(self, pool: str = RULES.symbols) -> tuple[str, ...]:
        return suspects(self.clues(), pool)

    def could_be(self, code: str, turns: int | None = None) -> bool:
        """Whether this code fits the feedback to that many turns."""
        return all(fits(code, *clue) for clue in self.clues(turns))

    @cached_property
    def secret(self) -> str:
        """The secret as deduced or revealed, legal or not; "" if unknown."""
        if self.revealed and self.could_be(self.revealed):
            return self.revealed
        fitting = self.fitting()
        if len(fitting) == 1 and (not self.revealed or (is_legal(self.revealed) and not self.is_doubted)):
            return fitting[0]
        return self.revealed

    @property
    def was_lucky(self) -> bool:
        """Whether the feedback says that a probe may have been the secret itself."""
        for turn, letters in enumerate(self.feedback):
            won = letters == ALL_BULLS or (not letters and turn == self.turns - 1 and self.run.finished)
            if won and self.could_be(self.run.typed[turn]) and not self.revealed:
                return True
        return ALL_BULLS in self.feedback and self.revealed in self.run.typed

    def failure(self, message: str, mistake: str, turn: int | None = None) -> Failure:
        """Shows this game up to that turn, or else up to its last guess."""
        return Failure(message, mistake, self.run, self.turns - 1 if turn is None else turn)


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
    return student.play(NAME, games=[(seed, guesses) for seed in seeds])


def _study(runs: list[Run]) -> Study:
    prompts = {_prompt_pattern(prompt) for run in runs for prompt in run.prompts[: TURNS - 1]}

    def merit(read: Reader) -> tuple[int, int]:
        games = [Study([], read, prompts).game(0, run) for run in runs[:4]]
        shown = [sum(map(bool, game.feedback)) for game in games]
        return sum(count for count, game in zip(shown, games, strict=True) if game.fitting()), sum(shown)

    usual, *others = readers(runs)
    fitting, shown = merit(usual)
    study = Study([], usual if fitting == shown > 3 * TURNS else max([usual, *others], key=merit), prompts)
    games = [study.game(seed, run) for seed, run in enumerate(runs)]
    # Digits that stay the same while the feedback changes are part of the wording.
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
        if game.run.crashed and not game.could_be(game.run.typed[-1], game.turns - 1):
            return False
        return game.turns < longest or (most_reveal and not game.revealed)

    usual = [game for game in games if not is_odd(game)]
    return usual if len(usual) >= 0.75 * len(games) else games


def _add_clues(student: Student, study: Study, probes: list[str]) -> None:
    """Starts each game again with other probes, until its feedback gives the secret away twice over."""

    def is_open(game: Game) -> bool:
        if not game.feedback[0] or (game.revealed and game.could_be(game.revealed)) or not game.fitting():
            return False
        return len(game.fitting()) > 1 or len(game.clues()) < 2 * RULES.length

    turns = min(max(game.turns for game in study.games), TURNS)
    for start in range(turns, len(probes), turns):
        if not (games := list(filter(is_open, study.games))):
            return
        runs = play(student, [game.seed for game in games], probes[start : start + turns])
        for game, run in zip(games, runs, strict=True):
            game.more_clues += study.game(game.seed, run).clues()


@once
def study_game(student: Student) -> Study:
    """Loses a game under each seed. The second list of probes is for a fixed secret that is in the first."""
    for probes in (PROBES, PROBES[::-1]):
        runs = play(student, range(GAMES), probes[: TURNS + 6])
        if silent := next((run for run in runs if not run.typed), None):
            message = "The game ends without asking for a guess. It has to call `get_guess()` in each turn."
            raise student.crash(silent) if silent.crashed else Failure(message, "never-asks", silent)
        study = _study(runs)
        if len(study.games) > GAMES / 2:
            _add_clues(student, study, probes)
            is_doubted = not all(game.fitting() for game in study.games)
            for game in study.games:
                game.is_doubted = is_doubted
            return study
    why = why_one_turn(student, NAME) if len(runs[0].typed) == 1 else ""
    message = f"The game stops at a wrong guess. It should go on until a win, or for {TURNS} guesses."
    raise Failure(message + why, "ends-too-early", runs[0], -1)


@once
def winnable_games(student: Student) -> list[Game]:
    """Games whose secret is known and can be typed. Where that is rare, more are played."""
    study = study_game(student)
    games = study.games
    for start in range(1000, 1080, 20):
        found = [played for played in games if is_legal(played.secret)]
        if found or not any(played.secret for played in games):
            return found
        seeds = range(start, start + 20)
        runs = play(student, seeds, study.games[0].run.typed)
        games = [played for played in map(study.game, seeds, runs) if not played.was_lucky]
    return []


@once
def changing_secret(student: Student) -> Game | None:
    """A game that keeps drawing, and in which the same guess gets different feedback."""
    study = study_game(student)
    if all(played.fitting() for played in study.games):
        return None
    for lost in study.games[:3]:
        played = study.game(lost.seed, play(student, [lost.seed], lost.run.typed[:1] * 4)[0])
        keeps_drawing = played.run.draws != lost.run.draws or draws_in_turn(student, NAME)
        if keeps_drawing and len(set(played.feedback) - {""}) > 1:
            return played
    return None


def clearest_loss(games: list[Game]) -> Game:
    return max(games, key=lambda played: (played.turns, bool(played.revealed)))


@once
def false_win(student: Student) -> Run | None:
    """A game that ends at all cows, or at all bulls but one."""
    if not (games := winnable_games(student)) or changing_secret(student):
        return None
    lost = clearest_loss(games)
    secret, spare = lost.secret, sorted(set(RULES.symbols) - set(lost.secret))
    near_misses = [secret[1:] + secret[0], secret[:-1] + spare[0] if spare else secret[:-2] + secret[:-3:-1]]
    (run,) = play(student, [lost.seed], near_misses)
    return run if run.finished and len(run.typed) < lost.turns else None


def surely_lost(student: Student, games: list[Game]) -> list[Game]:
    """Where a near miss can win, some of our probes will have won. So a game is lost again, far from its secret."""
    if not (games and false_win(student)):
        return games
    lost = clearest_loss(games)
    far = [probe for probe in PROBES if not set(probe) <= set(lost.secret) and probe[:-1] != lost.secret[:-1]]
    if not far:  # Every guess has all the digits.
        return [lost]
    again = study_game(student).game(lost.seed, play(student, [lost.seed], far)[0])
    return [replace(again, more_clues=list(lost.clues()), is_doubted=lost.is_doubted)]


def never_matches(student: Student) -> bool:
    return {letters for played in study_game(student).games for letters in played.feedback if letters} == {
        MISS * RULES.length
    }


def early_crash(student: Student) -> Run | None:
    """A crash in an ordinary turn, rather than where the loss is due."""
    games = study_game(student).games
    last = min(TURNS, max(TURNS - 1, *(played.turns for played in games)))
    return next((played.run for played in games if played.run.crashed and len(played.run.typed) < last), None)
