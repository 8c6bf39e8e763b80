"""Plays the lesson's strategies against every secret, to find the bounds that are fair to ask for."""

from collections.abc import Callable
from typing import NamedTuple

from autograder.games.rules import Rules
from autograder.games.solver import Field, full_field, least_information_left

# What `played` gives for each game that Codebreaker can follow, by its number of symbols and its length. Playing takes
# up to 3 s, which every command would pay. A test recomputes these.
STORED = {
    (5, 3): [(200, 5), (201, 4), (210, 4), (196, 4)],
    (6, 3): [(447, 6), (450, 5), (467, 5), (436, 5)],
    (7, 3): [(874, 7), (870, 5), (904, 5), (846, 5)],
    (8, 3): [(1510, 7), (1508, 6), (1572, 6), (1466, 6)],
    (9, 3): [(2450, 8), (2415, 6), (2480, 6), (2364, 6)],
    (10, 3): [(3792, 9), (3713, 6), (3843, 7), (3616, 7)],
    (5, 4): [(477, 6), (477, 5), (514, 5), (463, 5)],
    (6, 4): [(1493, 6), (1490, 5), (1577, 5), (1450, 5)],
    (5, 5): [(563, 8), (543, 6), (565, 6), (540, 6)],
}


class Record(NamedTuple):
    total: int
    longest: int


class Records(NamedTuple):
    first_fit: Record
    smallest_worst_case: Record
    lowest_with_smallest_worst_case: Record
    most_information: Record

    @property
    def simple_bound(self) -> int:
        return self.first_fit.longest

    @property
    def bonus_bound(self) -> int:
        return max(record.longest for record in self[1:])


def _lengths(field: Field, choose: Callable[[Field], str]) -> list[int]:
    guess = choose(field)
    later = (field.after(guess, feedback) for feedback in field.answers(guess) if feedback.bulls < field.rules.length)
    return [1] * (guess in field.codes) + [length + 1 for each in later for length in _lengths(each, choose)]


def _lowest_best(field: Field) -> str:
    def worst_case(guess: str) -> int:
        return max(pile.bit_count() for pile in field.answers(guess).values())

    return field.codes[0] if len(field) <= 2 else min(full_field(field.rules).codes, key=worst_case)


def records(rules: Rules) -> Records:
    """Returns how the strategies do in a game without repeats. Which symbols it has makes no difference."""
    return Records._make(map(Record._make, STORED.get((len(rules.symbols), rules.length)) or played(rules)))


def played(rules: Rules) -> list[tuple[int, int]]:
    """Returns each strategy's total of guesses over all the secrets, and its longest game."""
    strategies: list[Callable[[Field], str]] = [
        lambda field: field.codes[0],
        lambda field: field.best_guess(max),
        _lowest_best,
        lambda field: field.best_guess(least_information_left),
    ]
    games = (_lengths(full_field(rules), strategy) for strategy in strategies)
    return [(sum(lengths), max(lengths)) for lengths in games]
