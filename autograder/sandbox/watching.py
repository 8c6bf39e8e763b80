"""A running worker, and the limits that are kept by looking at it ten times a second."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Literal

from autograder.files import MB
from autograder.limits import Limits
from autograder.sandbox import usage
from autograder.sandbox.scratch import Scratch

Excess = Literal["time", "memory", "processes", "files"]
GRACE_SECONDS = 4  # From an interrupt to the kill. nbgrader waits as long.
_MOST_STRETCH = 4


@dataclass
class Alarm:
    """Time spent waiting for a core does not count, so that a busy machine fails nobody."""

    pid: int
    seconds: float

    def __post_init__(self) -> None:
        self._start, self._queued = time.monotonic(), usage.seconds_queued(self.pid)

    @property
    def is_due(self) -> bool:
        passed = time.monotonic() - self._start
        if passed <= self.seconds:
            return False
        queued = usage.seconds_queued(self.pid) - self._queued
        return passed - queued > self.seconds or passed > self.seconds * _MOST_STRETCH


@dataclass(eq=False)
class Worker:
    """It is interrupted at its `alarm`, and killed at its `deadline`."""

    reader: IO[bytes]
    writer: IO[bytes]
    scratch: Scratch
    pid: int
    limits: Limits
    interrupt: Callable[[], None]
    kill: Callable[[], None]
    wait: Callable[[], int]
    deadline: float = math.inf
    alarm: Alarm | None = None
    was_interrupted: bool = False
    killed_for: Excess | None = None

    def enforce_limits(self) -> None:
        self.killed_for = self.killed_for or self._excess()
        alarm = self.alarm
        if self.killed_for:
            self.kill()
        elif alarm and alarm.is_due:
            self.was_interrupted = True
            self.alarm = None
            self.deadline = min(self.deadline, time.monotonic() + GRACE_SECONDS)
            self.interrupt()

    def _excess(self) -> Excess | None:
        if time.monotonic() > self.deadline:
            return "time"
        # On Linux, the system itself holds a lone process to its memory. On Windows, the job object does it all.
        if os.name == "posix" and (self.limits.processes or not usage.HAS_PROC):
            group = usage.group_of(self.pid)
            if len(group) > self.limits.processes + 1:
                return "processes"
            if usage.use_more_memory_than(group, self.limits.memory_mb * MB):
                return "memory"
        return "files" if self.scratch.has_grown_by(2 * self.limits.file_mb * MB) else None
