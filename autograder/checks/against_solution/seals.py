"""Hashes the solution's values, so that a released notebook can tell where a value differs without holding it."""

import hashlib
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from autograder.checks.against_solution.spec import TOLERANCE, Order
from autograder.checks.harness.grids import Grid, Scalar, rows_digest
from autograder.checks.harness.values import brief
from autograder.text import counted

_TABLES = {"a Series", "a DataFrame", "a dictionary"}


class Difference(NamedTuple):
    """`doubt` names the difference if a right answer may have it too, and the instructor has to rule on it."""

    message: str
    mistake: str
    doubt: str = ""


def seal(*parts: object, length: int = 5) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:length]


def rounded(number: float) -> str:
    """Returns a number as far as people usually print it."""
    return f"{number:.2f}" if abs(number) >= 0.1 else f"{round(number, 9) + 0.0:.2g}"


@dataclass
class Sealer:
    """Each seal depends on the `salt` and on its place, so equal values do not show as such."""

    salt: str
    tolerance: float = 0

    def sealed(self, grid: Grid) -> Grid:
        cells = [[self._seal(cell, (n, m)) for m, cell in enumerate(row)] for n, row in enumerate(grid.cells)]
        return replace(
            grid,
            text="",
            cells=[list(row) for row in cells],
            labels=[seal(self.salt, self._text(label)) for label in grid.labels],
            sums=[self._seal(total, n) for n, total in enumerate(grid.sums)],
            rows=seal(self.salt, grid.rows),
        )

    def _text(self, value: Scalar) -> str:
        if isinstance(value, str):
            return f"'{value}"
        if isinstance(value, int) or (
            not self.tolerance and math.isclose(value, round(value), rel_tol=1e-12, abs_tol=1e-9)
        ):
            return str(round(value))
        return f"{value:.{int(-math.log10(self.tolerance or TOLERANCE) + 1e-9)}g}"

    def _seal(self, value: Scalar, place: object) -> str:
        """Returns a hash of the value, and for a number a shorter one of the rounded value."""
        rough = "" if isinstance(value, str) else seal(self.salt, place, rounded(value), length=3)
        return seal(self.salt, place, self._text(value)) + rough

    def _fits(self, value: Scalar, sealed: Scalar, place: object) -> bool:
        # A number that is close to the solution's may lie across the boundary at which that was rounded.
        margin = self.tolerance or TOLERANCE
        near = [] if isinstance(value, str) else [float(value), value * (1 + margin), value * (1 - margin)]
        near = near if isinstance(value, float) or self.tolerance else []
        return any(self._seal(each, place)[:5] == str(sealed)[:5] for each in [value, *near])

    def is_in_another_container(self, wanted: Grid, got: Grid) -> bool:
        """Whether a value is another kind of table than a sealed one, with the same labels beside the same values."""
        if wanted.kind == got.kind or not {wanted.kind, got.kind} <= _TABLES:
            return False
        columns = [column for column in [got.labels, *map(list, zip(*got.cells, strict=True))] if column]
        digests = [got.rows, rows_digest(columns[::-1])]  # Columns are sorted by name, so labels may come second.
        return any(seal(self.salt, digest) == wanted.rows for digest in digests)

    def difference(self, name: str, wanted: Grid, got: Grid, order: Order = "counts") -> Difference | None:
        """Returns the first way in which a value differs from a sealed one. `name` is what to call it."""
        if found := _in_structure(name, wanted, got):
            return found
        ours = self.sealed(got)
        has_other_labels = bool(wanted.labels) and ours.labels != wanted.labels
        wrong = [
            (n, m)
            for n, (row, seals) in enumerate(zip(got.cells, wanted.cells, strict=True))
            for m, (cell, sealed) in enumerate(zip(row, seals, strict=True))
            if not self._fits(cell, sealed, (n, m))
        ]
        is_sample = got.places[-1:] > [len(got.places) - 1]
        if (wrong or has_other_labels) and ours.rows == wanted.rows:
            message = f"{name} has the right values, but in another order."
            is_in_doubt = order == "in doubt" and wanted.kind in ("a Series", "a DataFrame")
            difference = Difference(message, "wrong-order", "the order of the rows" if is_in_doubt else "")
            return None if order == "any" else difference
        if has_other_labels:
            return _in_labels(name, wanted, got, ours)
        if wrong:
            if all(str(ours.cells[n][m])[5:] == str(wanted.cells[n][m])[5:] != "" for n, m in wrong):
                return Difference(f"{name} is close, but it is rounded in another way.", "rounding", "the rounding")
            return _in_cell(name, got, *wrong[0])
        for column, total in enumerate(got.sums if is_sample else []):
            if not self._fits(total, wanted.sums[column], column):
                where = f" in the column {sorted(got.columns)[column]!r}" if got.columns else ""
                return Difference(f"{name} starts right, but has a wrong value further down{where}.", "wrong-value")
        if got.columns != wanted.columns and order != "any":
            message = f"{name} has its columns in another order. The order to have is {_listed(wanted.columns)}."
            return Difference(message, "wrong-order", "the order of the columns")
        return None


def _in_structure(name: str, wanted: Grid, got: Grid) -> Difference | None:
    if wanted.kind != got.kind or got.shape is None or wanted.shape is None:
        return Difference(f"{name} should be {wanted.kind}, but yours is {got.kind}.", "wrong-type")
    if lacking := [column for column in wanted.columns if column not in got.columns]:
        return Difference(f"{name} lacks these columns: {_listed(lacking)}.", "wrong-columns")
    if extra := [column for column in got.columns if column not in wanted.columns]:
        return Difference(f"{name} has columns that don't belong in it: {_listed(extra)}.", "wrong-columns")
    if wanted.shape == got.shape:
        return None
    if wanted.kind == "an array":
        message = f"{name} should have the shape {tuple(wanted.shape)}, but yours has {tuple(got.shape)}."
    else:
        noun = "row" if wanted.kind in ("a Series", "a DataFrame") else "item"
        message = f"{name} should have {counted(wanted.shape[0], noun)}, but yours has {got.shape[0]}."
    return Difference(message, "wrong-shape")


def _in_labels(name: str, wanted: Grid, got: Grid, ours: Grid) -> Difference:
    if not got.labels:
        return Difference(f"{name} should have labels as its index, but yours has row numbers.", "wrong-labels")
    pairs = zip(got.labels, ours.labels, strict=True)
    noun, stray = "key" if got.kind == "a dictionary" else "row", [a for a, b in pairs if b not in wanted.labels]
    if stray and len(got.places) == got.places[-1] + 1:
        return Difference(f"{name} has the {noun} {_shown(stray[0])}, which doesn't belong in it.", "wrong-labels")
    return Difference(f"{name} has other {noun}s than it should, or has them in another order.", "wrong-labels")


def _in_cell(name: str, got: Grid, row: int, column: int) -> Difference:
    value = _shown(got.cells[row][column])
    if not got.shape:
        return Difference(f"{name} is `{got.text.replace('`', '')}`, which is not right.", "wrong-value")
    where = f"at {_shown(got.labels[row])}" if got.labels else f"at position {got.places[row]}"
    if len(got.shape) > 1:
        where += f", in the column {_shown(sorted(got.columns)[column]) if got.columns else column}"
    return Difference(f"The first wrong value in {name[0].lower()}{name[1:]} is {value}, {where}.", "wrong-value")


def _shown(value: Scalar) -> str:
    return "`" + (f"{value:.8g}" if isinstance(value, float) else brief(value, 40)).replace("`", "'") + "`"


def _listed(columns: list[str]) -> str:
    return ", ".join(map(_shown, columns[:8])) + (", …" if columns[8:] else "")
