"""Temporary monkey patches, and stubs for the names that a notebook offers without an import."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

Patch = tuple[object, str, object]
_ABSENT = object()


@contextmanager
def patched(patches: list[Patch]) -> Iterator[None]:
    before = [(owner, name, vars(owner).get(name, _ABSENT)) for owner, name, _ in patches]
    for owner, name, value in patches:
        setattr(owner, name, value)
    try:
        yield
    finally:
        for owner, name, value in before:
            if value is _ABSENT:
                delattr(owner, name)
            else:
                setattr(owner, name, value)


def nothing(*arguments: object, **options: object) -> None:
    return None


def display(*things: object, **options: object) -> None:
    for thing in things:
        print(getattr(thing, "data", thing))


class Input:
    """Stands in for `input`, and shows itself in errors and prints as the real one does."""

    def __init__(self, ask: Callable[[object], str]) -> None:
        self._ask = ask

    def __call__(self, /, *prompts: object, **named: object) -> str:
        if named.keys() - {"prompt"} or len(prompts) + len(named) > 1:
            raise TypeError(f"input expected at most 1 argument, got {len(prompts) + len(named)}")
        return self._ask([*prompts, *named.values(), ""][0])

    def __repr__(self) -> str:
        return "<built-in function input>"


Input.__name__ = Input.__qualname__ = type(len).__name__


class IdleShell:
    """A stub of IPython's shell, which ignores `!pip install`, `%magic` and `name?`."""

    events = SimpleNamespace(register=nothing, unregister=nothing)  # matplotlib hooks itself in.

    def __getattr__(self, name: str) -> Any:
        return (lambda *_: []) if name == "getoutput" else nothing


def notebook_names() -> dict[str, Any]:
    return {
        "__name__": "__main__",
        "get_ipython": IdleShell,
        "display": display,
        "exit": sys.exit,
        "quit": sys.exit,
    }
