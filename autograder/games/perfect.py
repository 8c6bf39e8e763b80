"""Optimal play in the course's game, by branch and bound. Run it as a module to recompute `SECOND`."""

import math
from dataclasses import replace
from functools import cache

from autograder.games.rules import PRESETS
from autograder.games.solver import Field, full_field

RULES, FIRST, MOST_TURNS = PRESETS["course"], "1234", 5
# The cached result of `second_guesses`, which is too slow for a hint. A test recomputes it.
SECOND = {
    "CCXX": "2356",
    "CCCX": "2345",
    "CCCC": "2341",
    "BCXX": "1356",
    "BCCX": "1245",
    "BCCC": "1245",
    "BBXX": "1356",
    "BBCX": "1245",
    "BBCC": "1243",
    "BBBX": "1245",
    "BBBB": "1234",
}
_MOST_SEARCHED = 24  # A hint for more codes than this would keep the player waiting.
_ANSWERS = 10  # How many kinds of feedback a wrong guess can get.


def advised_guess(field: Field) -> str:
    """Returns the optimal guess where the search is quick enough, and otherwise the most informative one."""
    if len(field.history) + 1 == field.rules.limit:  # Only a code that fits can still win.
        return field.codes[0]
    if replace(field.rules, limit=RULES.limit, letters=RULES.letters) != RULES:  # Neither changes the best guess.
        return field.best_guess()
    if not field.history:
        return FIRST
    if len(field.history) == 1:
        # All first guesses are equivalent up to renaming the digits.
        ((first, feedback),) = field.history
        names = first + "".join(sorted(set(RULES.symbols) - set(first)))
        return SECOND[str(feedback)].translate(str.maketrans(RULES.symbols, names))
    return _searched(field) if len(field) <= _MOST_SEARCHED else field.best_guess()


def second_guesses() -> dict[str, str]:
    start = full_field(RULES)
    return {str(feedback): _searched(start.after(FIRST, feedback)) for feedback in start.answers(FIRST)}


def _searched(field: Field) -> str:
    codes = sum(1 << _index()[code] for code in field.codes)
    turns = range(max(MOST_TURNS - len(field.history), 1), len(field) + MOST_TURNS)
    return next(guess for total, guess in (_best(codes, left) for left in turns) if total < math.inf)


@cache
def _index() -> dict[str, int]:
    return {code: number for number, code in enumerate(full_field(RULES).codes)}


@cache
def _piles() -> dict[str, list[int]]:
    """For each guess, the other codes grouped by feedback, as bit sets."""
    start = full_field(RULES)
    return {
        guess: [pile for feedback, pile in start.answers(guess).items() if feedback.bulls < RULES.length]
        for guess in start.codes
    }


@cache
def _at_least(size: int) -> int:
    """A lower bound on the total guesses for this many codes."""
    return size + max(size - 1, 0) + max(size - 1 - _ANSWERS, 0)


@cache
def _best(codes: int, turns: int) -> tuple[float, str]:
    """Returns the fewest total guesses that crack all these codes within `turns` each, and the first guess."""
    size = codes.bit_count()
    if size <= 2 or turns < 2:
        lowest = full_field(RULES).codes[(codes & -codes).bit_length() - 1]
        return _at_least(size) if size <= turns else math.inf, lowest
    ways: dict[frozenset[int], str] = {}
    for guess, piles in _piles().items():
        ways.setdefault(frozenset(filter(None, (pile & codes for pile in piles))), guess)
    ways.pop(frozenset([codes]), None)
    best: tuple[float, str] = math.inf, ""
    bounded = [(size + sum(_at_least(pile.bit_count()) for pile in way), guess, way) for way, guess in ways.items()]
    for bound, guess, way in sorted(bounded, key=lambda each: each[:2]):
        if bound >= best[0]:
            break
        total: float = bound
        for pile in sorted(way, key=int.bit_count, reverse=True):
            total += _best(pile, turns - 1)[0] - _at_least(pile.bit_count())
            if total >= best[0]:
                break
        else:
            best = total, guess
    return best


if __name__ == "__main__":
    print(second_guesses())
