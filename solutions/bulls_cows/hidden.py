"""Hidden cases and known mistakes. Nothing in this file reaches a student, but for the mistakes' messages."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from autograder.checks import Student

from . import game_study, guess_checks
from .checks import animals, bulls, cows, letters, response
from .guess_checks import guess

Items = list[Any]
rng = random.Random(1326)


def pairs(lengths: Iterable[int], items: Sequence[Any]) -> list[tuple[Items, Items]]:
    """Pairs of lists without repeats, with all mixes of bulls, cows and misses."""
    found = []
    for length in lengths:
        pool = rng.sample(items, min(length + 2, len(items)))
        first, second = pool[:length], rng.sample(pool, length)
        for place in rng.sample(range(length), rng.randint(0, length // 2 + 1)):
            if first[place] in second:
                second[second.index(first[place])] = second[place]
            second[place] = first[place]
        found.append((first, second))
    return found


GAME_CODES = [([2, 5, 1, 6], [2, 5, 1, 6]), ([6, 4, 3, 5], [5, 3, 4, 6]), *pairs([4] * 10, range(1, 7))]
OTHER_LISTS = [
    ([9], [9]),
    ([8], [0]),
    ([0, 12, 1], [21, 2, 7]),
    ([0, 31], [0, 13]),
    *pairs([2, 3, 3, 5, 6, 7, 8, 10, 12], range(-5, 900)),
]
WITH_REPEATS = [([2, 2, 2, 2], [2, 2, 2, 2]), ([4, 1, 4, 1], [1, 1, 4, 4]), ([3, 6, 6, 3], [6, 3, 3, 6])]

for step in (bulls, animals, cows, response):
    step.hidden("Codes like those of the game", GAME_CODES)
    step.hidden("Lists of other lengths and items", OTHER_LISTS)
bulls.hidden("Lists of other lengths and items", [*WITH_REPEATS, *pairs([4, 3], ["ox", "yak", "calf", "zebu", "gnu"])])
letters.hidden("Four letters, as in the game", [(b, c, 4) for b in range(5) for c in range(5 - b)])
letters.hidden(
    "Other lengths", [(1, 0, 1), (0, 0, 1), (1, 1, 3), (3, 2, 5), (2, 3, 7), (0, 5, 9), (6, 0, 8), (5, 4, 12)]
)

guess_checks.QUESTION.legal += ["1234", "4652", "3165"]
guess_checks.LENGTH.texts += ["5", "61", "", "654321", "12341"]
guess_checks.RANGE.texts += ["1230", "7123", "2841", "3095", "1073"]
guess_checks.REPEATS.texts += ["1231", "2553", "1233", "6162", "4444"]
guess_checks.LETTERS.texts += ["abcd", "x123", "123?", "-123"]
game_study.SEEDS += range(100, 110)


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
    theirs = student.call("get_guess", inputs=["1326"]).value
    return [shape for shape in shapes if shape([1, 3, 2, 6]) == theirs] or shapes[:2]


def matches(first: Items, second: Items) -> int:
    return sum(a == b for a, b in zip(first, second, strict=True))


def shared(first: Items, second: Items) -> int:
    return sum(item in first for item in second)


def spell(b: int, c: int, length: int) -> str:
    return "B" * b + "C" * c + "X" * (length - b - c)


def assumes(length: int, right: Callable[[Items, Items], Any]) -> Callable[[Items, Items], Any]:
    def program(first: Items, second: Items) -> Any:
        return right([first[i] for i in range(length)], [second[i] for i in range(length)])

    program.__doc__ = f"Your function always looks at {length} places, but the lists can have any length. Use `len()`."
    return program


for size in (4, 5):
    bulls.mistake("assumes-length")(assumes(size, matches))
    animals.mistake("assumes-length")(assumes(size, shared))
    cows.mistake("assumes-length")(assumes(size, lambda a, b: shared(a, b) - matches(a, b)))


@bulls.mistake("ignores-positions")
def any_place(first: Items, second: Items) -> int:
    """You count items that are anywhere in the other list. A bull has to be at the same position in both."""
    return shared(first, second)


@bulls.mistake("ignores-positions")
def any_place_reversed(first: Items, second: Items) -> int:
    """You count items that are anywhere in the other list. A bull has to be at the same position in both."""
    return shared(second, first)


@bulls.mistake("ignores-positions")
def every_pair(first: Items, second: Items) -> int:
    """You compare every item with every other. A bull has to be at the same position in both, so one loop is enough."""
    return sum(a == b for a in first for b in second)


@bulls.mistake("returns-too-early")
def first_place_only(first: Items, second: Items) -> int:
    """Only the first position is looked at. A `return` inside the loop ends the function, so move it after the loop."""
    return int(first[0] == second[0])


@bulls.mistake("skips-a-position")
def misses_the_last(first: Items, second: Items) -> int:
    """The last position is never compared. `range(n)` already stops at `n - 1`."""
    return matches(first[:-1], second[:-1])


@bulls.mistake("skips-a-position")
def misses_the_first(first: Items, second: Items) -> int:
    """The first position is never compared. Positions start at 0."""
    return matches(first[1:], second[1:])


@bulls.mistake("finds-first-occurrence")
def uses_index(first: Items, second: Items) -> int:
    """`.index()` finds only the first place of an item, which goes wrong when one repeats. Loop over the positions."""
    return sum(item in second and first.index(item) == second.index(item) for item in first)


@animals.mistake("returns-too-early")
def first_of_second(first: Items, second: Items) -> int:
    """Only the first item is looked at. A `return` inside the loop ends the function, so move it after the loop."""
    return int(second[0] in first)


@animals.mistake("returns-too-early")
def first_of_first(first: Items, second: Items) -> int:
    """Only the first item is looked at. A `return` inside the loop ends the function, so move it after the loop."""
    return int(first[0] in second)


@animals.mistake("counts-only-bulls")
def same_place_only(first: Items, second: Items) -> int:
    """You count only items at the same position. An animal may be anywhere in the other list."""
    return matches(first, second)


@animals.mistake("counts-only-cows")
def other_place_only(first: Items, second: Items) -> int:
    """You leave out the items at the same position. Bulls are animals too."""
    return shared(first, second) - matches(first, second)


@cows.mistake("counts-bulls-as-cows")
def includes_bulls(first: Items, second: Items) -> int:
    """A digit in its right place is a bull, so it can't be a cow as well."""
    return shared(first, second)


@cows.mistake("counts-misses-as-cows")
def includes_misses(first: Items, second: Items) -> int:
    """You count everything that isn't a bull. A cow also has to be somewhere in the other list."""
    return len(first) - matches(first, second)


@cows.mistake("subtracts-backwards")
def negative(first: Items, second: Items) -> int:
    """Your answer has the wrong sign. Which is larger, the number of animals or the number of bulls?"""
    return matches(first, second) - shared(first, second)


@cows.mistake("adds-bulls")
def adds(first: Items, second: Items) -> int:
    """You add the bulls to the animals, but the animals already include them."""
    return matches(first, second) + shared(first, second)


def always(length: int) -> Callable[[int, int, int], str]:
    def program(b: int, c: int, _: int) -> str:
        return spell(b, c, length)

    program.__doc__ = (
        f"Your string is always filled up to {length} letters. Its length should come from the third parameter."
    )
    return program


for size in (4, 9):
    letters.mistake("assumes-length")(always(size))


@letters.mistake("too-many-misses")
def length_as_misses(b: int, c: int, length: int) -> str:
    """The third number is the length of the whole string, not the number of Xs."""
    return spell(b, c, length + b + c)


@letters.mistake("no-misses")
def unpadded(b: int, c: int, length: int) -> str:
    """The Xs are missing. They fill the string up to its full length."""
    return spell(b, c, 0)


@letters.mistake("lower-case")
def lower_case(b: int, c: int, length: int) -> str:
    """The letters are right, but they should be capitals."""
    return spell(b, c, length).lower()


@response.mistake("counts-bulls-as-cows")
def bulls_twice(first: Items, second: Items) -> str:
    """Each bull gets a C as well as its B. A digit in its right place is a bull, so it can't be a cow too."""
    return spell(matches(first, second), shared(first, second), len(first))


@response.mistake("reveals-positions")
def in_guess_order(first: Items, second: Items) -> str:
    """Your letters follow the order of the digits, which tells the player which is which.

    List all Bs, then Cs, then Xs.
    """
    return "".join("B" if a == b else "C" if b in first else "X" for a, b in zip(first, second, strict=True))


@response.mistake("reveals-positions")
def in_secret_order(first: Items, second: Items) -> str:
    """Your letters follow the order of the digits, which tells the player which is which.

    List all Bs, then Cs, then Xs.
    """
    return in_guess_order(second, first)


@response.mistake("swaps-bulls-and-cows")
def swapped(first: Items, second: Items) -> str:
    """The numbers of Bs and Cs are the wrong way round. Check the order of your arguments."""
    return spell(shared(first, second) - matches(first, second), matches(first, second), len(first))


@response.mistake("counts-misses-as-cows")
def never_misses(first: Items, second: Items) -> str:
    """Everything that isn't a bull gets a C. A digit that is not in the secret at all is a miss, an X."""
    return spell(matches(first, second), len(first) - matches(first, second), len(first))


def padded_to(length: int) -> Callable[[Items, Items], str]:
    def program(first: Items, second: Items) -> str:
        return spell(matches(first, second), shared(first, second) - matches(first, second), length)

    program.__doc__ = f"Your feedback is always filled up to {length} letters. It should be as long as the lists."
    return program


for size in (4, 5, 9):
    response.mistake("assumes-length")(padded_to(size))
