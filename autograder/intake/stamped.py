"""Sorts the files that a platform has named into attempts."""

import re
from dataclasses import replace

from autograder.intake import links
from autograder.intake.entries import DownloadedFile, text_of
from autograder.intake.folders import is_work
from autograder.intake.platforms import Stamp
from autograder.intake.submissions import Submission

_LINK_PAGE = re.compile(r"(_link|_text|onlinetext)\.html$")
Stamped = list[tuple[Stamp, DownloadedFile]]


def stamped_submissions(entries: list[DownloadedFile], stamps: dict[str, Stamp], depth: int) -> list[Submission]:
    by_student: dict[str, Stamped] = {}
    for entry in entries:
        stamp = stamps[entry.parts[depth]]
        by_student.setdefault(stamp.origin.student, []).append((stamp, _as_named_by_student(entry, stamp)))
    return [_submission(files, depth) for every in by_student.values() for files in _attempts(every)]


def _as_named_by_student(entry: DownloadedFile, stamp: Stamp) -> DownloadedFile:
    return replace(entry, parts=(*entry.parts[:-1], stamp.renamed)) if stamp.renamed else entry


def _attempts(files: Stamped) -> list[Stamped]:
    """The latest first. It has the latest file of each series, and each earlier one the latest of what is left."""
    attempts = []
    while files:
        latest = {stamp.series: stamp.attempt for stamp, _ in sorted(files, key=lambda file: file[0].attempt)}
        attempts.append([(stamp, entry) for stamp, entry in files if stamp.attempt == latest[stamp.series]])
        files = [(stamp, entry) for stamp, entry in files if stamp.attempt != latest[stamp.series]]
    return attempts


def _submission(files: Stamped, depth: int) -> Submission:
    work = [(stamp, entry) for stamp, entry in files if not stamp.is_receipt] or files
    stamp, entry = max(work, key=lambda file: (is_work(file[1]), file[0].attempt))
    origin = replace(stamp.origin, order=max(each.origin.order for each, _ in files))
    pages = [entry for stamp, entry in work if stamp.is_receipt or _LINK_PAGE.search(entry.name)]
    found = (links.find_link(text_of(page)) for page in pages)
    link = next(filter(None, found), "") if len(pages) == len(work) else ""
    graded = [] if link else [entry for _, entry in work]
    kept = [entry for _, entry in files if entry not in graded]
    return Submission(origin, graded, kept, link, place="/".join(entry.parts[: depth + 1]))
