"""Fetches work that was handed in as a link, from GitHub and nowhere else."""

import hashlib
import html
import re
import urllib.error
import urllib.request
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from autograder.files import write_whole
from autograder.intake.entries import MAX_FILE_BYTES, MB, Entry, Unreadable, printable, refused, unzip_inner

ORIGINS = {
    "file": "https://raw.githubusercontent.com",
    "repository": "https://codeload.github.com",
    "gist": "https://gist.githubusercontent.com",
}
TIMEOUT_SECONDS = 30
_URL = re.compile(r"""https?://[^\s<>"]+|\b(?:www\.)?github\.com/[^\s<>"]+""", re.IGNORECASE)
_COLAB = "colab.research.google.com"


def find_link(text: str) -> str | None:
    """The first link to GitHub or Colab in a text, else its first link of any kind."""
    links = [html.unescape(link).rstrip(".,;')") for link in _URL.findall(text) if "w3.org/" not in link]
    return next((link for link in links if "github" in link.lower() or _COLAB in link), next(iter(links), None))


def download_address(link: str) -> tuple[str, str]:
    """Where the linked work can be downloaded, and a file name for it."""
    try:
        url = urlsplit(link if "://" in link else f"https://{link}")
    except ValueError:
        raise Unreadable("is not a valid link.") from None
    host, steps = url.netloc.lower().removeprefix("www."), [step for step in unquote(url.path).split("/") if step]
    if host == _COLAB and steps[:1] in (["github"], ["gist"]):
        host, steps = "github.com" if steps[0] == "github" else "gist.github.com", steps[1:]
    elif host in (_COLAB, "drive.google.com"):
        raise Unreadable("is a link to Google Drive, which needs a sign-in. Ask for the .ipynb file or a GitHub link.")
    kind, name = "", steps[-1] if steps else ""
    match host, steps:
        case "github.com", [owner, repository, "blob" | "raw", _, _, *_]:
            kind, steps = "file", [owner, repository, *steps[3:]]
        case "raw.githubusercontent.com", [_, _, _, _, *_]:
            kind = "file"
        case "github.com", [owner, repository, *rest] if rest[:1] in ([], ["tree"]):
            repository = repository.removesuffix(".git")
            kind, steps, name = "repository", [owner, repository, "zip", *(rest[1:2] or ["HEAD"])], f"{repository}.zip"
        case "gist.github.com", [owner, gist, *_]:
            kind, steps, name = "gist", [owner, gist, "raw"], f"{gist}.ipynb"
    if not kind or {".", ".."} & set(steps):
        raise Unreadable("is not a link to a file or a repository on GitHub, so it was not fetched.")
    return f"{ORIGINS[kind]}/{quote('/'.join(steps))}", printable(name)


def fetch(link: str, parts: tuple[str, ...], store: Path) -> list[Entry]:
    """The linked files, named under `parts`. The first copy is kept in `store`, so later pushes change no grade."""
    try:
        address, name = download_address(link)
        copy = store / hashlib.sha256(address.encode()).hexdigest()[:24]
        if not copy.exists():
            write_whole(copy, _download(address))
    except Unreadable as problem:
        return [refused((*parts, printable(link[:200])), str(problem))]
    return (
        unzip_inner(copy.read_bytes, (*parts, name))
        if name.endswith(".zip")
        else [Entry((*parts, name), copy.read_bytes)]
    )


class _StayOnGitHub(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, request: Any, stream: Any, code: int, message: str, headers: Any, address: str) -> Any:
        if not any(address.startswith(f"{origin}/") for origin in ORIGINS.values()):
            raise Unreadable("leads away from GitHub, so it was not fetched.")
        return super().redirect_request(request, stream, code, message, headers, address)


def _download(address: str) -> bytes:
    try:
        with urllib.request.build_opener(_StayOnGitHub).open(address, timeout=TIMEOUT_SECONDS) as response:
            data: bytes = response.read(MAX_FILE_BYTES + 1)
            is_cut_off = bool(response.length)
    except urllib.error.HTTPError as error:
        cause = "it is private or does not exist" if error.code == 404 else f"GitHub answered {error.code}"
        raise Unreadable(f"could not be fetched: {cause}.") from None
    except (OSError, HTTPException) as error:
        raise Unreadable(f"could not be fetched ({getattr(error, 'reason', error)}). Grade again to retry.") from None
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(f"is larger than the limit of {MAX_FILE_BYTES // MB} MB.")
    if is_cut_off:
        raise Unreadable("could not be fetched whole. Grade again to retry.")
    return data
