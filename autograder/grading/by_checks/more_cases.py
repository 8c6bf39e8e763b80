"""Derives more calls from a step's cases. They carry no marks, and only tell a real repair from a lucky one."""

import random
from dataclasses import replace
from typing import Any

from autograder.checks.harness.values import decode
from autograder.checks.steps import Case

MOST_DERIVED, _LONGEST_CALL = 30, 200


def derived_cases(cases: list[Case]) -> list[Case]:
    """Items are dropped or reordered, in all the arguments alike, and only where the cases show that they may be."""
    short = [case for case in cases if len(case.call) < _LONGEST_CALL]
    cases = [replace(case, arguments=tuple(decode(case.request.arguments))) for case in short]  # As plain values.
    columns = list(zip(*(case.arguments for case in cases), strict=False))
    varying = {
        n for n, column in enumerate(columns) if len(set(map(_size, column))) > 1 and -1 not in map(_size, column)
    }
    may_reorder = not any(all(map(_is_sorted, columns[n])) for n in varying)
    dice, found = random.Random(0), {case.call: case for case in cases}
    known = len(found)
    for case in cases * MOST_DERIVED if varying else ():
        size = max(_size(case.arguments[n]) for n in varying)
        places = dice.sample(range(size), dice.randint(max(size - 2, min(size, 1)), size))
        places = places if may_reorder else sorted(places)
        arguments = (_picked(each, places) if n in varying else each for n, each in enumerate(case.arguments))
        new = Case(case.function, tuple(arguments), None)
        found.setdefault(new.call, new)
        if len(found) == known + MOST_DERIVED:
            break
    return list(found.values())[known:]


def _size(value: object) -> int:
    return len(value) if isinstance(value, str | list | tuple | dict) else -1


def _is_sorted(items: Any) -> bool:
    try:
        return list(items) == sorted(items)
    except TypeError:
        return False


def _picked(whole: Any, places: list[int]) -> Any:
    items: list[Any] = list(whole.items() if isinstance(whole, dict) else whole)
    picked = [items[place] for place in places if place < len(items)]
    return "".join(picked) if isinstance(whole, str) else type(whole)(picked)
