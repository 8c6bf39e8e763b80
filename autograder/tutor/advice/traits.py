"""Finds what the failing calls have in common, and no passing call has."""

from collections.abc import Callable
from typing import Any

from autograder.checks.harness.values import decode
from autograder.tutor.case_results import CaseResult

_FEWEST = 3  # Of each kind. With fewer, a trait often fits by chance.
_SEQUENCES = (list, tuple, str)
_TRAITS: dict[str, Callable[[Any], bool]] = {
    "something that is empty": lambda value: isinstance(value, (*_SEQUENCES, dict)) and not value,
    "only one item": lambda value: isinstance(value, _SEQUENCES) and len(value) == 1,
    "more than one item": lambda value: isinstance(value, _SEQUENCES) and len(value) > 1,
    "an item that repeats": lambda value: isinstance(value, _SEQUENCES) and len(set(map(repr, value))) < len(value),
    "a negative number": lambda value: any(each < 0 for each in _numbers(value)),
    "a zero": lambda value: 0 in _numbers(value),
    "a capital letter": lambda value: isinstance(value, str) and value != value.lower(),
    "a space": lambda value: isinstance(value, str) and " " in value,
}


def shared_trait(results: list[CaseResult]) -> str:
    """Returns a sentence, or "" if no trait tells the failing calls from the others."""
    verdicts = {each.case.call: (decode(each.case.request.arguments), each.passed) for each in results}.values()
    passed = sum(has_passed for _, has_passed in verdicts)
    for words, test in _TRAITS.items() if _FEWEST <= passed <= len(verdicts) - _FEWEST else ():
        if all(any(map(test, arguments)) != has_passed for arguments, has_passed in verdicts):
            return f"Of the calls that we tried, just those fail that are given {words}."
    return ""


def _numbers(value: Any) -> list[float]:
    return [each for each in (value if isinstance(value, list | tuple) else [value]) if type(each) in (int, float)]
