"""Draws the calls that the functions are tried on, the same on every run."""

import random

from autograder.games.rules import score

from .game_rules import RULES

# Every code is among these numbers. Listing the codes directly is an exercise.
_TEXTS = (str(number).zfill(RULES.length) for number in range(10**RULES.length))


def is_code(value: object) -> bool:
    return isinstance(value, str) and len(value) == len(set(value) & set(RULES.symbols)) == RULES.length


CODES = list(filter(is_code, _TEXTS))


def feedback(secret: str, guess: str) -> str:
    return RULES.spelled(score(secret, guess))


def piles(codes: list[str], guess: str) -> dict[str, list[str]]:
    """Returns the codes by the feedback that they give to a guess."""
    found: dict[str, list[str]] = {}
    for code in codes:
        found.setdefault(feedback(code, guess), []).append(code)
    return found


def draw_round(size: int, dice: random.Random) -> tuple[list[str], str, str]:
    """Returns some codes in rising order, a guess, and a feedback that one of the codes gives it."""
    codes, guess = sorted(dice.sample(CODES, min(size, len(CODES)))), dice.choice(CODES)
    return codes, guess, feedback(dice.choice(codes), guess)
