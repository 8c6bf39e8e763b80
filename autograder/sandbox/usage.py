"""Measures what the kernel's own limits cannot cap for one worker: its files in total, and its processes."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

MAX_FILES = 1_000


def fills(folder: str, most_bytes: int) -> bool:
    waiting, files, size = [folder], 0, 0
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                files, size = files + 1, size + entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                if files > MAX_FILES or size > most_bytes:
                    return True
    return False


def group_size(leader: int) -> int:
    size = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            size += os.getpgid(int(process.name)) == leader
    return size


def remove(folder: str) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.path.exists(folder) and os.name == "posix":  # It is very deep, or was made without permissions.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True)
