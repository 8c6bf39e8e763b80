"""Finds the secrets that fit a game's feedback, without listing every code."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple

from .game_rules import RULES


class Clue(NamedTuple):
    guess: str
    bulls: int
    cows: int


@lru_cache(maxsize=4096)
def suspects(clues: tuple[Clue, ...], pool: str) -> tuple[str, ...]:
    """Returns up to two secrets that could give these clues. None uses a symbol more often than `pool` has it."""
    choices = dict.fromkeys(map("".join, combinations(pool, RULES.length)))
    fitting = (each for each in choices if all(sum(map(each.count, g)) == bulls + cows for g, bulls, cows in clues))
    wanted = [clue.bulls for clue in clues]
    return tuple(islice((code for symbols in fitting for code in _orders("", symbols, clues, wanted)), 2))


def _orders(start: str, rest: str, clues: tuple[Clue, ...], wanted: list[int]) -> Iterator[str]:
    """Yields the codes that go on from `start` with the `rest`, and give each clue the bulls that it still wants."""
    if not all(0 <= bulls <= len(rest) for bulls in wanted):
        return
    if not rest:
        yield start
    for symbol in dict.fromkeys(rest):
        left = [bulls - (clue.guess[len(start)] == symbol) for clue, bulls in zip(clues, wanted, strict=True)]
        yield from _orders(start + symbol, rest.replace(symbol, "", 1), clues, left)
