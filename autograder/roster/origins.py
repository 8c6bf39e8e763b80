"""Who handed what in, and when, as far as a download tells."""

import re
import unicodedata
from dataclasses import dataclass, field


@dataclass
class Origin:
    """`student` names the folders. `ids` are what a roster may know them by, the likeliest first.

    `submitted_at` is in ISO form, without an offset where the platform gives none. `upload_prefix` starts the name
    under which the platform takes feedback back. `order` is a platform's own id for the attempt, which grows with time.
    """

    student: str
    name: str = ""
    platform: str = ""
    ids: list[str] = field(default_factory=list)
    submitted_at: str = ""
    flagged_late: bool = False
    upload_prefix: str = ""
    teammate_of: str = ""
    notes: list[str] = field(default_factory=list)
    order: int = 0


def safe_id(text: str) -> str:
    """A student's id as a folder name that every system, and nbgrader's patterns, take literally."""
    slug = re.sub(r"[^\w.@-]+", "_", unicodedata.normalize("NFC", text)).strip("._-@")
    slug = slug.encode()[:100].decode(errors="ignore").rstrip(".")
    return f"{slug}_" if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)", slug) else slug or "student"


def endings(text: str, separator: str) -> list[str]:
    """The text, and what follows each separator in it: the places where a username may start."""
    parts = text.split(separator)
    return [separator.join(parts[start:]) for start in range(len(parts))]


def plain_origin(name: str) -> Origin:
    return Origin(safe_id(name), ids=[name])
