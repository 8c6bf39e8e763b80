"""Chooses the made-up calls that give away no hidden test. They are drawn from the tests' own values."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from autograder.checks.steps import Case
from autograder.grading.by_cells.function_cases import FunctionCases
from autograder.grading.similar_calls.shapes import items_of

_RUN = 3  # So many items, letters or digits in a row are taken for a copy.


def showable_calls(function: FunctionCases, public: str) -> list[Case]:
    """Returns the made-up cases that are no hidden call, and have no piece of a hidden argument or answer.

    A number or a string that stands in the `public` text of the assignment is no secret.
    """

    def pieces(case: Case) -> set[str]:
        return {piece for value in (*case.arguments, case.expected) for piece in _pieces(value, is_public)}

    def is_public(text: str) -> bool:
        return text in public and bool(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", public))

    hidden = [each.case for each in function.calls if not each.is_visible]
    visible = [each.case for each in function.calls if each.is_visible]
    secrets = set().union(*map(pieces, hidden)).difference(*map(pieces, visible))
    taken = [case.arguments for case in hidden]
    return [case for case in function.made_up if case.arguments not in taken and secrets.isdisjoint(pieces(case))]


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
