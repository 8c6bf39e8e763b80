"""The steps first_hint and later_hints: WARM or COLD first, then WARMER or COLDER."""

from collections.abc import Callable
from dataclasses import dataclass

from autograder.checks import Failure, Run, Unclear, reading

from .game_study import Game, first_hint, hints_in, later_hints

__all__ = ["first_hint", "later_hints"]

OPPOSITE = {"warm": "cold", "cold": "warm", "warmer": "colder", "colder": "warmer"}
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
WRONG_FIRST: list[WrongTest] = [
    ("boundary-off-by-one", "Exactly 10 away still counts as warm. Compare `<` with `<=`.", lambda d: abs(d[0]) < 10),
    (
        "boundary-off-by-one",
        "Exactly 10 away is warm on both sides. `range` leaves out its end.",
        lambda d: -10 <= d[0] < 10,
    ),
    ("boundary-off-by-one", "Exactly 10 away is warm on both sides of the secret.", lambda d: -10 < d[0] <= 10),
    ("boundary-off-by-one", "11 away is already cold.", lambda d: abs(d[0]) <= 11),
    ("hints-reversed", "Your WARM and COLD are the wrong way round.", lambda d: abs(d[0]) > 10),
    ("hints-reversed", "Your WARM and COLD are the wrong way round.", lambda d: abs(d[0]) >= 10),
    ("missing-abs", "A difference can be negative. `abs()` turns it into a distance.", lambda d: d[0] <= 10),
    ("missing-abs", "A difference can be negative. `abs()` turns it into a distance.", lambda d: -d[0] <= 10),
]


@Game.check(first_hint)
def warm_or_cold(game: Game) -> None:
    """The first guess gets WARM! within 10 of the secret, else COLD!."""
    for _, run in game.first_turns:
        if run.crashed or not run.typed:
            raise game.student.crash(run)
    turns = [Turn(run, 0, draw.secret, game.said(run, 0)) for draw, run in game.first_turns]
    for turn in turns:
        if any(len(reading.words(line)) < 4 and hints_in(line)[:1] in (["warmer"], ["colder"]) for line in turn.lines):
            advice = "The first guess has nothing to be compared with, so it gets no WARMER or COLDER."
            raise turn.failure(advice, "compares-first-guess")
    _require_hints(turns, WRONG_FIRST)


later_hints.hints(
    "You need two distances from the secret: this guess's, and the previous guess's.",
    "In a list, `[-1]` is the last item and `[-2]` the one before it.",
    "`[-2]` exists only from the second guess on, so keep it out of the first turn.",
)
NO_DISTANCE = "You compare the guesses, not their distances from the secret. Use `abs()`."
WRONG_LATER: list[WrongTest] = [
    (
        "hints-reversed",
        "Your hints are the wrong way round: a smaller distance is warmer.",
        lambda d: abs(d[-1]) > abs(d[-2]),
    ),
    (
        "compares-with-first-guess",
        "You always compare with the first guess. Use the one just before.",
        lambda d: abs(d[-1]) < abs(d[0]),
    ),
    (
        "compares-with-best-guess",
        "You compare with the best guess so far. Use the one just before.",
        lambda d: abs(d[-1]) < min(map(abs, d[:-1])),
    ),
    ("missing-abs", NO_DISTANCE, lambda d: d[-1] < d[-2]),
    ("missing-abs", NO_DISTANCE, lambda d: d[-1] > d[-2]),
    (
        "ignores-previous-guess",
        "You test for within 10 again. Compare with the previous guess instead.",
        lambda d: abs(d[-1]) <= 10,
    ),
    ("same-hint-always", "Every later guess gets this hint. Is the guess being compared with itself?", lambda d: True),
    ("same-hint-always", "Every later guess gets this hint. Is the guess being compared with itself?", lambda d: False),
]


@Game.check(later_hints)
def warmer_or_colder(game: Game) -> None:
    """Later guesses get WARMER! or COLDER!."""
    turns = []
    for draw, run in game.later_turns:
        if run.crashed and (len(run.typed) > 1 or len(game.openers) == 1):
            raise game.student.crash(run)
        if run.finished and run.typed:
            message = f"The game ends after the wrong guess {run.typed[-1]}."
            raise Failure(f"{message} It should keep asking until the guess is right.", "ends-too-early", run, -1)
        turns += [Turn(run, number, draw.secret, game.said(run, number)) for number in range(1, len(run.typed))]
    for turn in turns:
        if any(map(hints_in, turn.lines)) and not turn.given:
            raise turn.failure("WARM and COLD are for the first guess only.", "first-hint-repeated")
    _require_hints(turns, WRONG_LATER)


def _require_hints(turns: list[Turn], wrong_tests: list[WrongTest]) -> None:
    wrong = sorted((turn for turn in turns if turn.given != {turn.wanted}), key=lambda turn: turn.number)
    if not wrong:
        return
    if both := next((turn for turn in wrong if len(turn.given) == 2), None):
        advice = "Your game gives both hints. Use `if` and `else`, so that only one is printed."
        raise both.failure(advice, "both-hints")
    for mistake, advice, is_warm in wrong_tests:
        if any(turn.given for turn in turns) and all(turn.fits(is_warm) for turn in turns):
            raise wrong[0].failure(advice, mistake)
    if silent := next((turn for turn in wrong if not turn.lines), None):
        raise silent.failure("Your game gives no hint here.", "no-hint")
    wordings = [
        {tuple(map(reading.pattern_of, turn.lines)) for turn in turns if turn.wanted.startswith(kind)}
        for kind in ("warm", "cold")
    ]
    if not any(turn.given for turn in wrong) and wordings[0].isdisjoint(wordings[1]):
        message = "Your hints use other words than the task's, so your instructor will read them."
        raise Unclear(f"{message} The secret here was {wrong[0].secret}.", run=wrong[0].run)
    raise next((turn for turn in wrong if turn.given), wrong[0]).failure("", None)
