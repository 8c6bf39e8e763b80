"""Plays the lesson's strategies against every secret, to find the bounds that are fair to ask for."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from autograder.games.rules import Rules
from autograder.games.solver import Field, full_field, least_information_left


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


@cache
def records(rules: Rules) -> Records:
    strategies: list[Callable[[Field], str]] = [
        lambda field: field.codes[0],
        lambda field: field.best_guess(max),
        _lowest_best,
        lambda field: field.best_guess(least_information_left),
    ]
    played = (_lengths(full_field(rules), strategy) for strategy in strategies)
    return Records(*(Record(sum(lengths), max(lengths)) for lengths in played))
