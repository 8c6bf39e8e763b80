"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import hashlib
import os
import threading
from pathlib import Path

MB = 2**20
MAX_FILE_BYTES = 50 * MB
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]


def encoding_of(data: bytes) -> str:
    """An encoding that gives these bytes back unchanged. A byte order mark decodes as a character."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:200]
    if head[1::2].count(0) > len(head) / 3:
        return "utf-16-le"
    if head[::2].count(0) > len(head) / 3:
        return "utf-16-be"
    for encoding in ("utf-8", "cp1252"):
        try:
            data.decode(encoding)
            return encoding
        except UnicodeDecodeError:
            continue
    return "latin-1"


def decode_text(data: bytes) -> str:
    text = data.decode(encoding_of(data), "replace").lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def printable(name: str) -> str:
    return "".join(letter if letter.isprintable() or letter in "\u00a0\u202f" else "\ufffd" for letter in name)


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that an interruption or a full disk leaves the old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    try:
        partial.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error


def digest(*things: object) -> str:
    """A short text that changes whenever the repr of the things does."""
    return hashlib.sha256(repr(things).encode(errors="replace")).hexdigest()[:24]
