"""What the checks of several assignments know about codes.

This file ships inside student notebooks, so it goes a roundabout way wherever the direct one is an exercise.
"""

import random
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any

from autograder.checks import Rule, reading


def weight(code: str, probe: str) -> int:
    """One number for a pair of codes: 10 for each digit that lines up, 1 for each that is elsewhere.

    weight("1326", "4316") == 21
    """
    return 9 * sum(map(str.__eq__, code, probe)) + sum(map(code.count, probe))


@cache
def codes_from(digits: str) -> frozenset[str]:
    """The codes of length 4 that use no digit more often than `digits` has it.

    len(codes_from("123456")) == 360
    """
    texts = map("".join, product(set(digits), repeat=4))
    return frozenset(text for text in texts if all(text.count(digit) <= digits.count(digit) for digit in text))


def by_weight(codes: Iterable[str], probe: str) -> dict[int, list[str]]:
    """The codes in piles. Equal weights mean equal feedback.

    by_weight(["1243", "2134", "5612"], "1234") == {22: ["1243", "2134"], 2: ["5612"]}
    """
    piles: dict[int, list[str]] = {}
    for code in codes:
        piles.setdefault(weight(code, probe), []).append(code)
    return piles


def counts_in(text: str) -> tuple[int, int] | None:
    """The bulls and the cows that a text reports.

    counts_in("2 cows, 1 bull") == counts_in("1B 2C") == (1, 2)
    """
    return reading.counts(text, "bull", "cow") or reading.counts(text, "b", "c")


def length_rule(length: int, texts: list[str]) -> Rule:
    """For a `Question` that asks for a code, like the two rules below.

    length_rule(4, ["123", "12345"])
    """
    title = "Asks again if the guess is too short or too long"
    return Rule(texts, "accepts-wrong-length", f"does not have exactly {length} digits", title)


def repeats_rule(texts: list[str]) -> Rule:
    return Rule(texts, "accepts-repeats", "repeats a digit", "Asks again if a digit repeats")


def letters_rule(texts: list[str]) -> Rule:
    title = "Asks again, without crashing, if the guess is not a number"
    return Rule(texts, "accepts-letters", "is not all digits", title)


def line_up(first: list[Any], second: list[Any], most: int, dice: random.Random) -> None:
    """Make `second` agree with `first` in up to `most` more places, without a repeat. Random codes seldom do."""
    for place in dice.sample(range(len(first)), dice.randint(0, most)):
        if first[place] in second:
            second[second.index(first[place])] = second[place]
        second[place] = first[place]
