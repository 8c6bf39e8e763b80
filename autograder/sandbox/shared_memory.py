"""A /dev/shm of the workers' own. `multiprocessing` needs one, and the machine's holds other programs' data."""

import shutil
from contextlib import suppress
from pathlib import Path

from autograder.sandbox import namespaces

FOLDER = "/dev/shm"


def make_private() -> bool:
    """Says whether the system allowed it. It must be called before any thread starts."""
    with suppress(OSError):
        if namespaces.enter():
            namespaces.mount_empty(FOLDER, "size=512m,nr_inodes=10000")
            return True
    return False


def empty() -> None:
    """Only for the private one."""
    for path in Path(FOLDER).iterdir():
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()
