"""One handing in, as it was received, and which of a student's counts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import PurePosixPath

from autograder.files import digest
from autograder.gradebook.submissions import StoredFile
from autograder.platforms import platform_of
from autograder.platforms.base import Origin
from autograder.roster.names import Names

InUtc = Callable[[datetime], datetime]
_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass
class Attempt:
    """`place` is where it lay within its `download`. `downloaded` is that file's or folder's date, in nanoseconds."""

    origin: Origin
    files: list[StoredFile]
    exchange_files: list[StoredFile] = field(default_factory=list)
    names: Names = field(default_factory=Names)
    download: str = ""
    place: str = ""
    downloaded: int = 0

    @cached_property
    def content(self) -> str:
        """The same for the same files under any names."""
        return digest(sorted(map(content_of, self.files)))

    @cached_property
    def id(self) -> str:
        origin = self.origin
        return digest(origin.student, origin.submitted_at, origin.order, self.content, self.path)

    @cached_property
    def handing_in(self) -> str:
        """Unlike the id, it is the same in every download."""
        origin = self.origin
        return digest(origin.student, origin.order, self.content, "" if origin.platform else self.place)

    @property
    def path(self) -> str:
        is_one_file = self.download.endswith(f"/{self.place}")
        return self.download if is_one_file else f"{self.download}/{self.place}".removesuffix("/")

    def time(self, in_utc: InUtc) -> datetime | None:
        return in_utc(datetime.fromisoformat(self.origin.submitted_at)) if self.origin.submitted_at else None


def content_of(file: StoredFile) -> str:
    return PurePosixPath(file.copy).parent.name if file.copy else file.problem


def in_order(attempts: list[Attempt], in_utc: InUtc) -> list[Attempt]:
    """Oldest first: by time, else by the platform's ids, else by the download's date. Copies of one stand once."""
    in_course = [attempt for attempt in attempts if platform_of(attempt.origin).overwrites_attempts]
    present = max(in_course, key=lambda attempt: attempt.downloaded, default=None)  # What lies in submitted/ now.
    dated = {attempt.content for attempt in attempts if attempt.origin.submitted_at or attempt.origin.order}
    # A copy that has lost its time must not stand in for the one that has it.
    kept = [each for each in attempts if each.origin.submitted_at or each.origin.order or each.content not in dated]
    kept = [*kept, present] if present and present not in kept else kept

    def rank(attempt: Attempt) -> tuple[object, ...]:
        is_replaced = attempt in in_course and attempt is not present
        return not is_replaced, attempt.time(in_utc) or _NEVER, attempt.origin.order, attempt.downloaded, attempt.id

    latest = {(each.content, each.time(in_utc), each.origin.order): each for each in sorted(kept, key=rank)}
    return sorted(latest.values(), key=rank)


def is_known_to_be_later(attempt: Attempt, other: Attempt, in_utc: InUtc) -> bool:
    """Whether more than the downloads' dates says so."""
    ours, theirs = attempt.time(in_utc), other.time(in_utc)
    if attempt.content == other.content or attempt.path == other.path:
        return True
    if ours and theirs:
        return ours > theirs
    return attempt.origin.order > other.origin.order > 0
