"""Records the notebook's variables after each statement, so that an earlier definition can be tried."""

import builtins
from typing import Any

from autograder.checks.harness.requests import View
from autograder.checks.harness.runs import Loaded

Names = dict[str, Any]
_LARGEST_SAVED = 10_000
_DELETED = object()


class Snapshots:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._changes: dict[int, Names] = {}  # By statement. Full copies would be quadratic.
        self._first, self._latest = dict(names), dict(names)
        self._contents: list[tuple[Any, Any]] = []
        self.loaded = Loaded()

    def undo_rebinding(self) -> None:
        """Restores the variables that a failed statement reassigned."""
        self._names.update(self._latest)

    def record(self, statement: int) -> None:
        latest = self._latest
        changes = {name: value for name, value in self._names.items() if latest.get(name, _DELETED) is not value}
        for name, value in changes.items():
            if type(name) is str and callable(value):
                self.loaded.definitions.setdefault(name, []).append(statement)
                self.loaded.rebound.pop(name, None)
            elif name in self.loaded.definitions:
                self.loaded.rebound.setdefault(name, statement)
        latest.update(changes)
        for name in latest.keys() - self._names.keys() if len(latest) > len(self._names) else ():
            changes[name] = _DELETED
            del latest[name]
        self._changes[statement] = changes

    def finish(self) -> None:
        self._latest = dict(self._names)
        self._contents = [
            (value, value.copy())
            for name, value in self._latest.items()
            if type(value) in (list, dict, set) and len(value) <= _LARGEST_SAVED and name != "__builtins__"
        ]

    def names_in(self, view: View) -> Names:
        names = dict(self._latest) if view.moment is None else self._after(view.moment)
        for statement, changes in self._changes.items():
            if view.moment is not None and statement > view.moment:
                # What came later fills gaps only: a later `sum = 0` must not hide the built-in.
                new = {name: value for name, value in changes.items() if name not in names and value is not _DELETED}
                names |= {name: value for name, value in new.items() if name not in vars(builtins)}
        for name, statement in view.pins.items():
            if statement in self._changes and name in (then := self._after(statement)):
                names[name] = then[name]
        return names

    def _after(self, moment: int) -> Names:
        names = dict(self._first)
        for statement, changes in self._changes.items():
            if statement <= moment:
                names |= changes
        return {name: value for name, value in names.items() if value is not _DELETED}

    def restore(self, names: Names) -> None:
        """Resets the variables, and the contents of their lists, dicts and sets, after a call."""
        self._names.clear()
        self._names.update(names)
        for container, contents in self._contents:
            container.clear()
            (container.extend if type(container) is list else container.update)(contents)
