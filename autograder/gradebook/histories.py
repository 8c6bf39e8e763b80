"""All that one student has handed in, and whose it is."""

from dataclasses import dataclass, field

from autograder.gradebook.attempts import Attempt
from autograder.gradebook.doubts import Doubt
from autograder.gradebook.journal import Entry
from autograder.roster.origins import Origin, safe_id
from autograder.roster.people import Person
from autograder.roster.words import tokens


@dataclass(eq=False)
class History:
    """`attempts` are oldest first, without copies, and `attempt_ids` are those of every copy.

    A teammate who handed in nothing has their team's attempts. `teams` are the students whose work names this one.
    `ignored` are those of the attempts that are left out, and `senders` has every copy under the name that it came by.
    `former_ids` are of folders in which this student's work once lay among others'.
    """

    origin: Origin
    attempts: list[Attempt]
    counted: Attempt
    attempt_ids: set[str]
    person: Person | None = None
    is_ignored: bool = False
    teams: list["History"] = field(default_factory=list)
    former_ids: set[str] = field(default_factory=set)
    ignored: list[Attempt] = field(default_factory=list)
    senders: dict[str, list[Attempt]] = field(default_factory=dict)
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

    def entry(self, kind: str, value: object) -> Entry:
        """For a mark or decision about this student's counting attempt."""
        teammate = self.teammate_key if self.origin.teammate_of else ""
        return Entry(kind, value, self.student, self.counted.id, teammate, content=self.counted.content)


def teammate_key(person: Person) -> str:
    """The same for every roster's spelling of the name."""
    return safe_id("_".join(sorted(tokens(person.name)) or person.ids[:1]))
