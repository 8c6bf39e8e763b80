"""Landlock: a worker reads the Python installation, and writes only its scratch folder."""

import os
from collections.abc import Iterator
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_net, get_supported_scope
from py_landlock.prctl import set_no_new_privs

from autograder.sandbox.plan import Reach

# Only seccomp decides whether a worker may start a program.
READ_FILE = AccessFs.READ_FILE | AccessFs.EXECUTE
READ = READ_FILE | AccessFs.READ_DIR
WRITE = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
MANAGE = AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.MAKE_SYM | AccessFs.REFER
OWN = READ | WRITE | MANAGE | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR

_O_PATH = getattr(os, "O_PATH", 0o10000000)  # Some of conda's builds lack the name.

Grant = tuple[str, int]


class Landlock:
    """Applies two rulesets: one in the server that excludes hidden paths, and a narrower one in each worker."""

    def __init__(self) -> None:
        version = landlock.ABIVersion(landlock.get_abi_version())
        self._handled = int(get_supported_fs(version))
        self._ruleset = landlock.RulesetAttr(self._handled, get_supported_net(version), get_supported_scope(version))
        self.contains_signals = bool(get_supported_scope(version))
        self._common: list[Grant] = []

    def restrict_server(self, reach: Reach, scratch_root: Path, own_folders: list[str]) -> None:
        """Allows reading `reach`, and writing under `scratch_root` and `own_folders`."""
        writable = [(os.devnull, int(AccessFs.READ_FILE | WRITE)), *((folder, int(OWN)) for folder in own_folders)]
        self._common = [*map(_readable, reach.trees), *writable]
        grants = [grant for tree in reach.trees for grant in _without(tree, reach.hidden)]
        scratch = [(str(scratch_root), int(OWN)), (str(scratch_root.parent), int(AccessFs.REMOVE_DIR))]
        self._restrict([*grants, *writable, *scratch, ("/proc", int(READ))])

    def restrict_worker(self, scratch: str) -> None:
        self._restrict([*self._common, (scratch, int(OWN)), ("/proc/self", int(READ))])

    def _restrict(self, grants: list[Grant]) -> None:
        set_no_new_privs()
        ruleset = landlock.create_ruleset(self._ruleset)
        for path, access in grants:
            try:
                descriptor = os.open(path, _O_PATH)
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


def _readable(path: Path) -> Grant:
    return str(path), int(READ if path.is_dir() else READ_FILE)


def _without(tree: Path, hidden: list[Path]) -> Iterator[Grant]:
    """Yields grants for a tree minus its hidden paths. Landlock has no deny rule, so siblings are granted singly."""
    inside = [path for path in hidden if path.is_relative_to(tree)]
    if not inside:
        yield _readable(tree)
    elif tree not in inside:
        yield str(tree), int(AccessFs.READ_DIR)
        for child in tree.iterdir():
            yield from () if child.is_symlink() else _without(child, inside)
