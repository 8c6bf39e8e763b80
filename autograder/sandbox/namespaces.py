"""Linux namespaces: a private /dev/shm for shells and, without Landlock, a root folder with only the allowed paths."""

import ctypes
import errno
import os
import re
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from autograder.sandbox.plan import Reach

_NEW_MOUNTS, _NEW_USER, _NEW_NETWORK = 0x20000, 0x10000000, 0x40000000
_READ_ONLY, _REMOUNT, _BIND, _WHOLE_TREE, _PRIVATE = 0x1, 0x20, 0x1000, 0x4000, 0x40000
_KEPT_FLAGS = 0x2 | 0x4 | 0x8  # nosuid, nodev and noexec, which a namespace's owner may not take off a mount.
_PR_SET_NO_NEW_PRIVS, _CAPABILITIES_V3 = 38, 0x20080522
_OWN = "/.own"
_libc = ctypes.CDLL(None, use_errno=True)
SHARED_MEMORY = "/dev/shm"


@cache
def enter() -> bool:
    """Enters a new mount namespace, and returns whether that worked. Call it before any thread starts."""
    user, group = os.getuid(), os.getgid()
    if _libc.unshare(_NEW_MOUNTS) != 0 and not (_can_map(user, group) and _as_namespace_owner(user, group)):
        return False
    return bool(_libc.mount(None, b"/", None, ctypes.c_ulong(_WHOLE_TREE | _PRIVATE), None) == 0)


def _can_map(user: int, group: int) -> bool:
    """Whether the user's id can be mapped in a user namespace. It tries in a child, since entering is final."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    os._exit(0 if _as_namespace_owner(user, group) else 1)


def _as_namespace_owner(user: int, group: int) -> bool:
    if _libc.unshare(_NEW_USER | _NEW_MOUNTS) != 0:
        return False
    try:
        for name, text in {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}.items():
            Path("/proc/self", name).write_text(text, "ascii")
    except OSError:
        return False
    return True


def mount_empty(folder: str | Path, options: str = "size=1m") -> None:
    _require(_libc.mount(b"tmpfs", os.fsencode(folder), b"tmpfs", ctypes.c_ulong(0), options.encode()))


class OwnRoot:
    def restrict_server(self, reach: Reach, scratch_root: Path, own_folders: list[str]) -> None:
        root, scratch = Path(tempfile.mkdtemp(dir=scratch_root)), scratch_root.resolve()
        mount_empty(root)
        for name in [*reach.named, str(scratch_root)]:
            _copy_links(Path(name).absolute(), root)
        # /proc would lead back out, through any other process's root.
        for tree in sorted(
            tree for tree in reach.trees if not tree.is_relative_to("/proc") and tree.parts[1:2] != ("sys",)
        ):
            _bind(tree, _inside(root, tree), _WHOLE_TREE)
            _make_read_only(_inside(root, tree))
            for hidden in (path for path in reach.hidden if path.is_relative_to(tree) and path.is_dir()):
                mount_empty(_inside(root, hidden))
                _make_read_only(_inside(root, hidden))
        for mount in _mounts_in(root):  # Mounts nested inside a bound tree are still writable.
            if os.path.exists(mount):
                _make_read_only(mount, may_be_covered=True)
        for path in (scratch, Path(os.devnull), *map(Path, own_folders)):
            _bind(path, _inside(root, path))
        _inside(root, Path(_OWN)).mkdir()
        _make_read_only(root)
        _libc.unshare(_NEW_NETWORK)  # If this is refused, seccomp may still do it, and the self-test will tell.
        os.chroot(root)
        os.chdir(scratch)
        self._scratch_root = scratch

    def restrict_worker(self, scratch: str) -> None:
        """Hides the other scratch folders, and drops the capability to mount."""
        own = Path(scratch).resolve()
        _require(_libc.unshare(_NEW_MOUNTS))
        _bind(own, Path(_OWN))
        mount_empty(self._scratch_root)
        _bind(Path(_OWN), own)
        _make_read_only(self._scratch_root)
        os.chdir(own)
        _require(_libc.prctl(_PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))))
        _require(_libc.capset((ctypes.c_uint32 * 2)(_CAPABILITIES_V3, 0), (ctypes.c_uint32 * 6)()))


def prepare() -> OwnRoot | None:
    return OwnRoot() if enter() else None


def _inside(root: Path, path: Path) -> Path:
    return root / path.relative_to("/")


def _copy_links(path: Path, root: Path, depth: int = 0) -> None:
    """Recreates under `root` each symlink on the way to a path, such as /lib to /usr/lib."""
    for part in [*reversed(path.parents), path] if depth < 8 and os.path.exists(path) else []:
        if part.is_symlink():
            link = part.parent.resolve() / part.name
            _inside(root, link.parent).mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                _inside(root, link).symlink_to(link.readlink())
            _copy_links(link.parent / link.readlink(), root, depth + 1)


def _bind(source: Path, target: Path, flags: int = 0) -> None:
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        (target.mkdir if source.is_dir() else target.touch)()
    _require(_libc.mount(os.fsencode(source), os.fsencode(target), None, ctypes.c_ulong(_BIND | flags), None))


def _mounts_in(root: Path) -> list[Path]:
    fields = [line.split(b" ")[4] for line in Path("/proc/self/mountinfo").read_bytes().splitlines()]
    names = [re.sub(rb"\\([0-7]{3})", lambda escape: bytes([int(escape[1], 8)]), field) for field in fields]
    return [path for path in map(Path, map(os.fsdecode, names)) if root.resolve() in path.parents]


def _make_read_only(mount: Path, may_be_covered: bool = False) -> None:
    flags = _REMOUNT | _BIND | _READ_ONLY | (os.statvfs(mount).f_flag & _KEPT_FLAGS)
    status = _libc.mount(None, os.fsencode(mount), None, ctypes.c_ulong(flags), None)
    if not (may_be_covered and ctypes.get_errno() == errno.EINVAL):
        _require(status)


def _require(status: int) -> None:
    if status != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def make_shared_memory_private() -> bool:
    """Mounts a new /dev/shm for `multiprocessing`, hiding the machine's. Returns whether that worked."""
    with suppress(OSError):
        if enter():
            mount_empty(SHARED_MEMORY, "size=512m,nr_inodes=10000")
            return True
    return False


def empty_shared_memory() -> None:
    """Deletes everything in /dev/shm. Call it only once that is private."""
    for path in Path(SHARED_MEMORY).iterdir():
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()
