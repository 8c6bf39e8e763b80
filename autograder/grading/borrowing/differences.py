"""Lines a student's rows up with a right answer's, and drops as many of the differences as it can."""

import difflib
import re
from collections.abc import Callable, Iterator
from itertools import combinations, groupby
from typing import NamedTuple

from autograder.tutor.repair.rows import CodeRow, Rows, has_dead_row
from autograder.tutor.repair.statement_edits import Edit

_KINDS_OF_TOKEN = [(r"\d|- ?\d", "a number"), (r"[<>=!]", "a comparison"), (r"'[^']*'", "a text")]
_KINDS = [
    (r"(el)?if |while ", "a condition"),
    (r"for ", "what the loop goes through"),
    (r"return\b", "what is returned"),
    (r"print\(", "what is printed"),
    (r"[\w, \[\]]+ [-+*]?= ", "the value that is stored"),
]
_MOST_PAIRED = 7


class Pair(NamedTuple):
    """A row of the student's and the lender's row that stands for it. Either may be missing."""

    own: CodeRow | None
    lent: CodeRow | None


Change = tuple[int, bool]  # The index of a pair, and whether its depth is taken over rather than its code.


class Difference:
    """`changes` turn the student's rows into the lender's. `shrink` leaves only those that are needed."""

    def __init__(self, own: Rows, lent: Rows) -> None:
        self._pairs = [Pair(own[0], own[0]), *_aligned(own[1:], lent[1:])]
        self.changes: frozenset[Change] = frozenset(self._all_changes())

    def _all_changes(self) -> Iterator[Change]:
        for index, (own, lent) in enumerate(self._pairs):
            if not (own and lent) or own.code != lent.code:
                yield index, False
            if own and lent and own.depth != lent.depth:
                yield index, True

    @property
    def size(self) -> int:
        """How many lines are changed, added or dropped."""
        return len({index for index, _ in self.changes})

    def rows(self, changes: frozenset[Change] | None = None) -> Rows:
        changes = self.changes if changes is None else changes
        rows: Rows = []
        line = 1
        for index, (own, lent) in enumerate(self._pairs):
            line = own.line if own else line
            if row := lent if (index, False) in changes else own:
                depth = (lent if (index, True) in changes else own or lent) or row
                rows.append(CodeRow(depth.depth, row.code, line))
        return rows

    def shrink(self, works: Callable[[Rows], bool], most_tries: int) -> None:
        tried: set[frozenset[Change]] = set()
        while len(tried) < most_tries:
            for fewer in (self.changes - group for group in self._groups()):
                if fewer and fewer not in tried and len(tried) < most_tries and _is_sound(rows := self.rows(fewer)):
                    tried.add(fewer)
                    if works(rows):
                        self.changes = fewer
                        break
            else:
                return

    def _groups(self) -> Iterator[frozenset[Change]]:
        """Yields the sets of changes to try without, the large ones first."""
        lines = sorted({index for index, _ in self.changes})
        prose = [index for index in lines if all(_is_prose(row) for row in self._pairs[index])]
        runs = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0])]
        all_but_one = [[other for other in lines if other not in kept] for kept in [*([line] for line in lines), *runs]]
        pairs = combinations(lines, 2) if len(lines) <= _MOST_PAIRED else ()
        for group in [prose, *all_but_one, *runs, *([line] for line in lines), *pairs]:
            yield frozenset(change for change in self.changes if change[0] in group)
        yield frozenset(change for change in self.changes if change[1])
        yield from (frozenset([change]) for change in sorted(self.changes))

    def borrowed_only(self) -> Rows:
        """Returns the `def` and the rows that were borrowed. If they work alone, the student's work is passed over."""
        borrowed = (pair.lent for index, pair in enumerate(self._pairs) if (index, False) in self.changes)
        return [self.rows()[0], *filter(None, borrowed)]

    def edits(self) -> list[Edit]:
        """Returns an edit for each line that changes. All have the same rows."""
        rows, line, found = self.rows(), 1, []
        for index, (own, lent) in enumerate(self._pairs):
            line = own.line if own else line
            if not own and lent and re.match(r"extra_\d+ = ", lent.code) and self.size == 2:
                continue  # The lender only names a part of the other line.
            if (index, False) in self.changes:
                found.append(Edit(0, _kind(own, lent), line, rows))
            elif (index, True) in self.changes:
                found.append(Edit(0, "how far the line is indented", line, rows))
        return found

    def lines_to_rethink(self) -> tuple[list[int], list[int]]:
        """Returns the student's lines that stay as they are, and those that change or that new lines follow."""
        changed = {edit.line for edit in self.edits()}
        own = [pair.own.line for pair in self._pairs[1:] if pair.own]
        return sorted(set(own) - changed), sorted(changed)


def _is_prose(row: CodeRow | None) -> bool:
    return bool(row and re.search(r"\b(print|input)\(f?['\"]", row.code))


def _is_sound(rows: Rows) -> bool:
    """Whether each block has a body, and no row is out of reach."""
    pairs = zip(rows, [*rows[1:], CodeRow(0, "", 0)], strict=True)
    return all(row.opens == (after.depth > row.depth) for row, after in pairs) and not has_dead_row(rows)


def _kind(own: CodeRow | None, lent: CodeRow | None) -> str:
    if not lent:
        return "something that isn't needed"
    if not own:
        return f"{'a `return`' if lent.code.startswith('return') else 'a line'} that is missing after it"
    one, other = _tokens(own), _tokens(lent)
    blocks = [each for each in difflib.SequenceMatcher(None, one, other).get_opcodes() if each[0] != "equal"]
    changed = " ".join(" ".join(one[start:end] + other[first:last]) for _, start, end, first, last in blocks)
    kinds = [kind for tokens, kind in _KINDS_OF_TOKEN if re.fullmatch(rf"(({tokens}) ?)+", changed)]
    kinds += [kind for start, kind in _KINDS if re.match(start, own.code) and re.match(start, lent.code)]
    return kinds[0] if kinds else "what this line does"


def _tokens(row: CodeRow) -> list[str]:
    return re.findall(r"'[^']*'|\w+|\S", row.code)


def _aligned(own: Rows, lent: Rows) -> list[Pair]:
    """Returns the pairing in order with the greatest likeness, by dynamic programming."""
    best: dict[tuple[int, int], tuple[float, list[Pair]]] = {(0, 0): (0, [])}
    for i in range(len(own) + 1):
        for j in range(not i, len(lent) + 1):
            steps = [((i - 1, j), 0.0, Pair(own[i - 1], None))] if i else []
            steps += [((i, j - 1), 0.0, Pair(None, lent[j - 1]))] if j else []
            if i and j and own[i - 1].opens == lent[j - 1].opens:
                steps.append(((i - 1, j - 1), _likeness(own[i - 1], lent[j - 1]), Pair(own[i - 1], lent[j - 1])))
            start, gain, pair = max(steps, key=lambda step: best[step[0]][0] + step[1])
            best[i, j] = best[start][0] + gain, [*best[start][1], pair]
    return best[len(own), len(lent)][1]


def _likeness(own: CodeRow, lent: CodeRow) -> float:
    one, other = _tokens(own), _tokens(lent)
    ratio: float = 1.5 if one == other else difflib.SequenceMatcher(None, one, other).ratio() ** 2
    return 0.05 + ratio + 0.2 * (own.depth == lent.depth) + 0.3 * bool(one[0] == other[0])
