"""Decodes text, writes files atomically, and hashes values."""

import codecs
import hashlib
import os
import threading
from collections.abc import Iterable
from pathlib import Path

MB = 2**20
MAX_FILE_BYTES = 50 * MB
_ENCODINGS = ["ascii", "utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "cp1252"]


def encoding_of(data: bytes, also: Iterable[str]) -> str:
    """Returns the likeliest encoding of the bytes: a Unicode one, Windows-1252, or one of `also`.

    For UTF-8 and the -le and -be encodings, a byte order mark decodes as a character, so it can be written back.
    """
    import chardet  # Slow to import, and the sandbox's processes decode nothing.

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=[*_ENCODINGS, *also], prefer_superset=True)
    return found["encoding"] or "utf-8"


def decode_text(data: bytes) -> str:
    """Returns the text of a notebook, script or settings file, with Unix line ends and no byte order mark.

    Windows-1252 is the only code page considered, since a wrong guess would change a student's strings.
    """
    data = data.removeprefix(codecs.BOM_UTF8)
    text = data.decode(encoding_of(data, also=["utf-16", "utf-32"]), "replace").lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def printable(name: str) -> str:
    """Returns the name with each unprintable character replaced by U+FFFD."""
    return "".join(letter if letter.isprintable() or letter in "\u00a0\u202f" else "\ufffd" for letter in name)


def write_whole(path: Path, content: str | bytes) -> None:
    """Replaces a file atomically, so that an interruption or a full disk leaves the old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    try:
        partial.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error


def digest(*things: object) -> str:
    """Returns a short hash of the arguments' reprs."""
    return hashlib.sha256(repr(things).encode(errors="replace")).hexdigest()[:24]
