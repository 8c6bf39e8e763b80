"""Remembers the notebook's names after each statement, so that an earlier definition can be tried."""

import builtins
from typing import Any

from autograder.checks.harness.requests import View
from autograder.checks.harness.runs import Loaded

Names = dict[str, Any]
_LARGEST_SAVED = 10_000


class Snapshots:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._after_statement: dict[int, Names] = {}
        self._latest = dict(names)
        self._contents: list[tuple[Any, Any]] = []
        self.loaded = Loaded()

    def undo_rebinding(self) -> None:
        """Give old names their old values, after a statement that was cut short."""
        self._names.update(self._latest)

    def record(self, statement: int) -> None:
        for name, value in self._names.items():
            if type(name) is not str or self._latest.get(name) is value:
                continue
            if callable(value):
                self.loaded.definitions.setdefault(name, []).append(statement)
                self.loaded.rebound.pop(name, None)
            elif name in self.loaded.definitions:
                self.loaded.rebound.setdefault(name, statement)
        self._latest = self._after_statement[statement] = dict(self._names)

    def finish(self) -> None:
        self._latest = dict(self._names)
        self._contents = [
            (value, value.copy())
            for name, value in self._latest.items()
            if type(value) in (list, dict, set) and len(value) <= _LARGEST_SAVED and name != "__builtins__"
        ]

    def names_in(self, view: View) -> Names:
        if view.moment is None:
            names = dict(self._latest)
        else:
            names = {}
            for statement, snapshot in self._after_statement.items():
                if statement <= view.moment:
                    names = dict(snapshot)
                else:  # What came later fills gaps only: a later `sum = 0` must not hide the built-in.
                    names |= {n: v for n, v in snapshot.items() if n not in names and n not in vars(builtins)}
        for name, statement in view.pins.items():
            if name in self._after_statement.get(statement, ()):
                names[name] = self._after_statement[statement][name]
        return names

    def restore(self, names: Names) -> None:
        """Undo what an earlier call left in the notebook's variables."""
        self._names.clear()
        self._names.update(names)
        for container, contents in self._contents:
            container.clear()
            (container.extend if type(container) is list else container.update)(contents)
