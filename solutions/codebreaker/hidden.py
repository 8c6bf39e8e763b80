"""Hidden cases and known mistakes. Nothing in this file reaches a student, but for the mistakes' messages."""

import random
from collections import Counter
from itertools import permutations

from .checks import possible, response, worst

rng = random.Random(360)
CODES = ["".join(digits) for digits in permutations("123456", 4)]


def letters(secret: str, guess: str) -> str:
    return "".join(sorted("B" if a == b else "C" if b in secret else "X" for a, b in zip(secret, guess, strict=True)))


def round_with(size: int) -> tuple[list[str], str, str]:
    codes, guess = sorted(rng.sample(CODES, size)), rng.choice(CODES)
    return codes, guess, letters(rng.choice(codes), guess)


response.hidden(
    "Pairs of codes", [("3514", "3514"), ("3514", "3541"), *((rng.choice(CODES), rng.choice(CODES)) for _ in range(25))]
)
possible.hidden(
    "Short lists", [([], "1234", "CCXX"), (["2516", "2561"], "2516", "BBBB"), *map(round_with, [2, 3, 5, 5, 8, 12])]
)
possible.hidden("Long lists", map(round_with, [20, 30, 40]))
worst.hidden("Short lists", [round_with(size)[:2] for size in (1, 2, 4, 6, 9, 12)])
worst.hidden("Long lists", [round_with(size)[:2] for size in (20, 30, 45)])


@possible.mistake("keeps-the-wrong-codes")
def opposite(codes: list[str], guess: str, feedback: str) -> list[str]:
    """You keep the codes that don't fit. Keep those that would have given this very feedback."""
    return [code for code in codes if letters(code, guess) != feedback]


@possible.mistake("returns-too-early")
def first_only(codes: list[str], guess: str, feedback: str) -> list[str]:
    """Only the first code that fits is returned. Collect them all, and return after the loop."""
    return [code for code in codes if letters(code, guess) == feedback][:1]


@worst.mistake("counts-the-piles")
def piles(codes: list[str], guess: str) -> int:
    """You count how many piles there are. The worst case is the size of the largest one."""
    return len({letters(code, guess) for code in codes})


@worst.mistake("takes-the-smallest-pile")
def smallest(codes: list[str], guess: str) -> int:
    """That is the best case. The worst is the pile that leaves you the most codes."""
    return min(Counter(letters(code, guess) for code in codes).values())
