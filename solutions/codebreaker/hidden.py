"""Hidden cases and known mistakes. Nothing in this file reaches a student, but for the mistakes' messages."""

import random

from autograder.games.codes import by_weight, codes_from
from autograder.games.rules import score

from .checks import possible, response, worst

CODES = sorted(codes_from("123456"))
rng = random.Random(360)


def round_with(size: int) -> tuple[list[str], str, str]:
    codes, guess = sorted(rng.sample(CODES, size)), rng.choice(CODES)
    return codes, guess, str(score(rng.choice(codes), guess))


response.hidden(
    "Pairs of codes", [("3514", "3514"), ("3514", "3541"), *((rng.choice(CODES), rng.choice(CODES)) for _ in range(25))]
)
possible.hidden(
    "Short lists", [([], "1234", "CCXX"), (["2516", "2561"], "2516", "BBBB"), *map(round_with, [2, 3, 5, 5, 8, 12])]
)
possible.hidden("Long lists", map(round_with, [20, 30, 40]))
worst.hidden("Short lists", [round_with(size)[:2] for size in (1, 2, 4, 6, 9, 12)])
worst.hidden("Long lists", [round_with(size)[:2] for size in (20, 30, 45)])

possible.mistake(
    "keeps-the-wrong-codes",
    "You keep the codes that don't fit. Keep those that would have given this very feedback.",
    lambda codes, guess, feedback: [code for code in codes if str(score(code, guess)) != feedback],
)
possible.mistake(
    "returns-too-early",
    "Only the first code that fits is returned. Collect them all before you return.",
    lambda codes, guess, feedback: [code for code in codes if str(score(code, guess)) == feedback][:1],
)
worst.mistake(
    "counts-the-piles",
    "Your answer is the number of piles. The worst case is the size of the largest one.",
    lambda codes, guess: len(by_weight(codes, guess)),
)
worst.mistake(
    "takes-the-smallest-pile",
    "That is the best case. The worst is the pile that leaves you the most codes.",
    lambda codes, guess: min(map(len, by_weight(codes, guess).values())),
)
