"""Confines a worker as far as this system allows, and says what it could not do."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.files import MB
from autograder.limits import Limits
from autograder.sandbox import shared_memory, usage
from autograder.sandbox.plan import Kind, Plan

if TYPE_CHECKING:
    from autograder.sandbox.landlock import Landlock
    from autograder.sandbox.seccomp import Seccomp

FILES_OPEN = "student code can read and change your files"
SYSTEM_OPEN = "student code can use the network, start processes and signal others"


class Confinement:
    """Made once, in the process that workers come from, before it starts any thread."""

    def __init__(self, kind: Kind, scratch_root: Path) -> None:
        self._kind, self._scratch_root = kind, scratch_root
        self._files: Landlock | None = None
        self._calls: Seccomp | None = None
        self._has_own_shared_memory = False
        if sys.platform == "linux":
            from autograder.sandbox import landlock, seccomp

            self._files = landlock.prepare()
            may_signal = self._files is not None and self._files.contains_signals
            self._calls = seccomp.prepare(kind == "shell", may_signal)
            self._has_own_shared_memory = kind == "shell" and shared_memory.make_private()

    def restrict_server(self, plan: Plan) -> None:
        if self._files:
            own_folders = [shared_memory.FOLDER] if self._has_own_shared_memory else []
            self._files.restrict_server(plan, self._scratch_root, own_folders)

    def restrict_worker(self, scratch: str, limits: Limits) -> list[str]:
        """Confine this process for good. Gives what is left open."""
        left_open = self._limit_resources(limits)
        if self._files:
            self._files.restrict_worker(scratch)
            left_open += self._files.left_open
        else:
            left_open.append(FILES_OPEN)
        if self._calls:
            self._calls.apply(may_fork=limits.processes > 0)
        else:
            left_open.append(SYSTEM_OPEN)
        return left_open

    def clean_up_after_worker(self) -> None:
        if self._has_own_shared_memory:
            shared_memory.empty()

    def _limit_resources(self, limits: Limits) -> list[str]:
        if sys.platform == "win32":
            return ["memory and CPU time are not limited"]
        import resource

        wanted = {
            resource.RLIMIT_FSIZE: limits.file_mb * MB,
            resource.RLIMIT_CPU: int(limits.total_seconds) + 1,
            resource.RLIMIT_NOFILE: 1024,
            resource.RLIMIT_CORE: 0,
        }
        if self._kind == "shell":
            # Large libraries reserve far more addresses than they use. The launcher measures what is really used.
            wanted[resource.RLIMIT_DATA] = limits.memory_mb * MB
        else:
            wanted[resource.RLIMIT_AS] = limits.memory_mb * MB + usage.address_space()
        for kind, most in wanted.items():
            try:
                resource.setrlimit(kind, (most, most))
            except (ValueError, OSError):  # Already lower, or not supported here.
                continue
        return [] if sys.platform == "linux" else ["memory is not limited"]
