"""macOS's Seatbelt: all is denied to a worker but reading the Python installation and using its scratch folder."""

import ctypes
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from autograder.sandbox.plan import Reach

_LIBRARY = "/usr/lib/libsandbox.dylib"
# Where the system and Homebrew keep the libraries that Python's own modules load.
_SYSTEM = ["/System", "/usr/share", "/private/var/db/dyld", "/private/var/db/timezone", "/Library/Fonts"]
_SYSTEM += [f"{brew}/{part}" for brew in ("/opt/homebrew", "/usr/local") for part in ("Cellar", "opt", "lib")]
# Facts about the machine. Allowing every sysctl would also show the environments of the user's other processes.
_KERNEL_FACTS = """
argmax boottime hostname maxfilesperproc maxproc ngroups osproductversion osrelease ostype osvariant_status osversion
secure_kernel usrstack64 version
""".split()  # noqa: SIM905
_SYSCTLS = " ".join(
    [f'(sysctl-name-prefix "{prefix}")' for prefix in ("hw.", "machdep.cpu.", "sysctl.", "kern.sysv.", "vm.loadavg")]
    + [f'(sysctl-name "kern.{name}")' for name in _KERNEL_FACTS]
)


class Seatbelt:
    def __init__(self, library: Any, runs_programs: bool) -> None:
        self._library, self._runs_programs = library, runs_programs

    def restrict_server(self, reach: Reach, scratch_root: Path, own_folders: list[str]) -> None:
        self._reach = reach

    def profile(self, scratch: str) -> str:
        """Returns the sandbox profile, in which a later rule overrides an earlier one."""
        trees, hidden = self._reach.trees, self._reach.hidden
        opened = [tree for tree in trees if any(tree.is_relative_to(path) and tree != path for path in hidden)]
        rules = [
            "(version 1)",
            "(deny default)",
            "(allow file-read-metadata)",
            f"(allow sysctl-read {_SYSCTLS})",
            "(deny process-info*)",  # Denying by default does not cover it.
            "(allow signal process-info* (target same-sandbox))",
            '(allow file-read* (literal "/"))',  # Each program's loader opens it.
            _rule("allow file-read*", [*trees, *_SYSTEM]),
            _rule("deny file-read*", hidden),
            _rule("allow file-read*", opened),
            _rule("allow file-read* file-write*", [Path(scratch).resolve(), os.devnull]),
            "(allow process-fork process-exec ipc-posix-sem ipc-posix-shm)" if self._runs_programs else "",
        ]
        return "\n".join(filter(None, rules))

    def restrict_worker(self, scratch: str) -> None:
        problem = ctypes.c_char_p()
        if self._library.sandbox_init(self.profile(scratch).encode(), ctypes.c_uint64(0), ctypes.byref(problem)):
            raise OSError((problem.value or b"the profile was refused").decode(errors="replace"))


def _rule(action: str, paths: Iterable[str | Path]) -> str:
    """Returns a rule for these paths, or "" for none: a rule without a path would apply everywhere."""
    filters = " ".join(f"(subpath {json.dumps(str(path), ensure_ascii=False)})" for path in paths)
    return f"({action} {filters})" if filters else ""


def prepare(runs_programs: bool) -> Seatbelt | None:
    try:
        return Seatbelt(ctypes.CDLL(_LIBRARY), runs_programs)
    except OSError:
        return None
