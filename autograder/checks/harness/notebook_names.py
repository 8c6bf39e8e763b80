"""The names that a notebook offers without an import, with a shell that does nothing."""

import sys
from types import SimpleNamespace
from typing import Any


def nothing(*arguments: object, **options: object) -> None:
    return None


def display(*things: object, **options: object) -> None:
    for thing in things:
        print(getattr(thing, "data", thing))


class IdleShell:
    """Takes the calls that `!pip install`, `%magic` and `name?` turn into."""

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
