"""Finds the link that was handed in, and keeps the first copy of the work behind it."""

import hashlib
import html
import re
from collections.abc import Callable
from pathlib import Path

from autograder.errors import Unreadable
from autograder.files import printable, write_whole
from autograder.intake.entries import DownloadedFile, is_zip, refused, unzip_inner
from autograder.intake.link_targets import Target, target_of

Download = Callable[[Target], tuple[str, bytes]]  # Gives the address that answered, and the file.

_HOST = r"(?:(?:www\.|gist\.)?github|(?:raw|gist)\.githubusercontent|(?:colab\.research|drive)\.google)\.com/"
_URL = re.compile(rf"""(?:https?://|(?<![\w.-]){_HOST})[^\s<>"]+""", re.IGNORECASE)


def find_link(text: str) -> str | None:
    """The first link in a text that can be fetched, else its first link of any kind."""
    links = [html.unescape(link).rstrip(".,;')]") for link in _URL.findall(text) if "w3.org/" not in link]
    return next(filter(_can_be_fetched, links), next(iter(links), None))


def _can_be_fetched(link: str) -> bool:
    try:
        target_of(link)
    except Unreadable:
        return False
    return True


def fetch(link: str, parts: tuple[str, ...], store: Path, download: Download) -> list[DownloadedFile]:
    """The linked files, named under `parts`. The first copy is kept in `store`, so later pushes change no grade."""
    try:
        target = target_of(link)
        copy = _kept_copy(target, store, download)
    except Unreadable as problem:
        return [refused((*parts, printable(link[:200])), str(problem))]
    name = target.name + _extension(copy) if target.needs_extension else target.name
    if is_zip(name):
        return unzip_inner(copy.read_bytes, (*parts, name))
    return [DownloadedFile((*parts, name), copy.read_bytes)]


def _kept_copy(target: Target, store: Path, download: Download) -> Path:
    """Failures are not kept, so the next run asks for just what is still missing."""
    copies = {address: store / hashlib.sha256(address.encode()).hexdigest()[:24] for address in target.addresses}
    for copy in copies.values():
        if copy.exists():
            return copy
    address, content = download(target)
    write_whole(copies[address], content)
    return copies[address]


def _extension(copy: Path) -> str:
    """Links to Drive and to gists don't say what kind of file they lead to."""
    with copy.open("rb") as file:
        start = file.read(1000).lstrip(b"\xef\xbb\xbf \t\r\n")
    for mark, extension in ((b"{", ".ipynb"), (b"PK\x03\x04", ".zip"), (b"%PDF", ".pdf")):
        if start.startswith(mark):
            return extension
    return ".py"
