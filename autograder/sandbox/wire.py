"""Messages between the grader and a worker: one line of JSON each."""

import dataclasses
import json
from functools import cache
from typing import Any

MAX_LINE_BYTES = 8 * 2**20
OUT_OF_MEMORY = 77  # The exit status of a worker that has no memory left to say so with.


@cache
def _defaults(kind: type) -> dict[str, Any]:
    """The fields that have a default, which is not sent."""
    fields = dataclasses.fields(kind)
    plain = {field.name: field.default for field in fields if field.default is not dataclasses.MISSING}
    return plain | {field.name: field.default_factory() for field in fields if callable(field.default_factory)}


def _fields(value: Any) -> dict[str, Any]:
    if not dataclasses.is_dataclass(value):
        raise TypeError(f"{type(value).__name__} cannot be sent")
    defaults = _defaults(type(value))  # type: ignore[arg-type]
    return {name: field for name, field in vars(value).items() if name not in defaults or field != defaults[name]}


_encoder = json.JSONEncoder(default=_fields, separators=(",", ":"), check_circular=False)


def pack(kind: str, body: object) -> bytes:
    return (_encoder.encode([kind, body]) + "\n").encode("ascii")
