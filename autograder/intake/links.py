"""Finds a submitted link to GitHub, Colab or Drive, resolves it to download URLs, and caches the file.

No link is ever opened as it was written: every URL is built anew on one of ORIGINS.
"""

import hashlib
import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

from autograder.errors import Unreadable
from autograder.files import printable, write_whole
from autograder.intake.entries import DownloadedFile, is_zip, refused, unzip_inner

GITHUB, DRIVE = "GitHub", "Google Drive"
ORIGINS = {
    "file": "https://raw.githubusercontent.com",
    "repository": "https://codeload.github.com",
    "gist": "https://gist.githubusercontent.com",
    "drive": "https://drive.google.com",
    "drive_content": "https://drive.usercontent.google.com",
}
_KINDS = {GITHUB: ("file", "repository", "gist"), DRIVE: ("drive", "drive_content")}
_COLAB_HOSTS = ("colab.research.google.com", "colab.sandbox.google.com")
_DRIVE_HOSTS = ("drive.google.com", "drive.usercontent.google.com", "docs.google.com")
_DRIVE_PATH = re.compile(r"/(?:file/(?:u/\d+/)?d|drive)/([\w-]{10,})(?:/|$)", re.ASCII)
_MOST_BRANCH_STEPS = 5
_NOT_FETCHED = (
    "is not a link to a file or a repository on GitHub, or to a file on Colab or Drive, so it was not fetched."
)
_HOST = r"(?:(?:www\.|gist\.)?github|(?:raw|gist)\.githubusercontent|(?:colab\.research|drive)\.google)\.com/"
_LINK = re.compile(rf"""(?:https?://|(?<![\w.-]){_HOST})[^\s<>"]+""", re.IGNORECASE)


@dataclass(frozen=True)
class RemoteFile:
    """The file that a link points at. `urls` are tried in turn. With `needs_extension`, its content gives its type."""

    service: str
    urls: list[str]
    name: str
    needs_extension: bool = False


Download = Callable[[RemoteFile], tuple[str, bytes]]  # Returns the URL that answered, and the content.


def find_link(text: str) -> str | None:
    """Returns the first link in the text that can be fetched, or else its first link of any kind."""
    links = [html.unescape(link).rstrip(".,;')]") for link in _LINK.findall(text) if "w3.org/" not in link]
    return next(filter(_can_be_fetched, links), next(iter(links), None))


def _can_be_fetched(link: str) -> bool:
    try:
        resolve_link(link)
    except Unreadable:
        return False
    return True


def fetch(link: str, parts: tuple[str, ...], store: Path, download: Download) -> list[DownloadedFile]:
    """Returns the linked files, named under `parts`. They are cached in `store`, so later pushes change no grade."""
    try:
        remote = resolve_link(link)
        copy = _cached_copy(remote, store, download)
    except Unreadable as problem:
        return [refused((*parts, printable(link[:200])), str(problem))]
    name = remote.name + _extension(copy) if remote.needs_extension else remote.name
    if is_zip(name):
        return unzip_inner(copy.read_bytes, (*parts, name))
    return [DownloadedFile((*parts, name), copy.read_bytes)]


def _cached_copy(remote: RemoteFile, store: Path, download: Download) -> Path:
    """Returns the file's path in the cache, downloading it if need be. Failures are not cached."""
    copies = {url: store / hashlib.sha256(url.encode()).hexdigest()[:24] for url in remote.urls}
    for copy in copies.values():
        if copy.exists():
            return copy
    url, content = download(remote)
    write_whole(copies[url], content)
    return copies[url]


def _extension(copy: Path) -> str:
    """Returns the extension that the file's first bytes suggest. Links to Drive and to gists give none."""
    with copy.open("rb") as file:
        start = file.read(1000).lstrip(b"\xef\xbb\xbf \t\r\n")
    for mark, extension in ((b"{", ".ipynb"), (b"PK\x03\x04", ".zip"), (b"%PDF", ".pdf")):
        if start.startswith(mark):
            return extension
    return ".py"


def origins_of(service: str) -> list[str]:
    return [ORIGINS[kind] for kind in _KINDS[service]]


def resolve_link(link: str) -> RemoteFile:
    """Returns the file that a link points at. Raises Unreadable for a link of a kind that is not fetched."""
    try:
        url = urlsplit(link if "://" in link else f"https://{link}")
    except ValueError:
        raise Unreadable("is not a valid link.") from None
    host = url.netloc.lower().removeprefix("www.")
    steps = [step for step in unquote(url.path).split("/") if step]
    if {".", ".."} & set(steps):
        raise Unreadable(_NOT_FETCHED)
    if host == "github.com":
        return _on_github(steps)
    if host == "raw.githubusercontent.com" and len(steps) > 3:
        return _file(steps)
    if host == "codeload.github.com" and len(steps) > 3:
        return _repository(steps[0], steps[1], [steps[3:]])
    if host in ("gist.github.com", "gist.githubusercontent.com"):
        return _gist(steps)
    if host in _COLAB_HOSTS and steps[:1] == ["github"]:
        return _on_github(steps[1:])
    if host in _COLAB_HOSTS and steps[:1] == ["gist"]:
        return _gist(steps[1:])
    if host in _COLAB_HOSTS + _DRIVE_HOSTS:
        return _on_drive(url, steps)
    raise Unreadable(_NOT_FETCHED)


def _url(kind: str, steps: list[str]) -> str:
    return f"{ORIGINS[kind]}/{quote('/'.join(steps), errors='replace')}"


def _on_github(steps: list[str]) -> RemoteFile:
    if len(steps) < 2:
        raise Unreadable(_NOT_FETCHED)
    owner, repository = steps[0], steps[1].removesuffix(".git")
    match steps[2:]:
        case ["blob" | "raw", _, _, *_]:
            return _file([owner, repository, *steps[3:]])
        case [] | ["tree" | "commits"]:
            references = [["HEAD"]]
        case ["tree" | "commits" | "blob", *rest] if rest:
            # Nothing in tree/a/b says whether the branch is a/b, or a with the folder b. Git can't have both.
            references = [rest[:length] for length in range(1, min(len(rest), _MOST_BRANCH_STEPS) + 1)]
        case ["commit", commit, *_] | ["pull", _, "commits", commit]:
            references = [[commit]]
        case ["archive" | "zipball" | "tarball", *rest, last]:
            references = [[*rest, re.sub(r"\.(zip|tar\.gz)$", "", last)]]
        case ["releases", "tag", *tag] if tag:
            references = [["refs", "tags", *tag]]
        case _:
            raise Unreadable(_NOT_FETCHED)
    return _repository(owner, repository, references)


def _file(steps: list[str]) -> RemoteFile:
    # GitHub itself tells a branch with a slash from the folders that follow it.
    return RemoteFile(GITHUB, [_url("file", steps)], printable(steps[-1]))


def _repository(owner: str, repository: str, references: list[list[str]]) -> RemoteFile:
    urls = [_url("repository", [owner, repository, "zip", *reference]) for reference in references]
    return RemoteFile(GITHUB, urls, printable(f"{repository}.zip"))


def _gist(steps: list[str]) -> RemoteFile:
    match steps:
        case [_, _, "raw", *_, name] if "." in name:
            return RemoteFile(GITHUB, [_url("gist", steps)], printable(name))
        case [owner, gist, "raw", revision] | [owner, gist, revision] if re.fullmatch(r"[0-9a-f]{40}", revision):
            path = [owner, gist, "raw", revision]
        case [owner, gist, *_]:
            path = [owner, gist.removesuffix(".git"), "raw"]
        case _:
            raise Unreadable(_NOT_FETCHED)
    return RemoteFile(GITHUB, [_url("gist", path)], printable(path[1]), needs_extension=True)


def _on_drive(url: SplitResult, steps: list[str]) -> RemoteFile:
    if {"folders", "folderview"} & set(steps):
        raise Unreadable("is a link to a folder on Google Drive. Ask for a link to the notebook itself.")
    fields = dict(parse_qsl(url.query) + parse_qsl(url.fragment))
    in_path = _DRIVE_PATH.search(url.path)
    id = in_path[1] if in_path else fields.get("id") or fields.get("fileId", "")
    if not re.fullmatch(r"[\w-]{10,}", id, re.ASCII):
        raise Unreadable(_NOT_FETCHED)
    query = {"id": id, "export": "download"}
    if "resourcekey" in fields:  # Older files can't be opened without it.
        query["resourcekey"] = fields["resourcekey"]
    urls = [
        f"{ORIGINS['drive']}/uc?{urlencode(query, errors='replace')}",
        # For a file that it can't scan for viruses, Drive answers the first with a page that asks to confirm.
        f"{ORIGINS['drive_content']}/download?{urlencode(query, errors='replace')}&confirm=t",
    ]
    return RemoteFile(DRIVE, urls, "drive", needs_extension=True)
