"""Confines a worker as far as this system allows, and says what it could not do."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.limits import Limits

if TYPE_CHECKING:
    from autograder.sandbox.landlock import Landlock
    from autograder.sandbox.seccomp import Seccomp

MB = 2**20
FILES_OPEN = "student code can read and change your files"
SYSTEM_OPEN = "student code can use the network, start processes and signal others"


class Confinement:
    """Made once, in the process that workers come from."""

    def __init__(self, scratch_root: Path) -> None:
        self._scratch_root, self._is_hiding = scratch_root, False
        self._files: Landlock | None = None
        self._calls: Seccomp | None = None
        if sys.platform == "linux":
            from autograder.sandbox import landlock, seccomp

            self._calls, self._files = seccomp.prepare(), landlock.prepare()

    def hide(self, paths: list[Path]) -> None:
        """Keep these unreadable even if they lie inside the installation. Only the first call counts."""
        if self._files and not self._is_hiding:
            self._files.hide(paths, self._scratch_root)
        self._is_hiding = True

    def apply(self, scratch: str, limits: Limits) -> list[str]:
        """Confine this process for good. Gives what is left open."""
        left_open = _limit_resources(limits)
        if self._files:
            self._files.apply(scratch)
            left_open += self._files.left_open
        else:
            left_open.append(FILES_OPEN)
        if self._calls:
            self._calls.apply(may_fork=limits.processes > 0)
        else:
            left_open.append(SYSTEM_OPEN)
        return left_open


def _limit_resources(limits: Limits) -> list[str]:
    if sys.platform == "win32":
        return ["memory and CPU time are not limited"]
    import resource

    wanted = {
        resource.RLIMIT_AS: limits.memory_mb * MB,
        resource.RLIMIT_FSIZE: limits.file_mb * MB,
        resource.RLIMIT_CPU: int(limits.total_seconds) + 1,
        resource.RLIMIT_NOFILE: 128,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in wanted.items():
        try:
            resource.setrlimit(kind, (most, most))
        except (ValueError, OSError):  # Already lower, or not supported here.
            continue
    return [] if sys.platform == "linux" else ["memory is not limited"]
