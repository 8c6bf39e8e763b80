"""Says how a wrong answer differs from the right one, which is all that is known where no cause is."""

from typing import Any

from autograder.checks.harness.values import same
from autograder.text import counted
from autograder.tutor.advice.scene import shown


def difference(expected: Any, actual: Any) -> str:
    """For two values of one kind."""
    if isinstance(expected, dict):
        return _between_dictionaries(expected, actual)
    if isinstance(expected, str | list | tuple):
        return _between_sequences(expected, actual)
    if isinstance(expected, set) and expected - actual:
        return f"Your answer lacks {shown(min(expected - actual, key=repr))}."
    if type(expected) in (int, float) and type(actual) in (int, float) and abs(expected) + abs(actual) < 1e15:
        return f"Your answer is {abs(actual - expected):g} too {'high' if actual > expected else 'low'}."
    return "This call gives the wrong answer."


def _between_dictionaries(expected: dict[Any, Any], actual: dict[Any, Any]) -> str:
    for key in expected:
        if key not in actual:
            return f"Your answer lacks the key {shown(key)}."
    for key, value in actual.items():
        if key not in expected:
            return f"Your answer has the key {shown(key)}, which doesn't belong in it."
        if not same(expected[key], value):
            return f"The key {shown(key)} should have the value {shown(expected[key])}, but yours has {shown(value)}."
    return "This call gives the wrong answer."


def _between_sequences(expected: Any, actual: Any) -> str:
    noun = "character" if isinstance(expected, str) else "item"
    if not actual:
        return "Your answer is empty."
    if isinstance(expected, str) and expected.lower() == actual.lower():
        return "Your answer differs only in capital and small letters."
    if isinstance(expected, str) and expected.split() == actual.split():
        return "Your answer differs only in its spaces."
    if sorted(map(repr, expected)) == sorted(map(repr, actual)):
        return f"Your answer has the right {noun}s, but in another order."
    for position, (wanted, got) in enumerate(zip(expected, actual, strict=False)):
        if isinstance(expected, str) and not position and wanted != got:
            return "This call gives the wrong text."
        if not same(wanted, got):
            return f"The first difference is at position {position}: {shown(got)}, where {shown(wanted)} belongs."
    if len(actual) < len(expected):
        return f"Your answer starts right, but is {counted(len(expected) - len(actual), noun)} short."
    return f"Your answer has {counted(len(actual) - len(expected), noun)} too many" + (
        " at its end." if expected else "."
    )
