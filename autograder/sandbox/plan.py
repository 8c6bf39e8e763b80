"""What a launcher's workers are for."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["harness", "shell"]


@dataclass(frozen=True)
class Plan:
    """A harness worker answers the checks' requests. A shell worker runs cells, and may start programs.

    `preload` names the modules to import before the fork. `hidden` paths stay unreadable even inside the Python
    installation, and `readable` ones are opened to the workers. The layers of confinement that are named in
    `without` have been found not to work here.
    """

    kind: Kind = "harness"
    preload: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    readable: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)
