"""Messages between the grader and a worker: one line of JSON each."""

import dataclasses
import json
from functools import cache
from typing import Any

from autograder.text import clean

MAX_LINE_BYTES = 8 * 2**20
OUT_OF_MEMORY, OUT_OF_TIME = 77, 78  # The exit statuses of a worker that hit a limit, and sends no more messages.


@cache
def _defaults(kind: type) -> dict[str, Any]:
    """Returns a dataclass's default values, which are left out of messages. Other types raise a TypeError."""
    fields = dataclasses.fields(kind)
    plain = {field.name: field.default for field in fields if field.default is not dataclasses.MISSING}
    return plain | {field.name: field.default_factory() for field in fields if callable(field.default_factory)}


def _fields(value: Any) -> dict[str, Any]:
    defaults = _defaults(type(value))  # type: ignore[arg-type]
    return {name: field for name, field in vars(value).items() if name not in defaults or field != defaults[name]}


_encoder = json.JSONEncoder(default=_fields, separators=(",", ":"), check_circular=False)


def pack(kind: str, body: object) -> bytes:
    return (_encoder.encode([kind, body]) + "\n").encode("ascii")


def unpack(line: bytes) -> Any:
    """Parses a worker's message, and replaces lone surrogates, which UTF-8 can't encode."""
    text = line.decode("ascii")
    if "\\ud" in text or "\\uD" in text:
        text = clean(json.dumps(json.loads(text), ensure_ascii=False))
    return json.loads(text)
