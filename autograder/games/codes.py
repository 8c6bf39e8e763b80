"""Helpers for hidden cases about codes.

Some are answers to exercises, so no bundled checks.py imports this file: all that it imports ships to students.
"""

import random
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any

from autograder.games.claims import counts_in
from autograder.games.guess_rules import length_rule, letters_rule, repeats_rule

# Courses that were copied out by earlier releases import all of these. The bundled one needs only `line_up`.
__all__ = ["by_weight", "codes_from", "counts_in", "length_rule", "letters_rule", "line_up", "repeats_rule", "weight"]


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
    """Groups the codes by their `weight` against the probe, which is the same as by their feedback.

    by_weight(["1243", "2134", "5612"], "1234") == {22: ["1243", "2134"], 2: ["5612"]}
    """
    piles: dict[int, list[str]] = {}
    for code in codes:
        piles.setdefault(weight(code, probe), []).append(code)
    return piles


def line_up(first: list[Any], second: list[Any], most: int, dice: random.Random) -> None:
    """Changes `second` to match `first` in up to `most` more places, since random codes seldom have bulls."""
    for place in dice.sample(range(len(first)), dice.randint(0, most)):
        if first[place] in second:
            second[second.index(first[place])] = second[place]
        second[place] = first[place]
