"""Cuts a notebook down to the statements that a function needs, so that its data and plots are not run again."""

import builtins
import sys
from collections.abc import Collection, Iterable
from dataclasses import replace

from autograder.grading.by_cells.effects import Effect
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code

_QUICK_TO_IMPORT = {*sys.stdlib_module_names, "numpy", "nose", "pytest"}


def needed_cells(statements: list[tuple[Cell, Effect]], names: Iterable[str], kept: Collection[int] = ()) -> list[Cell]:
    """Returns the cells with only the statements that these names depend on, each on its own line as before.

    Of the cells whose numbers are `kept`, all but the unused imports stay.
    """
    wanted, found = set(names), dict[int, Effect]()
    while more := {
        place: effect
        for place, (cell, effect) in enumerate(statements)
        if place not in found and (wanted & _touched(effect) or (cell.number in kept and not effect.is_import))
    }:
        found |= more
        wanted = wanted.union(*(effect.reads for effect in more.values()))
        unknown = wanted.difference(vars(builtins), *(effect.sets for _, effect in statements))
        wanted |= {"*"} if any(map(str.isidentifier, unknown)) else set()  # It may come from `import *`.
    cells = {statements[place][0].number: statements[place][0] for place in sorted(found)}
    return [
        _only(cell, [found[place] for place in found if statements[place][0].number == number])
        for number, cell in cells.items()
    ]


def is_light(code: Code, files: Iterable[str]) -> bool:
    """Whether the code imports no large library. Its own modules are among the `files`."""
    local = {name.partition("/")[0].removesuffix(".py") for name in files}
    return all(package in _QUICK_TO_IMPORT or package in local for _, package, _ in code.imports)


def _touched(effect: Effect) -> frozenset[str]:
    return effect.sets if effect.is_definition else effect.sets | effect.changes | effect.receivers | effect.passed


def _only(cell: Cell, effects: list[Effect]) -> Cell:
    lines, start = cell.python.split("\n"), 0
    for statement in cell.statements:  # Each takes along the decorators and comments above it.
        end = statement.end_lineno or statement.lineno
        if not any(effect.first == statement.lineno for effect in effects):
            lines[start:end] = [""] * (end - start)
        start = end
    return replace(cell, source="\n".join(lines))
