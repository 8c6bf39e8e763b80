"""Measures the memory and waiting time of a worker and the processes that it started."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress

import psutil

HAS_PROC = sys.platform == "linux"


def group_of(leader: int) -> list[int]:
    """Returns the pids in a worker's process group. Unlike its descendants, they include orphans. POSIX only."""
    members = []
    for pid in psutil.pids():
        with suppress(OSError):
            if os.getpgid(pid) == leader:
                members.append(pid)
    return members


def use_more_memory_than(pids: list[int], most_bytes: int) -> bool:
    # RSS is quick to read, but counts a shared page once for each process. PSS does not, and only Linux has it.
    if _total(pids, lambda process: process.memory_info().rss) <= most_bytes:
        return False
    return not HAS_PROC or _total(pids, lambda process: process.memory_full_info().pss) > most_bytes


def address_space() -> int:
    """Returns this process's virtual memory size, in bytes."""
    return _total([os.getpid()], lambda process: process.memory_info().vms)


class QueueTime:
    """Adds up how long a worker's threads and child processes wait for a core. Only Linux reports this."""

    def __init__(self, leader: int) -> None:
        self._leader, self._seconds = leader, 0.0
        self._seen: dict[str, float] | None = None

    def sample(self) -> float:
        """Returns the seconds waited since the first sample. Processes wait side by side, so the longest counts."""
        processes = [_seconds_queued(pid) for pid in group_of(self._leader)] if HAS_PROC else []
        if (seen := self._seen) is not None:
            waits = (sum(max(now - seen.get(id, 0), 0) for id, now in threads.items()) for threads in processes)
            self._seconds += max(waits, default=0)
        self._seen = (seen or {}) | {id: now for threads in processes for id, now in threads.items()}
        return self._seconds


def _seconds_queued(pid: int) -> dict[str, float]:
    """Returns how long each living thread of a process has waited for a core, by id. psutil does not report this."""
    seconds = {}
    with suppress(OSError):
        for id in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError, IndexError, ValueError), open(f"/proc/{pid}/task/{id}/schedstat", "rb") as file:
                seconds[id] = int(file.read(100).split()[1]) / 1e9
    return seconds


def _total(pids: list[int], measure: Callable[[psutil.Process], int]) -> int:
    """Returns the sum of a measure over the processes that still exist."""
    total = 0
    for pid in pids:
        with suppress(psutil.Error, OSError):
            total += measure(psutil.Process(pid))
    return total
