"""Decodes text, writes files atomically, knows the names that Windows refuses, and hashes values."""

import codecs
import errno
import hashlib
import os
import re
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

MB = 2**20
MAX_FILE_BYTES = 50 * MB
_ENCODINGS = ["ascii", "utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "cp1252"]
# The start of a name that Windows takes for a device, whatever its extension.
DEVICE_NAME = re.compile(r"(?i)^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³])(?= *(\.|$))")
# Starts the name of a hidden file that Excel or Word keeps beside an open one, and lets nobody read.
OFFICE_LOCK = "~$"
_IN_USE = (5, 32, 33)  # Windows's errors for a file that is open: access denied, and a sharing or lock violation.
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1)  # In seconds. A virus scanner, or a page of the marking site, soon lets go.


class FileInUse(PermissionError):
    """Windows will not replace a file, since another program has it open."""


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


def suits_windows(path: str) -> bool:
    """Whether Windows can have a file at this relative path. It drops a final dot or space, or opens a device."""
    return not any(
        re.search(r'[<>:"\\|?*\x00-\x1f]|[ .]\Z', name) or DEVICE_NAME.match(name) for name in path.split("/")
    )


def write_whole(path: Path, content: str | bytes) -> None:
    """Replaces a file atomically, so that an interruption or a full disk leaves the old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        partial.write_bytes(data)
        _replace_when_free(path, partial, data)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise type(error)(error.errno, error.strerror, str(path)) from error


def _replace_when_free(path: Path, partial: Path, data: bytes) -> None:
    """Waits briefly for a file that another program has open, unless it has this content already."""
    for pause in (*_PAUSES, 0):
        try:
            partial.replace(path)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE or path.is_dir():
                raise
        with suppress(OSError):
            if path.read_bytes() == data:
                return partial.unlink()
        time.sleep(pause)
    raise FileInUse(errno.EACCES, "It is open in another program, such as Excel, or read-only. Close it, and try again")


def digest(*things: object) -> str:
    """Returns a short hash of the arguments' reprs."""
    return hashlib.sha256(repr(things).encode(errors="replace")).hexdigest()[:24]
