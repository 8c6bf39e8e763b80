"""Hidden cases and known mistakes. Nothing in this file reaches a student, but for the mistakes' messages."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from autograder.checks import Student
from autograder.games.codes import line_up

from .checks import animals, bulls, cows, guess, letters, response
from .game_rules import RULES
from .game_study import BULL, COW, MISS
from .samples import DIGITS, LENGTH, OUT_OF_RANGE, PLAIN, changed

Items = list[Any]
rng = random.Random(1326)


def pairs(lengths: Iterable[int], items: Sequence[Any]) -> list[tuple[Items, Items]]:
    """Pairs of lists without repeats, with all mixes of bulls, cows and misses."""
    found = []
    for length in lengths:
        pool = rng.sample(items, min(length + 2, len(items)))
        first, second = pool[:length], rng.sample(pool, length)
        line_up(first, second, length // 2 + 1, rng)
        found.append((first, second))
    return found


CODE = list(map(int, RULES.example[0]))
GAME_CODES = [(CODE, list(CODE)), (CODE, CODE[1:] + CODE[:1]), *pairs([LENGTH] * 5, list(map(int, DIGITS)))]
OTHER_LISTS = [
    ([9], [9]),
    ([8], [0]),
    ([0, 12, 1], [21, 2, 7]),
    ([0, 31], [0, 13]),
    *pairs([2, 3, 5, 6, 7, 8, 12], range(-5, 900)),
]
WITH_REPEATS = [([2, 2, 2, 2], [2, 2, 2, 2]), ([4, 1, 4, 1], [1, 1, 4, 4]), ([3, 6, 6, 3], [6, 3, 3, 6])]

for step in (bulls, animals, cows, response):
    step.hidden("Codes like those of the game", GAME_CODES)
    step.hidden("Lists of other lengths and items", OTHER_LISTS)
bulls.hidden("Lists of other lengths and items", [*WITH_REPEATS, *pairs([4, 3], ["ox", "yak", "calf", "zebu", "gnu"])])
COUNTS = dict.fromkeys([0, 1, 2, LENGTH - 1, LENGTH])
letters.hidden("As long as in the game", [(b, c, LENGTH) for b in COUNTS for c in COUNTS if b + c <= LENGTH])
letters.hidden("Other lengths", [(1, 0, 1), (0, 0, 1), (3, 2, 5), (0, 5, 9), (6, 0, 8), (5, 4, 12)])

guess.hidden_samples("legal", [RULES.draw(rng)])
guess.hidden_samples("accepts-wrong-length", ["", DIGITS[-1], (DIGITS * 2)[::-1][: LENGTH + 2]])
repeats = [(2, 1), (-1, -2), (2, 0), (-1, 0)]
guess.hidden_samples(
    "accepts-repeats", [*(changed(place, PLAIN[other]) for place, other in repeats), PLAIN[-1] * LENGTH]
)
guess.hidden_samples("accepts-repeats", [digit + PLAIN[1:-1] + digit for digit in DIGITS[LENGTH - 1 : -1]])
guess.hidden_samples("accepts-letters", ["abcdefghi"[:LENGTH], changed(0, "x"), changed(-1, "?"), changed(0, "-")])
if DIGITS not in "0123456789":  # Digits with gaps get listed, and the commas and spaces may slip into a test.
    guess.hidden_samples("accepts-letters", [changed(1, " "), changed(1, ",")])
if OUT_OF_RANGE:
    guess.hidden_samples("accepts-out-of-range", [*OUT_OF_RANGE[2:], changed(0, OUT_OF_RANGE[0][-1])])
    guess.hidden_samples("accepts-out-of-range", [changed(-1, text[0]) for text in OUT_OF_RANGE[1:2]])


@guess.stand_in
def same_type_as_theirs(student: Student) -> list[Callable[[list[int]], Any]]:
    """A game was written for what its own get_guess returns, so the stand-in returns the same type."""
    shapes: list[Callable[[list[int]], Any]] = [
        list,
        lambda digits: [str(digit) for digit in digits],
        lambda digits: "".join(map(str, digits)),
        lambda digits: int("".join(map(str, digits))),
        tuple,
    ]
    theirs = student.call("get_guess", inputs=[RULES.example[0]]).value
    return [shape for shape in shapes if shape(CODE) == theirs] or shapes[:2]


def matches(first: Items, second: Items) -> int:
    return sum(a == b for a, b in zip(first, second, strict=True))


def shared(first: Items, second: Items) -> int:
    return sum(item in first for item in second)


def moved(first: Items, second: Items) -> int:
    return shared(first, second) - matches(first, second)


def spell(b: int, c: int, length: int) -> str:
    return BULL * b + COW * c + MISS * (length - b - c)


def in_guess_order(first: Items, second: Items) -> str:
    return "".join(BULL if a == b else COW if b in first else MISS for a, b in zip(first, second, strict=True))


def cut(items: Items, size: int) -> Items:
    """Crashes on a shorter list, as a loop over `range(size)` does."""
    return [items[place] for place in range(size)]


def assume_length(size: int) -> None:
    """Some or all of a function's loops may have the size written into them."""
    message = f"Your answers fit lists of exactly {size} items, but the lists can have any length. `len()` gives it."

    def exact(a: Items, b: Items) -> int:
        return matches(cut(a, size), cut(b, size))

    def add(found: Callable[[Items, Items], int]) -> None:
        cows.mistake("assumes-length", message, lambda a, b: found(a, b) - exact(a, b))
        response.mistake(
            "assumes-length",
            message,
            lambda a, b: spell(exact(a, b), found(a, b) - exact(a, b), size),
            lambda a, b: spell(exact(a, b), found(a, b) - exact(a, b), len(a)),
        )

    partly: list[Callable[[Items, Items], int]] = [
        lambda a, b: shared(cut(a, size), cut(b, size)),
        lambda a, b: shared(a, cut(b, size)),
        lambda a, b: shared(cut(a, size), b),
    ]
    bulls.mistake("assumes-length", message, exact)
    animals.mistake("assumes-length", message, *partly)
    for found in [shared, *partly]:
        add(found)


for size in dict.fromkeys([LENGTH, 4, 5]):  # The game's length, and those of the lesson's lists.
    assume_length(size)

bulls.mistake(
    "ignores-positions",
    "Your answer counts equal items wherever they are. A bull has to be at the same position in both lists.",
    shared,
    lambda a, b: shared(b, a),
    lambda a, b: sum(x == y for x in a for y in b),
)
bulls.mistake(
    "returns-too-early",
    "Only the first position counts in your answer. The function has to go through all of them before it returns.",
    lambda a, b: int(a[0] == b[0]),
)
bulls.mistake(
    "skips-a-position",
    "A match in the last position is never counted. The positions run up to the length minus 1, that one included.",
    lambda a, b: matches(a[:-1], b[:-1]),
)
bulls.mistake(
    "skips-a-position",
    "A match in the first position is never counted. Positions start at 0.",
    lambda a, b: matches(a[1:], b[1:]),
)
bulls.mistake(
    "finds-first-occurrence",
    "When an item repeats, only its first position in each list decides. Compare the lists position by position.",
    lambda a, b: sum(item in b and a.index(item) == b.index(item) for item in a),
)

animals.mistake(
    "returns-too-early",
    "Only the first item counts in your answer. The function has to go through all of them before it returns.",
    lambda a, b: int(b[0] in a),
    lambda a, b: int(a[0] in b),
)
animals.mistake(
    "counts-only-bulls",
    "You count only items at the same position. An animal may be anywhere in the other list.",
    matches,
)
animals.mistake("counts-only-cows", "You leave out the items at the same position. Bulls are animals too.", moved)

cows.mistake("counts-bulls-as-cows", "A digit in its right place is a bull, so it can't be a cow as well.", shared)
cows.mistake(
    "counts-misses-as-cows",
    "You count everything that isn't a bull. A cow also has to be somewhere in the other list.",
    lambda a, b: len(a) - matches(a, b),
)
cows.mistake(
    "subtracts-backwards",
    "Your answer has the wrong sign. Which is larger, the number of animals or the number of bulls?",
    lambda a, b: -moved(a, b),
)
cows.mistake(
    "adds-bulls",
    "Your answer is the animals plus the bulls, but the animals already include the bulls.",
    lambda a, b: matches(a, b) + shared(a, b),
)

for size in dict.fromkeys([LENGTH, 9]):
    message = f"Your string is always filled up to {size} letters. Its length should come from the third parameter."
    letters.mistake("assumes-length", message, lambda b, c, length, size=size: spell(b, c, size))
letters.mistake(
    "too-many-misses",
    f"Your string has as many {MISS}s as the third number, but that is the length of the whole string.",
    lambda b, c, length: spell(b, c, length + b + c),
)
letters.mistake(
    "no-misses",
    f"The {MISS}s are missing. They fill the string up to its full length.",
    lambda b, c, length: spell(b, c, 0),
)
letters.mistake(
    "lower-case",
    "The letters are right, but they should be capitals.",
    lambda b, c, length: spell(b, c, length).lower(),
)

response.mistake(
    "counts-bulls-as-cows",
    f"Each bull gets {COW} as well as its {BULL}. A digit in its right place is a bull, so it can't be a cow too.",
    lambda a, b: spell(matches(a, b), shared(a, b), len(a)),
)
response.mistake(
    "reveals-positions",
    "Your letters follow the order of the digits, which tells the player which is which. "
    f"List all {BULL}s, then {COW}s, then {MISS}s.",
    in_guess_order,
    lambda a, b: in_guess_order(b, a),
)
response.mistake(
    "swaps-bulls-and-cows",
    f"The numbers of {BULL}s and {COW}s are the wrong way round. {BULL} is for an item in its right place.",
    lambda a, b: spell(moved(a, b), matches(a, b), len(a)),
)
response.mistake(
    "counts-misses-as-cows",
    f"Everything that isn't a bull gets {COW}. A digit that is not in the secret at all is a miss, and gets {MISS}.",
    lambda a, b: spell(matches(a, b), len(a) - matches(a, b), len(a)),
)
for size in dict.fromkeys([LENGTH, 4, 5, 9]):
    message = f"Your feedback is always filled up to {size} letters. It should be as long as the lists."
    response.mistake("assumes-length", message, lambda a, b, size=size: spell(matches(a, b), moved(a, b), size))
