"""Starts the fresh Python processes in which students' code runs."""

import atexit
import json
import os
import site
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Literal

import autograder
from autograder.errors import UserError
from autograder.programs import program_folders
from autograder.sandbox.plan import Kind

_ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")  # One core each.
_COMMON = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "JOBLIB_MULTIPROCESSING": "0", **_ONE_THREAD}
_ENVIRONMENTS = {
    "harness": {"MPLBACKEND": "agg"},
    "shell": {
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "NBGRADER_EXECUTION": "autograde",
        "LANG": "C.UTF-8",
        "PYDEVD_DISABLE_FILE_VALIDATION": "1",  # Or ipykernel's debugger complains as it is imported.
        "PIP_NO_INDEX": "1",  # There is no network, and pip would keep trying.
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    },
}
# What Python and its numerical libraries need to start, and to compute rightly on this processor.
_PASSED_ON = ["LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"]
# What a program on Windows takes for granted. worker.py points those for the user's folders at the scratch folder.
_PASSED_ON_WINDOWS = """
SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT OS USERNAME PROGRAMDATA PROGRAMFILES
NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE PROCESSOR_IDENTIFIER
""".split()  # noqa: SIM905
_early: dict[int, "ForkServer"] = {}


def can_fork() -> bool:
    return hasattr(os, "fork")


def python_command(module: str, call: str) -> list[str]:
    """Returns the command line that makes this call in a new Python, with this copy of the package."""
    home = str(Path(autograder.__file__).resolve().parent.parent)
    find_package = f"import sys; sys.path.insert(0, {home!r}); import autograder; sys.path.append(sys.path.pop(0))"
    start = f"{find_package}; from autograder.sandbox import {module}; {module}.{call}"
    return [sys.executable, "-B", "-P", "-c", start]


def bare_environment(kind: Kind) -> dict[str, str]:
    """Returns a worker's environment, which inherits only the variables that libraries need."""
    variables = _COMMON | _ENVIRONMENTS[kind] | {"PYTHONUSERBASE": site.getuserbase()}  # For `pip install --user`.
    if kind == "shell" or sys.platform == "win32":  # Windows also finds libraries by it.
        variables["PATH"] = os.pathsep.join([*program_folders(), *_system_folders()])
    if sys.platform == "darwin":
        variables["no_proxy"] = "*"  # Or urllib asks the system for its proxies, which can crash a forked process.
    names = [*_PASSED_ON, *(_PASSED_ON_WINDOWS if sys.platform == "win32" else [])]
    names += ["PYTHONPATH"] if kind == "shell" else []
    return variables | {name: os.environ[name] for name in names if name in os.environ}


def _system_folders() -> list[str]:
    if sys.platform == "win32":
        windows = os.environ.get("SYSTEMROOT", r"C:\Windows")
        return [rf"{sys.base_prefix}\Library\bin", rf"{windows}\System32", windows]  # The first is conda's.
    return ["/usr/local/bin", os.defpath]


class ForkServer:
    """The grader's end of a fork server. Workers' scratch folders go under `root`."""

    def __init__(self, kind: Kind) -> None:
        self.root = tempfile.mkdtemp(prefix="autograder-")
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                python_command("fork_server", f"serve({kind!r}, {theirs.fileno()}, {self.root!r})"),
                env=bare_environment(kind),
                cwd=self.root,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )

    def ask(self, kind: Literal["plan", "fork", "reap"], body: object, *descriptors: int) -> int:
        """Sends a command, and returns its answer: a pid for "fork", and an exit status for "reap"."""
        try:
            socket.send_fds(self._control, [json.dumps([kind, body]).encode()], descriptors)
            return int(self._control.recv(64))
        except (OSError, ValueError):
            raise UserError(
                "The process that runs students' code has stopped. Run the command again to go on."
            ) from None

    def close(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)  # Forked processes may hold the socket too.
        self._control.close()
        self._process.wait()


def start_early() -> None:
    """Starts a fork server now, so that it boots while the rest of the package is imported."""
    if can_fork():
        server = _early[os.getpid()] = ForkServer("harness")
        atexit.register(server.close)


def fork_server(kind: Kind) -> ForkServer:
    if kind == "harness" and os.getpid() in _early:
        return _early.pop(os.getpid())
    return ForkServer(kind)
