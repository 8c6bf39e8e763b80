"""Edits that move, drop or add a statement."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from autograder.tutor.repair.rows import CELL, CodeRow, Rows, block_end, parents, statement_end, tidied

_RETURN, _INDENT = "where the `return` stands", "how far the line is indented"
_PLACE, _ORDER = "where the line stands", "the order of the lines"
_MISSING = "a line that is missing after it"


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
                # A move that leaves a block empty is a deletion in disguise.
                if len(edit.rows) == len(rows) or (row.code.startswith("return") and len(edit.rows) < len(rows)):
                    yield edit._replace(allows_dead_code=row.code.startswith("return"))
        elif row.code == "else:":
            yield from _moves_out_of_else(rows, index, end)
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
    if above and (tail := block_end(rows, above[0])) > end and tail == statement_end(rows, above[0]):
        yield Edit(
            1.3,
            "how far it and the lines below it are indented",
            row.line,
            _placed(rows, index, tail, tail, row.depth - 1),
        )
    for depth in range(row.depth + 1, rows[index - 1].depth + 1):
        yield Edit(1.5, indent, row.line, _placed(rows, index, end, index, depth))
    if end < len(rows) and rows[end].depth == row.depth and not is_return:
        yield Edit(2, _ORDER, row.line, _placed(rows, index, end, statement_end(rows, end), row.depth))
    for later in range(end, block_end(rows, above[0]) if above else len(rows)):
        if rows[later].is_loop and rows[later].depth == row.depth and not row.opens:
            yield Edit(2, place, row.line, _placed(rows, index, end, later + 1, row.depth + 1))


def _moves_out_of_else(rows: Rows, index: int, end: int) -> Iterator[Edit]:
    """Yields edits that move an `else` block after its loop, for a search or a game that gives up too early."""
    kind = _RETURN if rows[index + 1].code.startswith("return") else _PLACE
    for loop in (parent for parent in parents(rows, index) if rows[parent].is_loop):
        moved = _placed(rows, index + 1, end, statement_end(rows, loop), rows[loop].depth)
        yield Edit(0.5 if kind == _RETURN else 2.7, kind, rows[index + 1].line, moved)


def _additions(rows: Rows, variables: list[str], unset: list[str]) -> Iterator[Edit]:
    def added(cost: float, kind: str, at: int, depth: int, code: str) -> Edit:
        line = rows[at - 1].line
        return Edit(cost, kind, line, [*rows[:at], CodeRow(depth, code, line), *rows[at:]])

    is_dialogue = any(re.search(r"\b(print|input)\(", row.code) for row in rows) and rows[0].code.endswith("():")
    if is_dialogue:
        yield from _missing_turns(rows)
    if CELL not in rows[0].code and (rows[-1].depth > 1 or not rows[-1].code.startswith("return")):
        is_game = is_dialogue and not any("input(" in row.code for row in rows)
        for value in [] if is_game else [*reversed(variables), "True", "False", "0", "''", "[]", "-1"]:
            yield added(1, "a `return` that is missing after it", len(rows), 1, f"return {value}")
    for name in unset:
        for value in ("0", "[]", "''", "{}", "1"):
            yield added(
                0.5,
                f"a starting value that is missing {'above' if CELL in rows[0].code else 'after'} it",
                1,
                1,
                f"{name} = {value}",
            )
    for index, row in enumerate([] if is_dialogue else rows):
        if named := re.match(r"def \w+\((\w+)|(\w+) = \w+.*\)$", row.code) if row.depth < 2 else None:
            name = named[1] or named[2]
            for action in (*(f"return {value}" for value in ("None", "0", name, "''", "[]")), "raise ValueError"):
                guard = [CodeRow(1, f"if not len({name}):", row.line), CodeRow(2, action, row.line)]
                edited = [*rows[: index + 1], *guard, *rows[index + 1 :]]
                yield Edit(2 + row.depth / 2, "a special case that is missing after it", row.line, edited)
    for index, row in enumerate(rows):
        end = block_end(rows, index)
        if row.code.startswith("while "):
            for name in (name for name in variables if name in re.findall(r"\w+", row.code)):
                for sign in "+-":
                    yield added(1.5, _MISSING, end, row.depth + 1, f"{name} {sign}= 1")
        if row.is_loop:  # A loop that collects runs of items often needs one more append after it.
            for code in (each.code for each in rows[index + 1 : end] if each.depth > row.depth + 1 and not each.opens):
                yield added(2.2, "a line that is missing after its loop", end, row.depth, code)._replace(line=row.line)
        elif row.code.startswith(("if ", "elif ", "else:")) and any(rows[at].is_loop for at in parents(rows, index)):
            yield added(3, _MISSING, end, row.depth + 1, "break")
            for name in variables:
                if starts := [each.code for each in rows[:index] if re.fullmatch(rf"{name} = \W*\d?\W*", each.code)]:
                    yield added(2, _MISSING, end, row.depth + 1, starts[0])


def _missing_turns(rows: Rows) -> Iterator[Edit]:
    """Yields edits that end a block by leaving it, asking again, setting a flag or counting, as dialogues do."""
    asking = [row.code for row in rows if re.fullmatch(r"\w+ = (\w+\()?(input\(.*|\w+\(\))", row.code)][:1]
    flags = [
        f"{found[1]} = {found[2] == 'False'}"
        for row in rows
        if (found := re.fullmatch(r"(\w+) = (True|False)", row.code))
    ]
    counts = [row.code for row in rows if re.fullmatch(r"(\w+) ([-+]= 1|= \1 [-+] 1)|\w+\.append\(\w+\)", row.code)]
    leaving = ["continue", "break", *(["return"] if CELL not in rows[0].code else [])]
    for index, row in enumerate(rows[1:], 1):
        end = block_end(rows, index)
        if row.opens and not re.match(r"(return|break|continue)\b", rows[end - 1].code):
            codes = [*([] if row.is_loop else leaving), *asking, *dict.fromkeys(flags + counts)]
            for code in codes:
                line, cost = rows[end - 1].line, 1.4 if code in leaving else 2.2
                edited = [*rows[:end], CodeRow(row.depth + 1, code, line), *rows[end:]]
                yield Edit(cost, _MISSING, line, edited)


def lent_statements(rows: Rows, lent: Rows) -> Iterator[Edit]:
    """Yields edits that end the function with the last line of a right one, or add one of its tests of an input."""
    if len(lent) > 2 and lent[-1].depth == 1 and (rows[-1].depth > 1 or not rows[-1].code.startswith("return")):
        kind = "a `return` that is missing after it" if lent[-1].code.startswith("return") else _MISSING
        yield Edit(1.6, kind, rows[-1].line, [*rows, lent[-1]._replace(line=rows[-1].line)])
    for index in [index for index, row in enumerate(rows) if "input(" in row.code and not row.opens][:1]:
        row = rows[index]
        for test, said in zip(lent, lent[1:], strict=False):
            if test.code.startswith(("if ", "elif ")) and said.code.startswith("print("):
                depths = (
                    (row.depth, test.code.removeprefix("el")),
                    (row.depth + 1, said.code),
                    (row.depth + 1, "continue"),
                )
                block = [CodeRow(depth, code, row.line) for depth, code in depths]
                yield Edit(
                    2, "a test that is missing after it", row.line, [*rows[: index + 1], *block, *rows[index + 1 :]]
                )
