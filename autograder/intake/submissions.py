"""What one student handed in, and how the files that a platform has named are grouped into attempts."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.intake import links
from autograder.intake.entries import DownloadedFile, text_of
from autograder.intake.folders import is_work
from autograder.platforms import is_link_page
from autograder.platforms.base import Origin, Stamp

Stamped = list[tuple[Stamp, DownloadedFile]]


@dataclass
class Submission:
    """One attempt by one student, as found in a download."""

    origin: Origin
    files: list[DownloadedFile]
    kept: list[DownloadedFile] = field(default_factory=list)  # Receipts and pages with links: stored, but not graded.
    link: str = ""
    exchange_files: list[DownloadedFile] = field(default_factory=list)  # nbgrader wants these beside the feedback.
    download: Path = Path()
    place: str = ""  # Its path within the download.


def stamped_submissions(entries: list[DownloadedFile], stamps: dict[str, Stamp], depth: int) -> list[Submission]:
    """Returns one submission for each attempt of each student."""
    by_student: dict[str, Stamped] = {}
    for entry in entries:
        stamp = stamps[entry.parts[depth]]
        by_student.setdefault(stamp.origin.student, []).append((stamp, _as_named_by_student(entry, stamp)))
    return [_submission(files, depth) for every in by_student.values() for files in _attempts(every)]


def _as_named_by_student(entry: DownloadedFile, stamp: Stamp) -> DownloadedFile:
    return replace(entry, parts=(*entry.parts[:-1], stamp.renamed)) if stamp.renamed else entry


def _attempts(files: Stamped) -> list[Stamped]:
    """Splits one student's files into attempts, latest first. Each takes the latest file left in every series."""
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
    pages = [entry for stamp, entry in work if stamp.is_receipt or is_link_page(entry.name)]
    found = (links.find_link(text_of(page)) for page in pages)
    link = next(filter(None, found), "") if len(pages) == len(work) else ""
    graded = [] if link else [entry for _, entry in work]
    kept = [entry for _, entry in files if entry not in graded]
    return Submission(origin, graded, kept, link, place="/".join(entry.parts[: depth + 1]))
