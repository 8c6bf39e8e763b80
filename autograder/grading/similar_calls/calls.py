"""Draws whole calls, in which the arguments stay related to each other as they are in all the examples."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import permutations
from typing import Any

from autograder.grading.similar_calls.clues import Clues
from autograder.grading.similar_calls.shapes import Dice, items_of, shape_of

Arguments = tuple[Any, ...]
Relation = Callable[[Any, Any], bool]
SIZED = (str, list, tuple, set, dict)
_TRIES = 6  # For each call that is wanted.
_LONGEST = 200


def similar_calls(examples: list[Arguments], clues: Clues, count: int, is_loose: bool = False) -> list[Arguments]:
    """Returns up to `count` new calls. With `is_loose`, they may have repeats or orders that no example has.

    similar_calls([([1, 5, 9], 5), ([2, 8], 3)], Clues(), 2) may give [([1, 8], 8), ([], 2)].
    """
    dice, found = Dice(), {repr(example): example for example in examples}
    known, arities = len(found), sorted(set(map(len, examples)))
    longest = max([_LONGEST, *(2 * len(text) for text in found)])
    drawers = [_Drawer([each for each in examples if len(each) == arity], clues) for arity in arities]
    for _ in range(count * _TRIES if drawers else 0):
        dice.start_call(is_loose)
        with suppress(TypeError, ValueError, LookupError):  # Such as a set of lists.
            if (call := dice.choice(drawers).draw(dice)) is not None and len(repr(call)) < longest:
                found.setdefault(repr(call), call)
        if len(found) == known + count:
            break
    return list(found.values())[known:]


def without_new_empties(calls: list[Arguments], examples: list[Arguments]) -> list[Arguments]:
    """Drops the calls with an empty argument where no example has one, since the task may rule that out."""
    may_be_empty = set().union(*map(empty_places, examples))
    return [call for call in calls if empty_places(call) <= may_be_empty]


def empty_places(arguments: Arguments) -> set[int]:
    return {place for place, each in enumerate(arguments) if each in ([], (), {}, set(), "")}


class _Drawer:
    def __init__(self, examples: list[Arguments], clues: Clues) -> None:
        self._examples, self._clues, self._roles = examples, clues, cache(self._find_roles)
        self._shapes = [shape_of(list(column), clues.about(n)) for n, column in enumerate(zip(*examples, strict=True))]
        pairs = list(permutations(range(len(self._shapes)), 2))
        holds = partial(self._holds_in, all)
        firm = [_is_as_long] if clues.wraps_around else [_is_as_long, _is_a_count]
        self._firm = [(rule, *pair) for rule in firm for pair in pairs if holds(rule, *pair)]
        bounds = [pair for pair in pairs if _are_bounds(clues.parameters, *pair) and holds(_is_no_more, *pair)]
        self._firm += [(_is_no_more, *pair) for pair in bounds]
        weak = [(rule, *pair) for rule in (_is_among, _is_within, _is_no_more) for pair in pairs if holds(rule, *pair)]
        self._weak = weak if len(examples) > 1 else []
        self._sources = [pair for pair in pairs if self._holds_in(any, _is_among, *pair) or holds(_is_alike, *pair)]

    def _holds_in(self, how_many: Callable[[Iterator[bool]], bool], rule: Relation, one: int, other: int) -> bool:
        return how_many(rule(example[one], example[other]) for example in self._examples)

    def draw(self, dice: Dice) -> Arguments | None:
        size = dice.choice([0, 1, 2, 3, 3, 4, 4, 5, 6])
        in_step = {one for rule, one, _ in self._firm if rule is _is_as_long}
        call = [shape.draw(dice, size if place in in_step else None) for place, shape in enumerate(self._shapes)]
        for one, other in self._sources:
            if dice.happens(0.6 if isinstance(call[other], SIZED) else 0.3 / len(self._sources) ** 0.5):
                call[one] = self._taken_from(call[other], one, other, dice) or call[one]
        for rule, one, other in self._firm:
            if rule is _is_a_count and not rule(call[one], call[other]):
                call[one] = dice.randint(0, len(call[other]))
        if self._clues.says_not_empty and any(map(_has_an_empty_part, call)):
            return None
        rules = self._firm + [each for each in self._weak if not dice.is_loose or each[0] is _is_within]
        return tuple(call) if all(rule(call[one], call[other]) for rule, one, other in rules) else None

    def _find_roles(self, one: int, other: int) -> set[object]:
        """Returns the roles that argument `one` has as a part of argument `other`, in any example."""
        return {role for each in self._examples for role, part in parts_of(each[other]) if part == each[one]}

    def _taken_from(self, source: Any, one: int, other: int, dice: Dice) -> Any:
        """Returns a value for argument `one` that is a part of `source`, or like it, as in the examples."""
        sample = dice.choice(self._examples)[one]
        if _is_alike(sample, source):
            return self._shapes[one].rearranged(source, dice)
        fields = self._roles(one, other)
        parts = [part for field, part in parts_of(source) if field in fields and type(part) is type(sample)]
        is_never_negative = type(sample) in (int, float) and all(each[one] >= 0 for each in self._examples)
        parts = [part for part in parts if not is_never_negative or part >= 0]
        return dice.choice(parts) if parts else None


def parts_of(whole: Any) -> Iterator[tuple[object, Any]]:
    """Yields the items, fields, words or characters of a value, each after a name for the role that it has."""
    if isinstance(whole, str):
        yield from (("word", word) for word in whole.split() if word != whole)
        yield from (("character", character) for character in whole)
        yield from (("pair", whole[start : start + 2]) for start in range(len(whole) - 1))
    elif isinstance(whole, SIZED):
        for item in items_of(whole):
            yield "item", item
            if isinstance(item, tuple | list | dict):
                yield from item.items() if isinstance(item, dict) else enumerate(item)


def _has_an_empty_part(value: Any) -> bool:
    parts = [part for _, part in parts_of(value)]
    return any(isinstance(each, SIZED) and not each for each in [value, *parts])


def _is_among(one: Any, other: Any) -> bool:
    return any(one == part for _, part in parts_of(other))


def _is_within(one: Any, other: Any) -> bool:
    return isinstance(one, dict) and isinstance(other, dict) and one.keys() <= other.keys()


def _is_alike(one: Any, other: Any) -> bool:
    is_as_long = not isinstance(one, SIZED) or (isinstance(other, SIZED) and abs(len(one) - len(other)) < 2)
    return type(one) is type(other) and is_as_long and (type(one) is not int or abs(one - other) < 30)


def _is_as_long(one: Any, other: Any) -> bool:
    return isinstance(one, SIZED) and isinstance(other, SIZED) and len(one) == len(other)


def _is_a_count(one: Any, other: Any) -> bool:
    return type(one) is int and isinstance(other, str | list | tuple) and 0 <= one <= len(other)


def _are_bounds(parameters: list[str], one: int, other: int) -> bool:
    names = " ".join([*parameters[one : one + 1], *parameters[other : other + 1]])
    return bool(re.fullmatch(r"(lo|min|start|from|first)\w* (hi|up|max|end|stop|to|last)\w*", names))


def _is_no_more(one: Any, other: Any) -> bool:
    return type(one) in (int, float) and type(other) in (int, float) and bool(one <= other)
