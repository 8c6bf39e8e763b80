"""What the checks conclude about one step, as plain data."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.checks.failures import Finding

Status = Literal["passed", "failed", "not_attempted", "needs_review", "pending"]
SLIP_COST = 0.2  # The share of a step's points.


@dataclass
class GroupResult:
    """The verdict on one check or one group of cases. Each has an equal share of the step's points.

    One that fails only on unconfirmed cases `waits_on` a ruling about those.
    """

    title: str
    status: Literal["passed", "failed", "needs_review", "untested"]
    waits_on: list[str] = field(default_factory=list)


@dataclass
class Chart:
    title: str
    bars: dict[str, float]


@dataclass
class Repair:
    """The student's whole function or cell with a change that makes it pass. It is for the instructor only.

    `change` has the lines that differ, each after a - or a +.
    """

    cell: int
    line: int
    source: str
    change: str = ""


@dataclass
class StepResult:
    status: Status
    score: float
    max_score: float
    mistakes: list[str] = field(default_factory=list)
    message: str = ""
    groups: list[GroupResult] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    hit_clock: bool = False
    graded_lines: list[tuple[int, int, int]] = field(default_factory=list)  # cell, first line, last line
    repair: Repair | None = None
    slips: int = 0  # How many slips were mended to judge this step, and are charged to it.
    unconfirmed: dict[str, Finding] = field(default_factory=dict)  # For each case that a group waits on.
