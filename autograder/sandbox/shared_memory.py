"""A /dev/shm of the workers' own. `multiprocessing` needs one, and the machine's holds other programs' data."""

import ctypes
import os
import shutil
from contextlib import suppress
from pathlib import Path

FOLDER = "/dev/shm"
_NEW_MOUNTS, _NEW_USER = 0x20000, 0x10000000
_PRIVATE_TREE = 0x4000 | 0x40000
_OPTIONS = b"size=512m,nr_inodes=10000"


def make_private() -> bool:
    """Says whether the system allowed it. It must be called before any thread starts."""
    libc, user, group = ctypes.CDLL(None), os.getuid(), os.getgid()
    if libc.unshare(_NEW_MOUNTS) != 0 and not (_can_map(libc, user, group) and _as_namespace_owner(libc, user, group)):
        return False
    if libc.mount(None, b"/", None, ctypes.c_ulong(_PRIVATE_TREE), None) != 0:
        return False
    return bool(libc.mount(b"tmpfs", FOLDER.encode(), b"tmpfs", ctypes.c_ulong(0), _OPTIONS) == 0)


def _can_map(libc: ctypes.CDLL, user: int, group: int) -> bool:
    """Tried in a child: some systems grant the namespace but not the user's id in it, and there is no way back."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    os._exit(0 if _as_namespace_owner(libc, user, group) else 1)


def _as_namespace_owner(libc: ctypes.CDLL, user: int, group: int) -> bool:
    if libc.unshare(_NEW_USER | _NEW_MOUNTS) != 0:
        return False
    try:
        for name, text in {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}.items():
            Path("/proc/self", name).write_text(text, "ascii")
    except OSError:
        return False
    return True


def empty() -> None:
    """Only for the private one."""
    for path in Path(FOLDER).iterdir():
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()
