"""Replaces attributes for a while."""

from collections.abc import Iterator
from contextlib import contextmanager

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
