"""What only the instructor can settle."""

from dataclasses import dataclass, field
from typing import Literal

Hold = Literal["never", "unless allowed", "always"]


@dataclass(frozen=True)
class Choice:
    """A decision that settles a doubt. A `value` in capitals is for the instructor to fill in."""

    kind: str
    value: str = ""


@dataclass
class Doubt:
    """`subject` is a student or a question. `holds` says when the doubt keeps that student out of an export."""

    subject: str
    text: str
    choices: list[Choice] = field(default_factory=list)
    holds: Hold = "never"
