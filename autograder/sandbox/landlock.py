"""Landlock: a worker reads the Python installation, and writes only its scratch folder."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_net, get_supported_scope
from py_landlock.prctl import set_no_new_privs

READ = AccessFs.READ_FILE | AccessFs.READ_DIR
WRITE = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
MANAGE = AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR | AccessFs.REFER
# What extension modules load.
_SYSTEM = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/urandom"]

Grant = tuple[str, int]


class Landlock:
    """Two layers. The first cuts out what is hidden, and is inherited. The second is each worker's own."""

    def __init__(self) -> None:
        version = landlock.ABIVersion(landlock.get_abi_version())
        self._handled = int(get_supported_fs(version))
        self._ruleset = landlock.RulesetAttr(self._handled, get_supported_net(version), get_supported_scope(version))
        self.left_open = [] if self._handled & AccessFs.TRUNCATE else ["student code can empty your files"]
        self._trees = _installation()
        self._common = [*map(_readable, self._trees), (os.devnull, int(AccessFs.READ_FILE | WRITE))]

    def hide(self, hidden: list[Path], scratch_root: Path) -> None:
        packages = [Path(folder, "autograder") for folder in sys.path]
        hidden = [path.resolve() for path in hidden + packages if path.exists()]
        grants = [grant for tree in self._trees for grant in _without(tree, hidden)]
        scratch = [
            (str(scratch_root), int(READ | WRITE | MANAGE)),
            (str(scratch_root.parent), int(AccessFs.REMOVE_DIR)),
        ]
        self._restrict([*grants, self._common[-1], *scratch])

    def apply(self, scratch: str) -> None:
        self._restrict([*self._common, (scratch, int(READ | WRITE | MANAGE))])

    def _restrict(self, grants: list[Grant]) -> None:
        set_no_new_privs()
        ruleset = landlock.create_ruleset(self._ruleset)
        for path, access in grants:
            descriptor = os.open(path, os.O_PATH)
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
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(), *_SYSTEM]
    folders += [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    folders += [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages", "lib-dynload"))]
    found = {Path(folder).resolve() for folder in folders if os.path.exists(folder)}
    return sorted(path for path in found if found.isdisjoint(path.parents))


def _readable(path: Path) -> Grant:
    return str(path), int(READ if path.is_dir() else AccessFs.READ_FILE)


def _without(tree: Path, hidden: list[Path]) -> Iterator[Grant]:
    """Landlock can only allow, so a tree with something hidden in it is allowed piece by piece."""
    inside = [path for path in hidden if path.is_relative_to(tree)]
    if not inside:
        yield _readable(tree)
    elif tree not in inside:
        yield str(tree), int(AccessFs.READ_DIR)
        for child in tree.iterdir():
            yield from () if child.is_symlink() else _without(child, inside)
