"""Works out what a link to GitHub, Colab or Drive points at.

No link is ever opened as it was written: every address is built anew on one of ORIGINS.
"""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

from autograder.errors import Unreadable
from autograder.files import printable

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


@dataclass(frozen=True)
class Target:
    """`addresses` are tried in turn. A `name` that `needs_extension` gets one from what is downloaded."""

    service: str
    addresses: list[str]
    name: str
    needs_extension: bool = False


def origins_of(service: str) -> list[str]:
    return [ORIGINS[kind] for kind in _KINDS[service]]


def target_of(link: str) -> Target:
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


def _address(kind: str, steps: list[str]) -> str:
    return f"{ORIGINS[kind]}/{quote('/'.join(steps), errors='replace')}"


def _on_github(steps: list[str]) -> Target:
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


def _file(steps: list[str]) -> Target:
    """GitHub itself tells a branch with a slash from the folders that follow it."""
    return Target(GITHUB, [_address("file", steps)], printable(steps[-1]))


def _repository(owner: str, repository: str, references: list[list[str]]) -> Target:
    addresses = [_address("repository", [owner, repository, "zip", *reference]) for reference in references]
    return Target(GITHUB, addresses, printable(f"{repository}.zip"))


def _gist(steps: list[str]) -> Target:
    match steps:
        case [_, _, "raw", *_, name] if "." in name:
            return Target(GITHUB, [_address("gist", steps)], printable(name))
        case [owner, gist, "raw", revision] | [owner, gist, revision] if re.fullmatch(r"[0-9a-f]{40}", revision):
            path = [owner, gist, "raw", revision]
        case [owner, gist, *_]:
            path = [owner, gist.removesuffix(".git"), "raw"]
        case _:
            raise Unreadable(_NOT_FETCHED)
    return Target(GITHUB, [_address("gist", path)], printable(path[1]), needs_extension=True)


def _on_drive(url: SplitResult, steps: list[str]) -> Target:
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
    addresses = [
        f"{ORIGINS['drive']}/uc?{urlencode(query, errors='replace')}",
        # For a file that it can't scan for viruses, Drive answers the first with a page that asks to confirm.
        f"{ORIGINS['drive_content']}/download?{urlencode(query, errors='replace')}&confirm=t",
    ]
    return Target(DRIVE, addresses, "drive", needs_extension=True)
