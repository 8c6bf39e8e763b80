"""Temporary monkey patches, and stubs for the names that a notebook offers without an import."""

import sys
from collections.abc import Iterator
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
