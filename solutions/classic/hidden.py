"""Hidden cases and known mistakes. Nothing in this file reaches a student, but for the mistakes' messages."""

import random
from collections.abc import Callable
from typing import Any

from autograder.checks import Student

from . import guess_checks, play_checks
from .checks import guess, score, secret

Shape = Callable[[Any], Any]
rng = random.Random(9025)


def pair(length: int) -> tuple[str, str]:
    """A secret and a guess that share a few places."""
    code, other = rng.sample("0123456789", length), rng.sample("0123456789", length)
    for place in rng.sample(range(length), rng.randint(0, length // 2)):
        if code[place] in other:
            other[other.index(code[place])] = other[place]
        other[place] = code[place]
    return "".join(code), "".join(other)


score.hidden("Codes of 4 digits", [("0481", "0814"), ("7362", "7362"), ("2468", "1357"), *(pair(4) for _ in range(12))])
score.hidden("Codes of other lengths", [("05", "50"), ("83", "81"), *(pair(n) for n in (2, 3, 3, 5, 6, 7, 8, 9, 9))])

guess_checks.FOUR.legal += ["1234", "9860"]
for rule, texts in zip(
    guess_checks.FOUR.rules, [["", "8", "12341"], ["0012", "1233", "8888"], ["abcd", "-123", "1.25"]], strict=True
):
    rule.texts += texts
play_checks.SEEDS += [7, 8]


def like_theirs(example: str, theirs: object) -> Shape:
    shapes: list[Shape] = [list, lambda text: list(map(int, text))]
    return next(
        (
            shape
            for shape in shapes
            if type(theirs) is list and list(map(type, shape(example))) == list(map(type, theirs))
        ),
        str,
    )


@secret.stand_in
def secret_like_theirs(student: Student) -> list[Shape]:
    return [like_theirs("5032", student.call("make_secret", 4).value)]


@guess.stand_in
def guess_like_theirs(student: Student) -> list[Shape]:
    """A game was written for what its own read_guess returns, for a guess and for exit."""
    shape = like_theirs("5032", student.call("read_guess", 4, inputs=["5032"]).value)
    on_exit = student.call("read_guess", 4, inputs=["exit"]).value
    return [lambda text: shape(text) if text else None, lambda text: shape(text) if text else on_exit]


def counted(code: str, other: str) -> tuple[int, int]:
    exact = sum(a == b for a, b in zip(code, other, strict=True))
    return exact, len(set(code) & set(other)) - exact


@score.mistake("counts-misses-as-cows")
def every_mismatch(code: str, other: str) -> tuple[int, int]:
    """You count every digit that isn't a bull as a cow. A cow also has to be somewhere in the secret."""
    return counted(code, other)[0], len(code) - counted(code, other)[0]


@score.mistake("counts-bulls-as-cows")
def includes_bulls(code: str, other: str) -> tuple[int, int]:
    """A digit in its right place is a bull, so it can't be a cow as well."""
    return counted(code, other)[0], sum(counted(code, other))


@score.mistake("swaps-bulls-and-cows")
def swapped(code: str, other: str) -> tuple[int, int]:
    """Your two counts are swapped. Bulls, the digits in their right place, come first."""
    return counted(code, other)[::-1]


@score.mistake("assumes-length")
def four_places(code: str, other: str) -> tuple[int, int]:
    """Your function always looks at 4 places, but a code can have from 2 to 9. `len()` tells you how many."""
    exact = sum(code[i] == other[i] for i in range(4))
    return exact, sum(other[i] in code for i in range(4)) - exact


@score.mistake("returns-too-early")
def first_place_only(code: str, other: str) -> tuple[int, int]:
    """Only the first digit is looked at. A `return` inside the loop ends the function, so move it after the loop."""
    return int(code[0] == other[0]), int(other[0] in code[1:])
