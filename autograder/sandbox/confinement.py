"""Applies the protections that this system offers to a worker. self_test.py then checks which of them hold."""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from autograder.files import MB
from autograder.limits import Limits
from autograder.sandbox import job_object, usage
from autograder.sandbox.plan import Kind, Plan, Reach, reach_of

if sys.platform != "win32":
    import resource
if TYPE_CHECKING:
    from autograder.sandbox.seccomp import Seccomp

_OWN_DISK = "To use it, keep Python and the temporary folder on the system's own disk: under WSL, not in /mnt/c"
_READABLE = "To use it, install Python and this package where every user can read them, such as under /opt"
# The modules that can restrict a worker's files, best first, each with its platform, title and remedy if it fails.
LAYERS = {
    "landlock": ("linux", "Landlock", _OWN_DISK),
    "namespaces": ("linux", "a private root folder", _OWN_DISK),
    "other_user": ("linux", "an unprivileged user", _READABLE),
    "seatbelt": ("darwin", "Seatbelt", "To be protected, grade on Linux, such as in a container"),
}


class Layer(Protocol):
    def restrict_server(self, reach: Reach, scratch_root: Path, own_folders: list[str]) -> None: ...

    def restrict_worker(self, scratch: str) -> None: ...


class Confinement:
    """The protections for workers. Create it in the fork server, before any thread starts.

    `layer` is the key in `LAYERS` of the one in use. If applying it failed, `problem` says why: use no worker then.
    """

    def __init__(self, kind: Kind, scratch_root: Path) -> None:
        self._kind, self._scratch_root = kind, scratch_root
        self.layer = self.problem = ""
        self._files: Layer | None = None
        self._calls: Seccomp | None = None
        self._own_folders: list[str] = []
        self._addresses = 0
        if sys.platform == "linux" and kind == "shell":
            from autograder.sandbox import namespaces

            self._own_folders = [namespaces.SHARED_MEMORY] if namespaces.make_shared_memory_private() else []

    def choose_layer(self, plan: Plan) -> None:
        """Picks the best available layer. Call it before loading libraries, which may start threads."""
        for name in layers_for(plan):
            if (layer := _prepare(name, self._kind)) is not None:
                self.layer, self._files = name, layer
                break
        if sys.platform == "linux":
            from autograder.sandbox import seccomp

            self._calls = seccomp.prepare(self._kind == "shell", getattr(self._files, "contains_signals", False))

    def restrict_server(self, plan: Plan) -> None:
        self._addresses = usage.address_space()
        try:
            if self._files:
                self._files.restrict_server(reach_of(plan), self._scratch_root, self._own_folders)
        except Exception as error:
            self.problem = str(error) or type(error).__name__

    def restrict_worker(self, scratch: str, limits: Limits) -> list[str]:
        """Confines this process irreversibly, and returns a warning for limits that could not be set."""
        unlimited = self._limit_resources(limits)
        try:
            if self._files and not self.problem:
                self._files.restrict_worker(scratch)
        except Exception as error:
            self.problem = str(error) or type(error).__name__
        if self._calls:
            self._calls.apply(may_fork=limits.processes > 0)
        return unlimited

    def clean_up_after_worker(self) -> None:
        if self._own_folders:
            from autograder.sandbox import namespaces

            namespaces.empty_shared_memory()

    def _limit_resources(self, limits: Limits) -> list[str]:
        if sys.platform == "win32":
            with suppress(OSError, AttributeError, ctypes.ArgumentError):
                job_object.limit_this_process(limits, ctypes.WinDLL("kernel32"))
                return []
            return ["memory, CPU time and processes are not limited"]
        wanted = {
            resource.RLIMIT_FSIZE: limits.file_mb * MB,
            resource.RLIMIT_CPU: int(limits.total_seconds) + 1,
            resource.RLIMIT_NOFILE: 1024,
            resource.RLIMIT_CORE: 0,
        }
        if sys.platform != "linux":
            pass  # Other systems don't enforce memory rlimits, so the launcher polls instead.
        elif self._kind == "shell":
            # Large libraries reserve far more addresses than they use. The launcher measures what is really used.
            wanted[resource.RLIMIT_DATA] = limits.memory_mb * MB
        else:
            wanted[resource.RLIMIT_AS] = limits.memory_mb * MB + self._addresses
        for kind, most in wanted.items():
            with suppress(ValueError, OSError):  # Already lower, or not supported here.
                resource.setrlimit(kind, (most, most))
        return []


def layers_for(plan: Plan) -> list[str]:
    """Returns the layers that are left to try on this platform, best first."""
    return [name for name, (platform, _, _) in LAYERS.items() if platform == sys.platform and name not in plan.without]


def _prepare(name: str, kind: Kind) -> Layer | None:
    """Returns the layer, or None if it is unavailable. Imports are local, since each works on one platform only."""
    if name == "seatbelt":
        from autograder.sandbox import seatbelt

        return seatbelt.prepare(runs_programs=kind == "shell")
    from autograder.sandbox import landlock, namespaces, other_user

    return {"landlock": landlock.prepare, "namespaces": namespaces.prepare, "other_user": other_user.prepare}[name]()
