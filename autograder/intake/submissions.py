"""Sorts a download's files by student."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import UserError
from autograder.intake.entries import Entry, is_zip, list_entries

_EXTENSION = re.compile(r"\.(ipynb|py|zip)\b(\.(txt|json)$)?|\.[A-Za-z]\w{1,3}$", re.IGNORECASE)


@dataclass
class Sender:
    """Who handed something in and when, as far as the download tells."""

    student: str
    name: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass
class Submission:
    sender: Sender
    files: list[Entry]


def collect(paths: list[Path], leave_out: Path) -> list[Submission]:
    submissions = []
    for path in paths:
        found = _by_first_part(list_entries(path, leave_out), unwrap=is_zip(path.name))
        if not found:
            raise UserError(f"{path} holds no files to grade.")
        submissions += found
    _make_ids_distinct(submissions)
    return submissions


def safe_id(text: str) -> str:
    """A student's id as a folder name that every system, and nbgrader's patterns, take literally."""
    slug = re.sub(r"[^\w.@-]+", "_", unicodedata.normalize("NFC", text)).strip("._-@")
    slug = slug.encode()[:100].decode(errors="ignore").rstrip(".")
    return f"{slug}_" if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)", slug) else slug or "student"


def _by_first_part(entries: list[Entry], unwrap: bool) -> list[Submission]:
    depth = 0
    # Zipping a folder wraps everything in that folder's name.
    while (
        unwrap
        and len({entry.parts[depth] for entry in entries}) == 1
        and all(len(e.parts) > depth + 1 for e in entries)
    ):
        depth += 1
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.parts[depth], []).append(entry)
    if depth and len(groups) == 1:
        return [Submission(Sender(safe_id(_EXTENSION.sub("", entries[0].parts[depth - 1]))), entries)]
    return [Submission(Sender(safe_id(_stem(name, files[0], depth))), files) for name, files in groups.items()]


def _stem(name: str, entry: Entry, depth: int) -> str:
    is_folder = len(entry.parts) > depth + 1 and not is_zip(name)
    return name if is_folder else _EXTENSION.sub("", name)


def _make_ids_distinct(submissions: list[Submission]) -> None:
    wanted = {submission.sender.student.casefold() for submission in submissions}
    taken: set[str] = set()
    for sender in (submission.sender for submission in submissions):
        base, number = sender.student, 1
        while sender.student.casefold() in (taken if number == 1 else taken | wanted):
            number += 1
            sender.student = f"{base}-{number}"
        if number > 1:
            sender.notes.append(f"Another submission is also called {base}, so this one is listed as {sender.student}.")
        taken.add(sender.student.casefold())
