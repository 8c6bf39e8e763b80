"""What one student handed in."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.intake.entries import DownloadedFile
from autograder.roster.origins import Origin


@dataclass
class Submission:
    """`kept` are receipts and pages with links, which are stored but not graded.

    `place` is where it lay within its `download`. `exchange_files` are what nbgrader's
    exchange puts beside the work, and wants to find beside the feedback.
    """

    origin: Origin
    files: list[DownloadedFile]
    kept: list[DownloadedFile] = field(default_factory=list)
    link: str = ""
    exchange_files: list[DownloadedFile] = field(default_factory=list)
    download: Path = Path()
    place: str = ""
