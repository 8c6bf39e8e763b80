"""Describes a number, list, array or table as plain rows and columns, without importing numpy or pandas."""

import hashlib
import math
import numbers
from collections.abc import Collection, Iterator, Mapping, Set
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from autograder.checks.harness.values import brief

Scalar = float | str
_MOST_CELLS, _MOST_COLUMNS, _MOST_ITEMS = 600, 60, 100_000
_MISSING = ("NoneType", "NAType", "NaTType")


@dataclass
class Grid:
    """A value of any size. One that has no `shape` is an object that cannot be compared.

    `cells` are those of the rows at `places`, which are a sample if there are many. Those rows have `labels` if the
    value has keys or an index that means something. `sums` cover each whole column, and `rows` is a digest of all the
    rows that does not depend on their order.
    """

    kind: str
    text: str = ""
    shape: list[int] | None = None
    columns: list[str] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    labels: list[Scalar] = field(default_factory=list)
    cells: list[list[Scalar]] = field(default_factory=list)
    sums: list[Scalar] = field(default_factory=list)
    rows: str = ""


def grid_of(value: Any) -> Grid:
    name = type(value).__name__
    if hasattr(value, "iloc") and hasattr(value, "index"):
        return _of_table(value)
    if type(value).__module__.startswith("numpy") and getattr(value, "ndim", False):
        columns = value.reshape(-1, value.shape[-1]).T if value.ndim > 1 and value.size else [value.ravel()]
        return _filled(Grid("an array", brief(value), list(value.shape)), [each.tolist() for each in columns])
    if type(value).__module__ == "numpy" and hasattr(value, "item"):
        return grid_of(value.item())
    if isinstance(value, Mapping):
        keys = sorted(value, key=lambda key: str(scalar(key)))
        return _filled(Grid("a dictionary", brief(value), [len(keys)]), [[value[key] for key in keys]], keys)
    if isinstance(value, set | frozenset):
        return _filled(Grid("a set", brief(value), [len(value)]), [sorted(map(scalar, value), key=str)])
    is_sequence = isinstance(value, list | tuple | range | Iterator | Set) or name == "dict_values"
    if is_sequence or (type(value).__module__.startswith("pandas") and isinstance(value, Collection)):
        items = list(islice(value, _MOST_ITEMS))
        return _filled(Grid("a list", brief(items), [len(items)]), [items])
    if isinstance(value, str | numbers.Number) or value is None or hasattr(value, "isoformat"):
        kinds = {"bool": "`True` or `False`", "NoneType": "`None`", "str": "text"}
        kind = kinds.get(name) or ("a number" if isinstance(value, numbers.Number) else "a date or time")
        return _filled(Grid(kind, brief(value), []), [[value]])
    if isinstance(value, type):
        return _filled(Grid("a type", value.__name__, []), [[value.__name__]])
    return Grid(f"a `{name}`")


def _of_table(table: Any) -> Grid:
    is_numbered = table.index.dtype.kind in "iu" and table.index.name is None
    labels = None if is_numbered else table.index
    if table.ndim == 1:
        return _filled(Grid("a Series", shape=[len(table)]), [table.tolist()], labels)
    names = list(map(str, table.columns))
    order = sorted(range(len(names)), key=names.__getitem__)[:_MOST_COLUMNS]  # So that their order is judged apart.
    grid = Grid("a DataFrame", shape=list(table.shape), columns=names[:1000])
    return _filled(grid, [table.iloc[:, place].tolist() for place in order], labels)


def _filled(grid: Grid, columns: list[list[Any]], labels: Any = None) -> Grid:
    columns = [list(map(scalar, column)) for column in columns[:_MOST_COLUMNS]]
    height, room = max(map(len, columns), default=0), _MOST_CELLS // max(len(columns), 1)
    spread = range(room // 2, height, max(math.ceil(2 * height / room), 1))
    grid.places = list(range(height)) if height <= room else sorted({*range(room // 2), *spread, height - 1})
    grid.cells = [[column[place] for column in columns] for place in grid.places]
    labels = [] if labels is None else list(map(scalar, labels))
    grid.labels = [labels[place] for place in grid.places if labels]
    for column in columns:
        texts = sorted(each for each in column if isinstance(each, str))
        figures = [each for each in column if not isinstance(each, str)]
        grid.sums.append(_digest(texts) if len(texts) > len(figures) else _size(figures))
    grid.rows = rows_digest([labels, *columns])
    return grid


def rows_digest(columns: list[list[Scalar]]) -> str:
    """Returns a hash of the rows that does not depend on their order. An empty column is left out."""
    rounded = ([each if isinstance(each, str) else f"{each:.5g}" for each in column] for column in columns)
    return _digest(sorted(map("\t".join, zip(*filter(None, rounded), strict=False))))


def scalar(value: Any) -> Scalar:
    """Returns a finite number as it is, and anything else as text, in which numbers are rounded."""
    if type(value) is float and math.isfinite(value):
        return value
    if isinstance(value, str):
        return value if len(value) <= 200 else value[:150] + _digest([value])
    value = value.tolist() if type(value).__module__ == "numpy" and hasattr(value, "tolist") else value
    if isinstance(value, int):
        return int(value) if abs(value) < 10**30 else hex(value)[-200:]
    if isinstance(value, numbers.Real):
        return float(value) if math.isfinite(value) else str(value)
    if isinstance(value, list | tuple | set | frozenset | dict):
        items = map(scalar, value.items() if isinstance(value, dict) else value)
        texts = [repr(each) if isinstance(each, str | int) else f"{each:.9g}" for each in items]
        return scalar(f"[{', '.join(texts if isinstance(value, list | tuple) else sorted(texts))}]")
    return "nan" if type(value).__name__ in _MISSING else str(value).partition(" at 0x")[0][:200]


def _size(figures: list[float]) -> float:
    """Returns a sum that depends on each sign, but in which nothing cancels out."""
    return math.fsum(2 * abs(each) + each for each in figures)


def _digest(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:8]
