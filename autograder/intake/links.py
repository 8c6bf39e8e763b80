"""Fetches work that was handed in as a link, from GitHub and nowhere else."""

import hashlib
import html
import re
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from autograder.errors import Unreadable
from autograder.files import printable, write_whole
from autograder.intake.entries import Entry, refused, unzip_inner

ORIGINS = {
    "file": "https://raw.githubusercontent.com",
    "repository": "https://codeload.github.com",
    "gist": "https://gist.githubusercontent.com",
}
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
    from autograder.intake.download import download  # Slow to import, and most classes have no links.

    try:
        address, name = download_address(link)
        copy = store / hashlib.sha256(address.encode()).hexdigest()[:24]
        if not copy.exists():
            write_whole(copy, download(address, ORIGINS.values()))
    except Unreadable as problem:
        return [refused((*parts, printable(link[:200])), str(problem))]
    return (
        unzip_inner(copy.read_bytes, (*parts, name))
        if name.endswith(".zip")
        else [Entry((*parts, name), copy.read_bytes)]
    )
