"""Follows names through a notebook that has been run, to find what each test depends on."""

import re
from dataclasses import dataclass, replace

from autograder.grading.by_cells.effects import END, Effect, Names, effects_of
from autograder.grading.by_cells.runners import Execution
from autograder.grading.misplaced import is_untouched
from autograder.notebooks.cells import Cell

_IMPORTED = re.compile(r"(?m)^ *import +(?:([\w.]+) +as +)?(\w+)")


@dataclass(frozen=True)
class Link:
    """A statement of the cell at `index`. Its effect includes that of the functions which it calls.

    An answer that leaves alone a name which the model answer sets has one more link for that, which `is_owed`.
    """

    index: int
    effect: Effect
    has_finished: bool
    is_owed: bool = False


class Flow:
    def __init__(self, execution: Execution, originals: list[Cell], is_python: bool) -> None:
        self._execution, self._cells, self._is_python = execution, execution.cells, is_python
        code = {index: cell for index, cell in enumerate(self._cells) if cell.kind == "code"}
        self._modules = Names(name for cell in code.values() for _, name in _IMPORTED.findall(cell.source))
        solutions = {cell.grade_id: cell.source for cell in originals if cell.is_answer}
        self._definitions: dict[str, Effect] = {}
        self.links: list[Link] = []
        for index, cell in code.items():
            own = self._effects(cell.source, cell) if index in execution.runs else []
            stop = execution.stop_line(index)
            self.links += [Link(index, effect, stop is None or effect.last < stop) for effect in own]
            if cell.grade_id in solutions:
                self.links.append(Link(index, self._owed(solutions[cell.grade_id], cell, own), False, is_owed=True))

    def _effects(self, source: str, cell: Cell) -> list[Effect]:
        """Returns a cell's effects with those of the functions that it calls, and notes its definitions."""
        found = []
        for effect in effects_of(source, self._modules, self._is_python):
            reads, changes, waiting = set(effect.reads), _changes(effect, cell), list(effect.reads)
            while waiting:
                if called := self._definitions.get(waiting.pop()):
                    waiting += called.reads - reads
                    reads |= called.reads
                    changes |= Names() if cell.is_test else called.changes
            found.append(replace(effect, reads=Names(reads), changes=Names() if effect.is_definition else changes))
            for name in effect.sets:
                self._definitions[name] = effect if effect.is_definition else Effect(0, 0)
        return found

    def _owed(self, solution: str, cell: Cell, own: list[Effect]) -> Effect:
        model = [each for each in effects_of(solution, self._modules, self._is_python) if not each.is_import]
        names = {
            name for each in model for name in each.sets | (Names() if each.is_definition else _changes(each, cell))
        }
        return Effect(END, END, changes=Names(names - {name for each in own for name in each.sets | each.changes}))

    def failing(self, index: int) -> list[Link]:
        """Returns the statement at which a cell stopped, or all of its statements if that is not known."""
        own = [link for link in self.links if link.index == index]
        line = self._execution.stop_line(index) or 0
        return [link for link in own if link.effect.first <= line <= link.effect.last] or own

    def of_test(self, test: int) -> list[Link]:
        """Returns the statements that any part of a test depends on."""
        return self.upstream([link for link in self.links if link.index == test])

    def upstream(self, targets: list[Link]) -> list[Link]:
        """Returns the statements above that the `targets` depend on, the latest first."""
        found, wanted, is_target = [], set[str](), set(map(id, targets))
        for link in reversed(self.links):
            effect = link.effect
            if id(link) not in is_target:
                names = (wanted & effect.sets) | (wanted & effect.changes)
                if not names or self._is_bystander(link, names):
                    continue
                found.append(link)
            wanted -= effect.sets
            if id(link) in is_target or not effect.is_definition:  # Its caller has those names already.
                wanted |= effect.reads
        return found

    def _is_bystander(self, link: Link, names: set[str]) -> bool:
        """Whether a trial or a hand-marked answer stopped before it could overwrite names that were set above."""
        cell = self._cells[link.index]
        if link.has_finished or cell.is_locked or (cell.is_answer and not cell.is_manual):
            return False
        above = (other for other in self.links if other.index < link.index and other.has_finished)
        return names <= {name for other in above for name in other.effect.sets}

    def setters(self, name: str, before: int) -> list[int]:
        """Returns the cells above that set a name, or that should have. The likeliest to be at fault is last."""
        links = [link for link in self.links if link.index < before]
        found = [link.index for link in links if name in (link.effect.changes if link.is_owed else link.effect.sets)]
        return sorted(found, key=lambda index: self._cells[index].is_answer and not self._cells[index].is_manual)

    def students_cells(self, links: list[Link]) -> list[int]:
        """Returns the answers and the student's own cells among these statements, in order. An import is no answer."""
        cells = {link.index: self._cells[link.index] for link in links if not link.effect.is_import}
        return sorted(n for n, cell in cells.items() if cell.is_answer or not (cell.is_locked or is_untouched(cell)))

    def nearest(self, indexes: list[int]) -> list[int]:
        """Returns the last answer among these cells, with those that no earlier test separates from it."""
        last = max([index for index in indexes if self._cells[index].is_answer] or indexes, default=0)
        start = max((index for index in range(last) if self._cells[index].is_test), default=-1)
        return [index for index in indexes if index > start]


def _changes(effect: Effect, cell: Cell) -> Names:
    """Returns what a statement changes in place. A call in a tested answer is likelier to than one in a trial."""
    if cell.is_answer and not cell.is_manual:
        return effect.changes | effect.receivers | effect.passed
    return effect.changes | effect.receivers if cell.is_test else effect.changes
