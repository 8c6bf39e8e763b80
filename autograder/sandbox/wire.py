"""Messages between the grader and a worker: one line of JSON each."""

import dataclasses
import json
from functools import cache
from typing import Any

MAX_LINE_BYTES = 8 * 2**20


@cache
def _defaults(kind: type) -> dict[str, Any]:
    return dict(vars(kind()))


def _fields(value: Any) -> dict[str, Any]:
    if not dataclasses.is_dataclass(value):
        raise TypeError(f"{type(value).__name__} cannot be sent")
    defaults = _defaults(type(value))  # type: ignore[arg-type]
    return {name: field for name, field in vars(value).items() if field != defaults[name]}


_encoder = json.JSONEncoder(default=_fields, separators=(",", ":"), check_circular=False)


def pack(kind: str, body: object) -> bytes:
    return (_encoder.encode([kind, body]) + "\n").encode("ascii")
