"""Sorts a download's files by student, whatever made the download."""

import re
from pathlib import Path

from autograder.errors import UserError
from autograder.intake import links
from autograder.intake.entries import Entry, by_part, is_zip, list_entries, text_of
from autograder.intake.link_lists import fetch_links, listed_links
from autograder.intake.nbgrader_layout import nbgrader_submissions
from autograder.intake.platforms import Stamp, read_stamps
from autograder.intake.submissions import Submission
from autograder.roster.origins import Origin, endings, plain_origin

_EXTENSION = re.compile(r"\.(ipynb|py|zip)\b(\.(txt|json)$)?|\.[A-Za-z]\w{1,3}$", re.IGNORECASE)
_LINK_PAGE = re.compile(r"(_link|_text|onlinetext)\.html$")


def collect(paths: list[Path], assignment: str, out: Path) -> list[Submission]:
    stamped: list[tuple[Stamp, Entry]] = []
    submissions: list[Submission] = []
    for path in paths:
        entries = list_entries(path, leave_out=out)
        if not entries:
            raise UserError(f"{path} holds no files to grade.")
        if (
            (path / ".git").exists()
            and not any(path.glob("*/.git"))
            and len({e.parts[0] for e in entries if _is_work(e)}) < 2
        ):
            submissions.append(Submission(plain_origin(path.resolve().name), entries))
            continue
        depth, entries = _without_wrapping(entries, unwrap=is_zip(path.name))
        stamps = read_stamps(entries, depth)
        stamped += [(stamps[entry.parts[depth]], entry) for entry in entries if entry.parts[depth] in stamps]
        others = [
            entry
            for entry in entries
            if entry.parts[depth] not in stamps and not (stamps and entry.parts[depth] == "index.html")
        ]
        folder = path.resolve().name if depth == 0 else entries[0].parts[depth - 1]
        submissions += nbgrader_submissions(others, depth, assignment, folder) or _plain(others, depth, folder)
    submissions = _latest_attempts(stamped) + submissions
    fetch_links(submissions, out / "received" / ".links" / assignment)
    _make_ids_distinct([submission.origin for submission in submissions])
    return submissions


def _is_work(entry: Entry) -> bool:
    return entry.name.lower().endswith((".ipynb", ".py"))


def _without_wrapping(entries: list[Entry], unwrap: bool) -> tuple[int, list[Entry]]:
    """How deep the students' own files and folders lie, and the entries among which they are."""
    if any(entry.parts[0] == "submitted" and len(entry.parts) > 3 for entry in entries):
        return 1, [entry for entry in entries if entry.parts[0] == "submitted"]
    depth = 0
    # Zipping a folder wraps everything in that folder's name, as does unpacking a download into one.
    while len({entry.parts[depth] for entry in entries}) == 1 and all(
        len(entry.parts) > depth + 1 for entry in entries
    ):
        if read_stamps(entries, depth) or not (unwrap or read_stamps(entries, depth + 1)):
            break
        depth += 1
    return depth, entries


def _plain(entries: list[Entry], depth: int, folder: str) -> list[Submission]:
    groups = by_part(entries, depth)
    if depth and len(groups) == 1 and not listed_links(entries[0]):
        return [Submission(plain_origin(_EXTENSION.sub("", folder)), entries)]
    submissions = []
    for name, files in groups.items():
        is_folder = len(files[0].parts) > depth + 1 and not is_zip(name)
        if listed := not is_folder and len(files) == 1 and listed_links(files[0]):
            submissions += listed
            continue
        origin = plain_origin(name if is_folder else _EXTENSION.sub("", name))
        origin.ids = endings(name, "-") if is_folder else origin.ids  # A cloned repository ends in its owner's login.
        submissions.append(Submission(origin, files))
    return submissions


def _latest_attempts(stamped: list[tuple[Stamp, Entry]]) -> list[Submission]:
    by_student: dict[tuple[str, str, tuple[str, ...]], list[tuple[Stamp, Entry]]] = {}
    for stamp, entry in stamped:
        by_student.setdefault((stamp.origin.platform, stamp.origin.student, tuple(stamp.origin.ids)), []).append(
            (stamp, entry)
        )
    submissions = []
    for files in by_student.values():
        latest = {stamp.series: stamp.attempt for stamp, _ in sorted(files, key=lambda file: file[0].attempt)}
        current = [(stamp, entry) for stamp, entry in files if stamp.attempt == latest[stamp.series]]
        work = [(stamp, entry) for stamp, entry in current if not stamp.is_receipt] or current
        origin = max(work, key=lambda file: (_is_work(file[1]), file[0].attempt))[0].origin
        graded = list({entry.name: entry for _, entry in work}.values())
        if earlier := {(stamp.series, stamp.attempt) for stamp, _ in files} - set(latest.items()):
            origin.notes.append(f"The latest of {len(earlier) + 1} attempts was graded. The others are kept.")
        pages = [entry for stamp, entry in work if stamp.is_receipt or _LINK_PAGE.search(entry.name)]
        link = (
            next(filter(None, (links.find_link(text_of(page)) for page in pages)), "")
            if len(pages) == len(work)
            else ""
        )
        graded = [] if link else graded
        submissions.append(Submission(origin, graded, [entry for _, entry in files if entry not in graded], link))
    return submissions


def _make_ids_distinct(origins: list[Origin]) -> None:
    wanted = {origin.student.casefold() for origin in origins}
    taken: set[str] = set()
    for origin in origins:
        base, number = origin.student, 1
        while origin.student.casefold() in taken or (number > 1 and origin.student.casefold() in wanted):
            number += 1
            origin.student = f"{base}-{number}"
        if number > 1:
            origin.notes.append(f"Another submission is also called {base}, so this one is listed as {origin.student}.")
        taken.add(origin.student.casefold())
