"""Hidden cases and known mistakes. Nothing in this file reaches a student, but for the mistakes' messages."""

import random

from .checks import GUESS, SECRET, possible, response, worst
from .examples import CODES, draw_round, feedback, piles

rng = random.Random(360)


def round_with(size: int) -> tuple[list[str], str, str]:
    return draw_round(size, rng)


SWAPPED = GUESS[:-2] + GUESS[:-3:-1]
response.hidden(
    "Pairs of codes", [(GUESS, GUESS), (GUESS, SWAPPED), *((rng.choice(CODES), rng.choice(CODES)) for _ in range(25))]
)
EDGES = [([], SECRET, feedback(SECRET, GUESS)), (sorted([GUESS, SWAPPED]), GUESS, feedback(GUESS, GUESS))]
possible.hidden("Short lists", [*EDGES, *map(round_with, [2, 3, 5, 5, 8, 12])])
possible.hidden("Long lists", map(round_with, [20, 30, 40]))
worst.hidden("Short lists", [round_with(size)[:2] for size in (1, 2, 4, 6, 9, 12)])
worst.hidden("Long lists", [round_with(size)[:2] for size in (20, 30, 45)])

possible.mistake(
    "keeps-the-wrong-codes",
    "You keep the codes that don't fit. Keep those that would have given this very feedback.",
    lambda codes, guess, letters: [code for code in codes if feedback(code, guess) != letters],
)
possible.mistake(
    "returns-too-early",
    "Only the first code that fits is returned. Collect them all before you return.",
    lambda codes, guess, letters: [code for code in codes if feedback(code, guess) == letters][:1],
)
worst.mistake(
    "counts-the-piles",
    "Your answer is the number of piles. The worst case is the size of the largest one.",
    lambda codes, guess: len(piles(codes, guess)),
)
worst.mistake(
    "takes-the-smallest-pile",
    "That is the best case. The worst is the pile that leaves you the most codes.",
    lambda codes, guess: min(map(len, piles(codes, guess).values())),
)
