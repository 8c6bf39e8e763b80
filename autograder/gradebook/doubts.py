"""A question that only the instructor can settle, and the decisions that would."""

from dataclasses import dataclass, field
from enum import IntEnum

from autograder.gradebook.events import Verb


class Hold(IntEnum):
    """When a doubt keeps its student out of an export."""

    NEVER = 0
    UNLESS_ALLOWED = 1  # By --allow-pending.
    ALWAYS = 2


@dataclass(frozen=True)
class Choice:
    """A decision that settles a doubt. If it needs a value and has none, the instructor fills that in."""

    verb: Verb
    value: str = ""


@dataclass
class Doubt:
    """`subject` is a student's id or a step's name."""

    subject: str
    text: str
    choices: list[Choice] = field(default_factory=list)
    holds: Hold = Hold.NEVER
    steps: list[str] = field(default_factory=list)  # Those whose work is under review.
    case: str = ""  # If it is about an unconfirmed case of the step that is its subject.
    students: list[str] = field(default_factory=list)  # Those who wait on that, one for each way of failing it.
    told: str = ""  # What the student was told of it, for where that work is not shown.

    def __str__(self) -> str:
        return f"{self.text} The student was told: “{self.told}”" if self.told else self.text
