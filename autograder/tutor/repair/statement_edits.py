"""Edits that move, drop or add a statement."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from autograder.tutor.repair.rows import CodeRow, Rows, block_end, parents, statement_end, tidied

_RETURN, _INDENT = "where the `return` stands", "how far the line is indented"
_PLACE, _ORDER = "where the line stands", "the order of the lines"


class Edit(NamedTuple):
    """An edited function. `kind` describes it to the student, and edits with a lower `cost` are tried first."""

    cost: float
    kind: str
    line: int
    rows: Rows
    allows_dead_code: bool = True


def statement_edits(rows: Rows, variables: list[str], unset: list[str]) -> Iterator[Edit]:
    for index, row in enumerate(rows[1:], 1):
        end = block_end(rows, index) if row.continues else statement_end(rows, index)
        rest = rows[:index] + rows[end:]
        if row.code != "pass":
            line = rows[index + 1].line if row.code == "else:" else row.line
            yield Edit(2 + (end - index) / 4, "something that isn't needed", line, tidied(rest))
        if row.code.startswith("if ") and end == block_end(rows, index):
            block = [each._replace(depth=each.depth - 1) for each in rows[index + 1 : end]]
            yield Edit(1.5, "something that isn't needed", row.line, rows[:index] + block + rows[end:])
        if not row.continues:
            for edit in _moves(rows, index, end):
                # A move that leaves a block empty may work, but is seldom what was meant.
                cost = edit.cost + 2 * (len(edit.rows) > len(rows))
                yield edit._replace(cost=cost, allows_dead_code=row.code.startswith("return"))
        elif row.code == "else:" and end == index + 2:
            yield from _moves_out_of_else(rows, index)
    yield from _additions(rows, variables, unset)


def _placed(rows: Rows, start: int, end: int, at: int, depth: int) -> Rows:
    """Returns the rows with those from `start` to `end` moved before row `at`, and indented to `depth`."""
    moved = [row._replace(depth=row.depth + depth - rows[start].depth) for row in rows[start:end]]
    if at <= start:
        return tidied(rows[:at] + moved + rows[at:start] + rows[end:])
    return tidied(rows[:start] + rows[end:at] + moved + rows[at:])


def _moves(rows: Rows, index: int, end: int) -> Iterator[Edit]:
    row, above = rows[index], parents(rows, index)[:-1]
    is_return = row.code.startswith("return")
    indent = _RETURN if is_return else _INDENT
    place = _RETURN if is_return else _PLACE
    for parent in above:
        depth, after = rows[parent].depth, statement_end(rows, parent)
        yield Edit(
            0.5 if after == end else 2,
            indent if after == end else place,
            row.line,
            _placed(rows, index, end, after, depth),
        )
        if not is_return and not rows[parent].continues:
            yield Edit(1 if rows[parent].is_loop else 2.5, place, row.line, _placed(rows, index, end, parent, depth))
    for depth in range(row.depth + 1, rows[index - 1].depth + 1):
        yield Edit(1.5, indent, row.line, _placed(rows, index, end, index, depth))
    if end < len(rows) and rows[end].depth == row.depth and not is_return:
        yield Edit(2, _ORDER, row.line, _placed(rows, index, end, statement_end(rows, end), row.depth))
    for later in range(end, block_end(rows, above[0]) if above else len(rows)):
        if rows[later].is_loop and rows[later].depth == row.depth and not row.opens:
            yield Edit(2, place, row.line, _placed(rows, index, end, later + 1, row.depth + 1))


def _moves_out_of_else(rows: Rows, index: int) -> Iterator[Edit]:
    """Yields edits that move an `else: return` after its loop, for a search that gives up too early."""
    if rows[index + 1].code.startswith("return"):
        for loop in (parent for parent in parents(rows, index) if rows[parent].is_loop):
            moved = _placed(rows, index + 1, index + 2, statement_end(rows, loop), rows[loop].depth)
            yield Edit(0.5, _RETURN, rows[index + 1].line, moved)


def _additions(rows: Rows, variables: list[str], unset: list[str]) -> Iterator[Edit]:
    def added(cost: float, kind: str, at: int, depth: int, code: str) -> Edit:
        line = rows[at - 1].line
        return Edit(cost, kind, line, [*rows[:at], CodeRow(depth, code, line), *rows[at:]])

    if rows[-1].depth > 1 or not rows[-1].code.startswith("return"):
        for value in [*reversed(variables), "True", "False", "0", "''", "[]", "-1"]:
            yield added(1, "a `return` that is missing after it", len(rows), 1, f"return {value}")
    for name in unset:
        for value in ("0", "[]", "''", "{}", "1"):
            yield added(0.5, "a starting value that is missing after it", 1, 1, f"{name} = {value}")
    for index, row in enumerate(rows):
        if named := re.match(r"def \w+\((\w+)|(\w+) = \w+.*\)$", row.code) if row.depth < 2 else None:
            name = named[1] or named[2]
            for action in (*(f"return {value}" for value in ("None", "0", name, "''", "[]")), "raise ValueError"):
                guard = [CodeRow(1, f"if not len({name}):", row.line), CodeRow(2, action, row.line)]
                edited = [*rows[: index + 1], *guard, *rows[index + 1 :]]
                yield Edit(2 + row.depth / 2, "a special case that is missing after it", row.line, edited)
    missing = "a line that is missing after it"
    for index, row in enumerate(rows):
        end = block_end(rows, index)
        if row.code.startswith("while "):
            for name in (name for name in variables if name in re.findall(r"\w+", row.code)):
                for sign in "+-":
                    yield added(1.5, missing, end, row.depth + 1, f"{name} {sign}= 1")
        if row.is_loop:  # A loop that collects runs of items often needs one more append after it.
            for code in (each.code for each in rows[index + 1 : end] if each.depth > row.depth + 1 and not each.opens):
                yield added(2.2, "a line that is missing after its loop", end, row.depth, code)._replace(line=row.line)
        elif row.code.startswith(("if ", "elif ", "else:")) and any(rows[at].is_loop for at in parents(rows, index)):
            yield added(3, missing, end, row.depth + 1, "break")
            for name in variables:
                if starts := [each.code for each in rows[:index] if re.fullmatch(rf"{name} = \W*\d?\W*", each.code)]:
                    yield added(2, missing, end, row.depth + 1, starts[0])
