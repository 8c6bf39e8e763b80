"""Attempts as they were received, and each student's history of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from autograder.files import digest
from autograder.gradebook.doubts import Doubt
from autograder.gradebook.events import Work
from autograder.gradebook.submissions import StoredFile
from autograder.platforms import platform_of
from autograder.platforms.base import Origin, safe_id
from autograder.platforms.people import Person
from autograder.roster.names import Names
from autograder.words import tokens

InUtc = Callable[[datetime], datetime]
_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass
class Attempt:
    """One submission as received. `place` is its path within the `download`, and `downloaded` its mtime in ns."""

    origin: Origin
    files: list[StoredFile]
    exchange_files: list[StoredFile] = field(default_factory=list)
    names: Names = field(default_factory=Names)
    download: str = ""
    place: str = ""
    downloaded: int = 0

    @cached_property
    def content(self) -> str:
        """A hash of the files' contents, whatever they are called."""
        return digest(sorted(map(content_of, self.files)))

    @cached_property
    def id(self) -> str:
        origin = self.origin
        return digest(origin.student, origin.submitted_at, origin.order, self.content, self.path)

    @cached_property
    def handing_in(self) -> str:
        """An id that, unlike `id`, is the same in every download that holds this attempt."""
        origin = self.origin
        return digest(origin.student, origin.order, self.content, "" if origin.platform else self.place)

    @property
    def path(self) -> str:
        is_one_file = self.download.endswith(f"/{self.place}")
        return self.download if is_one_file else f"{self.download}/{self.place}".removesuffix("/")

    def time(self, in_utc: InUtc) -> datetime | None:
        return in_utc(datetime.fromisoformat(self.origin.submitted_at)) if self.origin.submitted_at else None


def content_of(file: StoredFile) -> str:
    return file.copy.rsplit("/", 2)[-2] if file.copy else file.problem


def in_order(attempts: list[Attempt], in_utc: InUtc) -> list[Attempt]:
    """Sorts attempts oldest first, by time, else the platform's ids, else the download's date, and drops copies."""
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
    """Whether `attempt` came after `other`, on better evidence than the dates of their downloads."""
    ours, theirs = attempt.time(in_utc), other.time(in_utc)
    if attempt.content == other.content or attempt.path == other.path:
        return True
    if ours and theirs:
        return ours > theirs
    return attempt.origin.order > other.origin.order > 0


@dataclass(eq=False)
class History:
    """A teammate who handed in nothing has a history too, with their team's attempts."""

    origin: Origin
    attempts: list[Attempt]  # Oldest first, without copies.
    counted: Attempt
    attempt_ids: set[str]  # Of every copy.
    person: Person | None = None
    is_ignored: bool = False
    teams: list["History"] = field(default_factory=list)  # The students whose work names this one.
    former_ids: set[str] = field(default_factory=set)  # Of folders that were once taken for one student's.
    ignored: list[Attempt] = field(default_factory=list)  # The attempts that are left out.
    senders: dict[str, list[Attempt]] = field(default_factory=dict)  # Every copy, by the name that it came under.
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def student(self) -> str:
        return self.origin.student

    @property
    def name(self) -> str:
        return (self.person.name if self.person else "") or self.origin.name

    @property
    def wanted(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt not in self.ignored] or self.attempts

    @property
    def teammate_key(self) -> str:
        return teammate_key(self.person) if self.person else ""

    @property
    def known_as(self) -> list[str]:
        person = [self.person.name, *self.person.ids] if self.person else []
        labels = [attempt.origin.student for attempt in self.attempts] if not self.origin.teammate_of else []
        return [self.student, self.origin.name, *self.origin.ids, *labels, *self.senders, *person]

    @property
    def work(self) -> Work:
        """The subject for an event about the attempt that counts."""
        teammate = self.teammate_key if self.origin.teammate_of else ""
        return Work(self.student, self.counted.id, teammate, content=self.counted.content)


def teammate_key(person: Person) -> str:
    """An id for a teammate, which is the same however a roster spells their name."""
    return safe_id("_".join(sorted(tokens(person.name)) or person.ids[:1]))
