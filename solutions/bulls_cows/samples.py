"""The guesses that the checks type, legal and illegal, worked out from the rules."""

import math
import random

from .game_rules import RULES

DIGITS, LENGTH = RULES.symbols, RULES.length
PLAIN = DIGITS[:LENGTH]
STRANGERS = [digit for digit in "0123456789" if digit not in DIGITS]
# Those next to a legal digit come first, since a test is most often off by one.
STRANGERS.sort(key=lambda digit: (min(abs(int(digit) - int(legal)) for legal in DIGITS), digit < DIGITS[0]))


def changed(place: int, symbol: str) -> str:
    """Returns the plainest legal guess, with another symbol in one place."""
    symbols = list(PLAIN)
    symbols[place % LENGTH] = symbol
    return "".join(symbols)


LEGAL = [RULES.example[0], *((DIGITS * 2)[start : start + LENGTH] for start in range(0, len(DIGITS), LENGTH - 1))]
WRONG_LENGTH = [PLAIN[:-1], (DIGITS * 2)[: LENGTH + 1], PLAIN + PLAIN[0], PLAIN[:2]]
OUT_OF_RANGE = [changed(number - 1, digit) for number, digit in enumerate(STRANGERS)]
REPEATING = [changed(1, PLAIN[0]), DIGITS[-1] + PLAIN[1:-1] + DIGITS[-1]]
NOT_DIGITS = [changed(2, "a"), "m" + "o" * (LENGTH - 2) + "!"]

# The wrong guesses of a lost game, and more to show up extra turns, or to find a secret that is never revealed.
_dice = random.Random(0)
PROBES = list(dict.fromkeys(RULES.draw(_dice) for _ in range(2 * RULES.limit + 10 * LENGTH)))
# With this many games, one digit too many or too few in the draw goes unseen once in 100,000 times.
GAMES = max(10, math.ceil(math.log(1e-5) / math.log(1 - LENGTH / (len(DIGITS) + 1))))
