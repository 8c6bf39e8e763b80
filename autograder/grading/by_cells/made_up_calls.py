"""Makes up calls like those of a function's tests, and chooses the ones that give away no hidden test."""

import ast
import builtins
import re
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

from autograder.checks.steps import Case
from autograder.grading.by_cells.disclosure import stands_in
from autograder.grading.similar_calls.calls import Arguments, similar_calls, without_new_empties
from autograder.grading.similar_calls.clues import clues_in
from autograder.grading.similar_calls.shapes import items_of
from autograder.notebooks.code import Code

_MOST_DRAWN = 200
_RUN = 3  # So many items, letters or digits in a row are taken for a copy.
_WORD = re.compile(r"(?<![\\\w])[A-Z]?[a-z]{2,}\b")
_OTHER_WORDS = ("oak", "elm", "fig", "ivy", "yew", "ash", "fir", "kiwi", "lime", "plum", "pear", "moss")


def made_up_calls(examples: list[Arguments], solution: Code, name: str) -> list[Arguments]:
    """Returns calls like the examples. The later ones have other words, since the examples' may all be hidden."""
    code = " ".join(cell.source for cell in solution.cells if not cell.is_test)
    words = dict.fromkeys(
        word for word in _WORD.findall(repr(examples)) if word not in code and not hasattr(builtins, word)
    )
    others = {old: new.title() if old.istitle() else new for old, new in zip(words, cycle(_OTHER_WORDS))}
    reworded = ast.literal_eval(_WORD.sub(lambda word: others.get(word[0], word[0]), repr(examples)))
    clues = clues_in(solution.functions[name][-1][1])
    calls = similar_calls(examples, clues, _MOST_DRAWN) + (similar_calls(reworded, clues, _MOST_DRAWN) if words else [])
    return without_new_empties(calls, examples)


def showable(made_up: list[Case], hidden: list[Case], visible: list[Case], public: str) -> list[Case]:
    """Returns the made-up cases that are no hidden call, and have no piece of a hidden argument or answer.

    A number or a string that stands in the `public` text of the assignment is no secret.
    """

    def pieces(case: Case) -> set[str]:
        return {piece for value in (*case.arguments, case.expected) for piece in _pieces(value, is_public)}

    def is_public(text: str) -> bool:
        return stands_in(text, public)

    secrets = set().union(*map(pieces, hidden)).difference(*map(pieces, visible))
    taken = [case.arguments for case in hidden]
    return [case for case in made_up if case.arguments not in taken and secrets.isdisjoint(pieces(case))]


def _pieces(value: Any, is_public: Callable[[str], bool]) -> Iterator[str]:
    """Yields the runs of items or characters in a value, at any depth. One item or a small number tells nothing."""
    parts: list[Any] = []
    if isinstance(value, list | tuple | set | dict):
        parts = items_of(value)
        yield from (piece for part in parts for piece in _pieces(part, is_public))
    elif type(value) in (str, int, float) and not is_public(text := str(value)):
        parts = list(text.lower()) if isinstance(value, str) or len(text.lstrip("-")) >= _RUN else []
    if len(parts) > 1:
        yield from (repr(parts[start : start + _RUN]) for start in range(max(len(parts) - _RUN, 0) + 1))
