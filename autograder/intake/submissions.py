"""What one student handed in."""

from dataclasses import dataclass, field

from autograder.intake.entries import Entry
from autograder.roster.origins import Origin


@dataclass
class Submission:
    """`kept` are earlier attempts and receipts, which are stored but not graded."""

    origin: Origin
    files: list[Entry]
    kept: list[Entry] = field(default_factory=list)
    link: str = ""
