"""The steps first_hint and later_hints: WARM or COLD first, then WARMER or COLDER."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from autograder.checks import Failure, Run, Unclear, reading

from .game_study import Draw, Game, first_hint, hints_in, later_hints

__all__ = ["first_hint", "later_hints"]

OPPOSITE = {"warm": "cold", "cold": "warm", "warmer": "colder", "colder": "warmer"}
ERROR_WORDS = re.compile(r"error|invalid|not (a )?valid|went wrong")
HEAT_WORDS = re.compile(r"warm|cold|hot|cool|freez|ic[ey]|burn|boil|fire|close|near|far")
# Turns near the ends of the range, where a sum or a difference with the secret may leave it.
EDGE_FIRST, EDGE_LATER = [[-1], [1], [9], [12], [85]], [[60, 85], [85, 7], [7, -1], [-1, 4]]
IsWarm = Callable[[list[int]], bool]  # Given each guess so far minus the secret.
WrongTest = tuple[str, str, IsWarm]  # With the mistake's id and its advice.


@dataclass
class Turn:
    run: Run
    number: int
    secret: int
    lines: list[str]

    @property
    def offsets(self) -> list[int]:
        return [int(typed) - self.secret for typed in self.run.typed[: self.number + 1]]

    @property
    def wanted(self) -> str:
        if self.number == 0:
            return "warm" if abs(self.offsets[0]) <= 10 else "cold"
        return "warmer" if abs(self.offsets[-1]) < abs(self.offsets[-2]) else "colder"

    @property
    def given(self) -> set[str]:
        """Each line's first hint of the kind that is due: "Colder! You were warmer before" is one hint."""
        kind = (self.wanted, OPPOSITE[self.wanted])
        return {word for line in self.lines for word in [word for word in hints_in(line) if word in kind][:1]}

    def fits(self, is_warm: IsWarm) -> bool:
        """No hint at all fits where the test goes wrong: the student's comparisons leave a gap there."""
        if self.given:
            return is_warm(self.offsets) == min(self.given).startswith("warm")
        return not self.lines and is_warm(self.offsets) != self.wanted.startswith("warm")

    def failure(self, advice: str, mistake: str | None) -> Failure:
        facts = f"The secret was {self.secret}, so {self.run.typed[self.number]} is {abs(self.offsets[-1])} away"
        facts += f", after a guess that was {abs(self.offsets[-2])} away" if self.number else ""
        return Failure(f"{facts}. That is {self.wanted.upper()}! {advice}".strip(), mistake, self.run, self.number)


first_hint.hints(
    "`abs(a - b)` is the distance between two numbers, whichever is larger.",
    "The length of your list of guesses tells you whether this is the first one.",
    "Try a guess that is exactly 10 away. It should be warm.",
)
TEN_IS_WARM = "Exactly 10 away still counts as warm"
NO_SIGN = "gets WARM, however far it is. A difference can be negative, and `abs()` turns it into a distance."
WRONG_FIRST: list[WrongTest] = [
    ("boundary-off-by-one", f"{TEN_IS_WARM}.", lambda d: abs(d[0]) < 10),
    ("boundary-off-by-one", f"{TEN_IS_WARM}, above the secret too.", lambda d: -10 <= d[0] < 10),
    ("boundary-off-by-one", f"{TEN_IS_WARM}, below the secret too.", lambda d: -10 < d[0] <= 10),
    ("boundary-off-by-one", "11 away is already cold.", lambda d: abs(d[0]) <= 11),
    ("hints-reversed", "Your WARM and COLD are the wrong way round.", lambda d: abs(d[0]) > 10),
    ("hints-reversed", "Your WARM and COLD are the wrong way round.", lambda d: abs(d[0]) >= 10),
    ("missing-abs", f"Every guess below the secret {NO_SIGN}", lambda d: d[0] <= 10),
    ("missing-abs", f"Every guess above the secret {NO_SIGN}", lambda d: -d[0] <= 10),
    ("same-hint-always", "Every first guess that was tried gets WARM, near or far.", lambda d: True),
    ("same-hint-always", "Every first guess that was tried gets COLD, near or far.", lambda d: False),
]


@Game.check(first_hint)
def warm_or_cold(game: Game) -> None:
    """A first guess gets WARM! if it is near the secret, and COLD! if it is far."""
    turns = _first_turns(game, game.first_turns)
    _require_hints(game, turns, WRONG_FIRST, lambda turn: abs(turn.offsets[0]) not in (10, 11))


@Game.check(first_hint)
def ten_is_warm(game: Game) -> None:
    """10 away is WARM!, and 11 away is COLD!."""
    turns = _first_turns(game, game.first_turns)
    _require_hints(game, turns, WRONG_FIRST, lambda turn: abs(turn.offsets[0]) in (10, 11))


@Game.check(first_hint)
def first_near_the_ends(game: Game) -> None:
    """It works for a secret near 1 or 100 too."""
    turns = _unrefused(_first_turns(game, game.trials(game.edges, EDGE_FIRST)))
    _require_at_the_ends(game, turns, warm_or_cold)


def _require_at_the_ends(game: Game, turns: list[Turn], ordinary: Callable[[Game], None]) -> None:
    """A fault that ordinary games show too is explained there. Without such secrets, those games decide."""
    if not turns or any(turn.given != {turn.wanted} for turn in turns):
        ordinary(game)
    _require_hints(game, turns, [])


def _first_turns(game: Game, trials: list[tuple[Draw, Run]]) -> list[Turn]:
    for _, run in trials:
        if run.crashed:
            raise game.student.crash(run)
    ended = [run for _, run in trials if run.finished and run.typed]
    if ended and len(ended) < len(trials):  # A game that always ends there is a fault of the later hints.
        message = f"The game ends after the wrong guess {ended[0].typed[0]}. It should ask again."
        raise Failure(message, "ends-too-early", ended[0], 0)
    turns = [Turn(run, 0, draw.secret, game.said(run, 0)) for draw, run in trials if run.typed]
    for turn in turns:
        if any(len(reading.words(line)) < 4 and hints_in(line)[:1] in (["warmer"], ["colder"]) for line in turn.lines):
            advice = "The first guess has nothing to be compared with, so it gets no WARMER or COLDER."
            raise turn.failure(advice, "compares-first-guess")
    return turns


def _unrefused(turns: list[Turn]) -> list[Turn]:
    """A valid guess that is refused is a fault of the bounds."""
    return [turn for turn in turns if "out of bound" not in "".join(turn.run.screens[1:]).lower()]


later_hints.hints(
    "You need two distances from the secret: this guess's, and the previous guess's.",
    "In a list, `[-1]` is the last item and `[-2]` the one before it.",
    "`[-2]` exists only from the second guess on, so keep it out of the first turn.",
)
NO_DISTANCE = "Your hints follow whether the guess went up or down, and not its distance from the secret."
BETWEEN = "Your hints follow the distance between the two guesses. Measure each one's distance from the secret."
WRONG_LATER: list[WrongTest] = [
    ("same-hint-always", "Every later guess that was tried gets WARMER, closer or not.", lambda d: True),
    ("same-hint-always", "Every later guess that was tried gets COLDER, closer or not.", lambda d: False),
    (
        "hints-reversed",
        "Your hints are the wrong way round: a smaller distance is warmer.",
        lambda d: abs(d[-1]) > abs(d[-2]),
    ),
    (
        "compares-with-first-guess",
        "Your hints compare each guess with the first. Use the one just before.",
        lambda d: abs(d[-1]) < abs(d[0]),
    ),
    (
        "compares-with-best-guess",
        "Your hints compare each guess with the best so far. Use the one just before.",
        lambda d: abs(d[-1]) < min(map(abs, d[:-1])),
    ),
    ("missing-abs", NO_DISTANCE, lambda d: d[-1] < d[-2]),
    ("missing-abs", NO_DISTANCE, lambda d: d[-1] > d[-2]),
    (
        "ignores-previous-guess",
        "Your hints tell whether the guess is within 10. Compare it with the previous guess instead.",
        lambda d: abs(d[-1]) <= 10,
    ),
    ("compares-guesses-with-each-other", BETWEEN, lambda d: abs(d[-1]) < abs(d[-1] - d[-2])),
    ("compares-guesses-with-each-other", BETWEEN, lambda d: abs(d[-1]) > abs(d[-1] - d[-2])),
    ("compares-guesses-with-each-other", BETWEEN, lambda d: abs(d[-2]) > abs(d[-1] - d[-2])),
    ("compares-guesses-with-each-other", BETWEEN, lambda d: abs(d[-1] - d[-2]) <= 10),
]


@Game.check(later_hints)
def warmer_or_colder(game: Game) -> None:
    """The second guess gets WARMER! or COLDER!."""
    _require_hints(game, _later_turns(game, game.later_turns), WRONG_LATER, lambda turn: turn.number == 1)


@Game.check(later_hints)
def against_the_previous(game: Game) -> None:
    """Each later guess is compared with the one before it."""
    _require_hints(game, _later_turns(game, game.later_turns), WRONG_LATER, lambda turn: turn.number > 1)


@Game.check(later_hints)
def later_near_the_ends(game: Game) -> None:
    """It works for a secret near 1 or 100 too."""
    turns = _unrefused(_later_turns(game, game.trials(game.edges, EDGE_LATER)))
    _require_at_the_ends(game, turns, warmer_or_colder)


def _later_turns(game: Game, trials: list[tuple[Draw, Run]]) -> list[Turn]:
    turns = []
    for draw, run in trials:
        # What goes wrong with only some first guesses is a fault of the first hint.
        if len(run.typed) <= 1 and len(game.openers) > 1:
            continue
        if run.crashed:
            raise game.student.crash(run)
        if run.finished and run.typed:
            message = f"The game ends after the wrong guess {run.typed[-1]}."
            raise Failure(f"{message} It should keep asking until the guess is right.", "ends-too-early", run, -1)
        turns += [Turn(run, number, draw.secret, game.said(run, number)) for number in range(1, len(run.typed))]
    for turn in turns:
        if not turn.given and any(len(reading.words(line)) < 6 and hints_in(line) for line in turn.lines):
            raise turn.failure("WARM and COLD are for the first guess only.", "first-hint-repeated")
    return turns


def _require_hints(
    game: Game, turns: list[Turn], wrong_tests: list[WrongTest], counts: Callable[[Turn], bool] = lambda turn: True
) -> None:
    """Fails if a turn that `counts` has a wrong hint. All the turns serve to name the mistake."""
    wrong = sorted((t for t in turns if counts(t) and t.given != {t.wanted}), key=lambda turn: turn.number)
    if not wrong:
        return
    if both := next((turn for turn in wrong if len(turn.given) == 2), None):
        raise both.failure("Your game gives both hints here, and should give only that one.", "both-hints")
    for mistake, advice, is_warm in wrong_tests:
        # A missing hint is evidence of a gap between two comparisons, but of no other mistake.
        has_evidence = (any if mistake == "boundary-off-by-one" else all)(turn.given for turn in turns)
        if has_evidence and all(turn.fits(is_warm) for turn in turns):
            failure = wrong[0].failure(advice, mistake).guess(r"< 10\b", "<= 10", "`< 10` leaves out 10 itself.")
            raise failure.guess(r"(range\(.*\+) 10\)", r"\1 11)", "`range` leaves out its end.")
    if silent := next((turn for turn in wrong if not turn.lines), None):
        raise silent.failure("Your game gives no hint here.", "no-hint")
    if mistaken := next((turn for turn in wrong if turn.given), None):
        raise mistaken.failure(f"Your game says {min(mistaken.given).upper()}.", None)
    raise _without_the_words(turns, [turn for turn in turns if turn.given != {turn.wanted}])


def _without_the_words(turns: list[Turn], wrong: list[Turn]) -> Failure:
    """The `wrong` turns get an answer, but neither of the hints that are due."""
    by_warmth = _tells(turns, lambda turn: turn.wanted.startswith("warm"))
    if not by_warmth and len(wrong) == len(turns) and _tells(turns, lambda turn: turn.offsets[-1] > 0):
        advice = "Your game tells which side of the secret a guess is on. The task's hints are about its distance."
        return wrong[0].failure(advice, "higher-or-lower")
    used = {word for turn in turns for word in turn.given}
    for turn in wrong:
        text = " ".join(turn.lines).lower()
        is_exception = turn.wanted in used and not HEAT_WORDS.search(text)
        if not by_warmth or is_exception or ERROR_WORDS.search(text):
            return turn.failure("Your game doesn't say so here.", "no-hint")
    message = "The hints use other words than the task's, so they cannot be read automatically."
    return Unclear(f"{message} The secret here was {wrong[0].secret}.", run=wrong[0].run)


def _tells(turns: list[Turn], fact: Callable[[Turn], bool]) -> bool:
    """Whether a player could tell this fact from the wording of the answers."""
    yes, no = ({tuple(map(reading.pattern_of, t.lines)) for t in turns if fact(t) == side} for side in (True, False))
    return yes.isdisjoint(no)
