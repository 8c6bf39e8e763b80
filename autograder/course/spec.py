"""What course.toml and nbgrader_config.py say that bears on an assignment's marks, as plain data."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.course.edition import CustomRules
from autograder.limits import CELL_LIMITS, Limits
from autograder.notebooks.regions import Delimiters

# What students see of hidden tests: what they print and compare, or that and their code.
ShowHidden = Literal["output", "tests"]


@dataclass(frozen=True)
class CellRules:
    """How nbgrader would run and score cells. `timeouts` are for single cells, by key, and None is no limit.

    `ignored_stderr` is the pattern of messages that cost nothing. `students_files` are not replaced by the
    instructor's.
    """

    timeout: float | None = 30
    timeouts: dict[str, float | None] = field(default_factory=dict)
    skip_tag: str = "skip-execution"
    kernel: str = ""
    ignored_stderr: str = ""
    max_lines: int = 1000
    students_files: tuple[str, ...] = ()


@dataclass(frozen=True)
class Spec:
    """`limits` hold under checks, and `cell_limits` for cells. `readable` folders are opened to students' code."""

    id: str
    title: str
    limits: Limits
    points: tuple[tuple[str, float], ...] = ()
    cell_limits: Limits = CELL_LIMITS
    rules: CellRules = field(default_factory=CellRules)
    delimiters: Delimiters = Delimiters()
    readable: tuple[str, ...] = ()
    show_hidden: ShowHidden | None = None
    custom_rules: CustomRules = field(default_factory=dict, repr=False)  # What they change is hashed, and not these.
