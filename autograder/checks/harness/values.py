"""Encodes values as tagged JSON, so that only plain data is ever compared."""

import math
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from autograder.text import clean

MAX_ITEMS = 20_000
MAX_DEPTH = 20
MAX_TEXT = 20_000
MAX_INT = 10**300


@dataclass(frozen=True, eq=False)
class Opaque:
    """A placeholder for a value that is not plain data. It equals no other value."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


class _TooBig(Exception):
    pass


def encode(value: object, most_items: int = MAX_ITEMS) -> Any:
    try:
        return _encode(value, 0, [most_items])
    except _TooBig:
        return {"opaque": f"very large {type(value).__name__}"}


def _encode(value: Any, depth: int, room: list[int]) -> Any:
    room[0] -= 1
    if room[0] < 0 or depth > MAX_DEPTH:
        raise _TooBig
    kind = type(value)
    if value is None or kind is bool or (kind is int and -MAX_INT < value < MAX_INT):
        return value
    if kind is list:
        return [_encode(item, depth + 1, room) for item in value]
    # Calling the base type's methods bypasses whatever a subclass overrides.
    if issubclass(kind, int) and int.__abs__(value) < MAX_INT:
        return int.__add__(value, 0)
    if issubclass(kind, str) and str.__len__(value) <= MAX_TEXT:
        return clean(str.__getitem__(value, slice(None)))
    if issubclass(kind, int | str):
        raise _TooBig
    if issubclass(kind, float):
        return float.__mul__(value, 1.0)
    if issubclass(kind, list):
        return _encode(list(value), depth, room)
    if issubclass(kind, tuple):
        return {"tuple": [_encode(item, depth + 1, room) for item in value]}
    if issubclass(kind, set | frozenset):
        return {"set": sorted((_encode(item, depth + 1, room) for item in value), key=repr)}
    if issubclass(kind, dict):
        return {"dict": [_encode([key, item], depth + 1, room) for key, item in value.items()]}
    if kind.__module__ == "numpy" and hasattr(value, "tolist"):
        return _encode(value.tolist(), depth + 1, room)
    return {"opaque": kind.__name__[:80]}


def decode(data: Any, depth: int = 0) -> Any:
    """Returns the value that `encode` made `data` from. Malformed data gives an Opaque, never an error."""
    if type(data) is str:
        return clean(data)
    if type(data) is not list and type(data) is not dict:
        return data
    if depth <= 2 * MAX_DEPTH:
        if isinstance(data, list):
            return [item if type(item) is int else decode(item, depth + 1) for item in data]
        try:
            ((tag, body),) = data.items()
            if tag == "opaque":
                return Opaque(clean(str(body)[:80]))
            return {"tuple": tuple, "set": set, "dict": dict}[tag](decode(body, depth + 1))
        except (KeyError, TypeError, ValueError):
            pass
    return Opaque("unreadable value")


def brief(value: object, width: int = 60) -> str:
    """Returns a value's `repr`, with the middle left out if it is long."""
    text = repr(value)
    return text if len(text) <= width else f"{text[: width * 2 // 3]} … {text[-width // 4 :]}"


def same(expected: Any, actual: Any, tolerance: float = 0) -> bool:
    """Whether two plain values are equal. Lists equal tuples, and floats are compared with a relative tolerance."""
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        return len(expected) == len(actual) and all(map(same, expected, actual, repeat(tolerance)))
    if isinstance(expected, dict) and isinstance(actual, dict):
        pairs = ((value, actual[key]) for key, value in expected.items())
        return expected.keys() == actual.keys() and all(same(*pair, tolerance) for pair in pairs)
    if {type(expected), type(actual)} in ({float}, {float, int}, {float, bool}):
        return _same_number(expected, actual, tolerance or 1e-9)
    return bool(expected == actual)


def _same_number(expected: float, actual: float, tolerance: float) -> bool:
    try:
        both_nan = math.isnan(expected) and math.isnan(actual)
        return both_nan or math.isclose(expected, actual, rel_tol=tolerance, abs_tol=1e-12)
    except OverflowError:  # A whole number beyond every float.
        return False
