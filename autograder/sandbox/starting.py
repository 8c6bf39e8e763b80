"""Starts the fresh Pythons in which students' code runs."""

import atexit
import json
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import autograder
from autograder.errors import UserError

_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
_early: dict[int, "ForkServer"] = {}


def can_fork() -> bool:
    return hasattr(os, "fork")


def python_command(module: str, call: str) -> list[str]:
    """The command that makes this call in a fresh Python, which finds this very copy of the package."""
    home = str(Path(autograder.__file__).resolve().parent.parent)
    find_package = f"import sys; sys.path.insert(0, {home!r}); import autograder; sys.path.append(sys.path.pop(0))"
    start = f"{find_package}; from autograder.sandbox import {module}; {module}.{call}"
    return [sys.executable, "-B", "-P", "-c", start]


def bare_environment() -> dict[str, str]:
    """None of the instructor's variables, but for those that Python itself needs to start."""
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH")
    return _ENVIRONMENT | {name: os.environ[name] for name in needed if name in os.environ}


class ForkServer:
    """The grader's end of a fork server. Workers' scratch folders go under `root`."""

    def __init__(self) -> None:
        self.root = tempfile.mkdtemp(prefix="autograder-")
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                python_command("fork_server", f"serve({theirs.fileno()}, {self.root!r})"),
                env=bare_environment(),
                cwd=self.root,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )

    def order(self, order: dict[str, object], descriptors: list[int]) -> int:
        try:
            socket.send_fds(self._control, [json.dumps(order).encode()], descriptors)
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
    """Let this process's first fork server start while the rest of the package is being imported."""
    if can_fork():
        server = _early[os.getpid()] = ForkServer()
        atexit.register(server.close)


def fork_server() -> ForkServer:
    return _early.pop(os.getpid(), None) or ForkServer()
