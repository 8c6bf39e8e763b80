"""Landlock: a worker reads the Python installation, and writes only its scratch folder."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_net, get_supported_scope
from py_landlock.prctl import set_no_new_privs

from autograder.sandbox.plan import Plan

# Only seccomp decides whether a worker may start a program.
READ_FILE = AccessFs.READ_FILE | AccessFs.EXECUTE
READ = READ_FILE | AccessFs.READ_DIR
WRITE = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
MANAGE = AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.MAKE_SYM | AccessFs.REFER
OWN = READ | WRITE | MANAGE | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR

_FOR_LIBRARIES = """
/usr/lib /usr/lib64 /lib /lib64 /etc/ld.so.cache /usr/share/zoneinfo /etc/localtime /etc/mime.types /etc/os-release
/usr/share/fonts /usr/local/share/fonts /dev/urandom /dev/random /dev/zero
/proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup
""".split()  # noqa: SIM905
_FOR_PROGRAMS = """
/bin /usr/bin /usr/libexec /usr/share /usr/include /usr/local/bin /usr/local/lib
/etc/alternatives /etc/fonts /etc/passwd /etc/group /etc/nsswitch.conf /etc/ssl/certs /etc/ssl/openssl.cnf
/etc/debian_version /etc/gitconfig /etc/lsb-release /etc/timezone /etc/matplotlibrc /var/cache/fontconfig
""".split()  # noqa: SIM905
_IN_AN_ENVIRONMENT = ["bin", "share", "include", "ssl", "etc/fonts", "pyvenv.cfg"]

Grant = tuple[str, int]


class Landlock:
    """Two layers. The first cuts out what is hidden, and is inherited. The second is each worker's own."""

    def __init__(self) -> None:
        version = landlock.ABIVersion(landlock.get_abi_version())
        self._handled = int(get_supported_fs(version))
        self._ruleset = landlock.RulesetAttr(self._handled, get_supported_net(version), get_supported_scope(version))
        self.left_open = [] if self._handled & AccessFs.TRUNCATE else ["student code can empty your files"]
        self.contains_signals = bool(get_supported_scope(version))
        self._common: list[Grant] = []

    def restrict_server(self, plan: Plan, scratch_root: Path, own_folders: list[str]) -> None:
        """Workers may also write in `own_folders`."""
        hidden = _existing([*plan.hidden, *(os.path.join(folder, "autograder") for folder in sys.path)])
        trees = _outermost(_installation() + (_programs() if plan.kind == "shell" else []))
        opened = _existing(plan.readable)
        writable = [(os.devnull, int(AccessFs.READ_FILE | WRITE)), *((folder, int(OWN)) for folder in own_folders)]
        self._common = [*map(_readable, trees + opened), *writable]
        grants = [grant for tree in trees + opened for grant in _without(tree, hidden)]
        scratch = [(str(scratch_root), int(OWN)), (str(scratch_root.parent), int(AccessFs.REMOVE_DIR))]
        self._restrict([*grants, *writable, *scratch, ("/proc", int(READ))])

    def restrict_worker(self, scratch: str) -> None:
        self._restrict([*self._common, (scratch, int(OWN)), ("/proc/self", int(READ))])

    def _restrict(self, grants: list[Grant]) -> None:
        set_no_new_privs()
        ruleset = landlock.create_ruleset(self._ruleset)
        for path, access in grants:
            try:
                descriptor = os.open(path, os.O_PATH)
            except (FileNotFoundError, PermissionError):
                continue
            landlock.add_rule(ruleset, landlock.PathBeneathAttr(access & self._handled, descriptor))
            os.close(descriptor)
        landlock.restrict_self(ruleset, None)
        os.close(ruleset)


def prepare() -> Landlock | None:
    try:
        return Landlock()
    except (landlock.LandlockError, OSError):
        return None


def _installation() -> list[Path]:
    """Not simply sys.path: an editable install puts the whole course there."""
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(), *_FOR_LIBRARIES]
    folders += [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    folders += [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages", "lib-dynload"))]
    return _existing(folders)


def _programs() -> list[Path]:
    own = [os.path.join(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in _IN_AN_ENVIRONMENT]
    return _existing([*_FOR_PROGRAMS, *own, sys.executable])


def _existing(paths: Iterable[str]) -> list[Path]:
    return [Path(path).resolve() for path in paths if os.path.exists(path)]


def _outermost(paths: list[Path]) -> list[Path]:
    found = set(paths)
    return sorted(path for path in found if found.isdisjoint(path.parents))


def _readable(path: Path) -> Grant:
    return str(path), int(READ if path.is_dir() else READ_FILE)


def _without(tree: Path, hidden: list[Path]) -> Iterator[Grant]:
    """Landlock can only allow, so a tree with something hidden in it is allowed piece by piece."""
    inside = [path for path in hidden if path.is_relative_to(tree)]
    if not inside:
        yield _readable(tree)
    elif tree not in inside:
        yield str(tree), int(AccessFs.READ_DIR)
        for child in tree.iterdir():
            yield from () if child.is_symlink() else _without(child, inside)
