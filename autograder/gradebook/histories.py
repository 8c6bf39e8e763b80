"""All that one student has handed in, and whose it is."""

from dataclasses import dataclass, field

from autograder.gradebook.attempts import Attempt
from autograder.gradebook.doubts import Doubt
from autograder.gradebook.events import Work
from autograder.platforms.base import Origin, safe_id
from autograder.platforms.people import Person
from autograder.words import tokens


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
