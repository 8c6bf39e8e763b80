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


def seconds_queued(pid: int) -> float:
    """Returns how long a process has waited for a core, or 0 outside Linux. psutil does not report this."""
    try:
        with open(f"/proc/{pid}/schedstat", "rb", buffering=0) as file:
            return int(file.read(100).split()[1]) / 1e9
    except (OSError, IndexError, ValueError):
        return 0


def _total(pids: list[int], measure: Callable[[psutil.Process], int]) -> int:
    """Returns the sum of a measure over the processes that still exist."""
    total = 0
    for pid in pids:
        with suppress(psutil.Error, OSError):
            total += measure(psutil.Process(pid))
    return total
