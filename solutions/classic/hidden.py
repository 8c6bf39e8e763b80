"""Hidden cases and known mistakes. Nothing in this file reaches a student, but for the mistakes' messages."""

import random
from collections.abc import Callable
from typing import Any

from autograder.checks import Student
from autograder.games import rules
from autograder.games.codes import line_up

from .checks import game, guess, score, secret

Shape = Callable[[Any], Any]
rng = random.Random(9025)


def pair(length: int) -> tuple[str, str]:
    """A secret and a guess that share a few places."""
    code, other = rng.sample("0123456789", length), rng.sample("0123456789", length)
    line_up(code, other, length // 2, rng)
    return "".join(code), "".join(other)


score.hidden("Codes of 4 digits", [("0481", "0814"), ("7362", "7362"), ("2468", "1357"), *(pair(4) for _ in range(12))])
score.hidden("Codes of other lengths", [("05", "50"), ("83", "81"), *(pair(n) for n in (2, 3, 3, 5, 6, 7, 8, 9, 9))])

guess.hidden_samples("legal", ["1234", "9860"])
guess.hidden_samples("accepts-wrong-length", ["", "8", "90255"])
guess.hidden_samples("accepts-repeats", ["0012", "1233", "8888"])
guess.hidden_samples("accepts-letters", ["abcd", "-123", "1.25"])
game.hidden_samples("seeds", [7, 8])


def like_theirs(theirs: object) -> Shape:
    """Converts a code to a list of characters or of numbers, if that is what the student's own function gave."""
    types = list(map(type, theirs)) if type(theirs) is list else []
    if types == [int] * 4:
        return lambda text: list(map(int, text))
    return list if types == [str] * 4 else str


@secret.stand_in
def secret_like_theirs(student: Student) -> list[Shape]:
    return [like_theirs(student.call("make_secret", 4).value)]


@guess.stand_in
def guess_like_theirs(student: Student) -> list[Shape]:
    """A game was written for what its own read_guess returns, for a guess and for exit."""
    shape = like_theirs(student.call("read_guess", 4, inputs=["5032"]).value)
    on_exit = student.call("read_guess", 4, inputs=["exit"]).value
    return [lambda text: shape(text) if text else None, lambda text: shape(text) if text else on_exit]


def right(code: str, other: str) -> tuple[int, int]:
    feedback = rules.score(code, other)
    return feedback.bulls, feedback.cows


def four_places(code: str, other: str) -> tuple[int, int]:
    exact = sum(code[i] == other[i] for i in range(4))
    return exact, sum(other[i] in code for i in range(4)) - exact


score.mistake(
    "counts-misses-as-cows",
    "You count every digit that isn't a bull as a cow. A cow also has to be somewhere in the secret.",
    lambda a, b: (right(a, b)[0], len(a) - right(a, b)[0]),
)
score.mistake(
    "counts-bulls-as-cows",
    "A digit in its right place is a bull, so it can't be a cow as well.",
    lambda a, b: (right(a, b)[0], sum(right(a, b))),
)
score.mistake(
    "swaps-bulls-and-cows",
    "Your two counts are swapped. Bulls, the digits in their right place, come first.",
    lambda a, b: right(a, b)[::-1],
)
score.mistake(
    "assumes-length",
    "Your answers fit codes of exactly 4 digits, but a code can have from 2 to 9. `len()` tells you how many.",
    four_places,
    lambda a, b: four_places(b, a),
)
score.mistake(
    "returns-too-early",
    "Only the first digit counts in your answer. The function has to go through all of them before it returns.",
    lambda a, b: (int(a[0] == b[0]), int(b[0] in a[1:])),
    lambda a, b: (int(a[0] == b[0]), int(a[0] in b[1:])),
)
