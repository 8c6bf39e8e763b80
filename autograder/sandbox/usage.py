"""Measures a worker and the processes that it started: on Linux through /proc, and elsewhere through psutil."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

HAS_PROC = sys.platform == "linux"


def group_of(leader: int) -> list[int]:
    if not HAS_PROC:
        return [process.pid for process in _family(leader)]
    members = []
    for name in os.listdir("/proc") if os.path.isdir("/proc") else []:
        with suppress(OSError):
            if name.isdigit() and os.getpgid(int(name)) == leader:
                members.append(int(name))
    return members


def use_more_memory_than(processes: list[int], most_bytes: int) -> bool:
    if not HAS_PROC:
        return sum(map(_resident_bytes, processes)) > most_bytes
    # The resident size is quick to read, but counts a shared page once for each process.
    if sum(_kilobytes(pid, "status", "VmRSS") for pid in processes) * 1024 <= most_bytes:
        return False
    return sum(_kilobytes(pid, "smaps_rollup", "Pss") for pid in processes) * 1024 > most_bytes


def address_space() -> int:
    """This process's, in bytes."""
    return _kilobytes(os.getpid(), "status", "VmSize") * 1024


def seconds_queued(pid: int) -> float:
    """How long a process has waited for a core, which is the machine's doing and not its own."""
    try:
        with open(f"/proc/{pid}/schedstat", "rb", buffering=0) as file:
            return int(file.read(100).split()[1]) / 1e9
    except (OSError, IndexError, ValueError):
        return 0


def _kilobytes(pid: int, file: str, field: str) -> int:
    try:
        found = re.search(rf"(?m)^{field}:\s*(\d+)", Path(f"/proc/{pid}/{file}").read_text("latin-1"))
    except OSError:
        return 0
    return int(found[1]) if found else 0


def _family(leader: int) -> list[Any]:
    import psutil

    try:
        process = psutil.Process(leader)
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def _resident_bytes(pid: int) -> int:
    import psutil

    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.Error:
        return 0
