"""Starts and ends workers, and keeps the wall clock."""

import json
import math
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import autograder
from autograder.checks.harness.runs import Limits
from autograder.errors import UserError

_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}


@dataclass(eq=False)
class Worker:
    reader: IO[bytes]
    writer: IO[bytes]
    scratch: str
    kill: Callable[[], None]
    wait: Callable[[], int]
    deadline: float = math.inf
    overdue: bool = False


class Launcher:
    def __init__(self) -> None:
        self._root = tempfile.mkdtemp(prefix="autograder-")
        self._workers: set[Worker] = set()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._server: subprocess.Popen[bytes] | None = None
        threading.Thread(target=self._watch, daemon=True).start()

    def start(self, limits: Limits) -> Worker:
        worker = self._fork(tempfile.mkdtemp(dir=self._root), limits)
        with self._lock:
            self._workers.add(worker)
        return worker

    def end(self, worker: Worker) -> bool:
        """End a worker and remove its files. Says whether a clock had already stopped it."""
        with self._lock:
            self._workers.discard(worker)
        status = worker.wait()
        for stream in (worker.reader, worker.writer):
            with suppress(OSError):
                stream.close()
        shutil.rmtree(worker.scratch, ignore_errors=True)
        return worker.overdue or -status in (getattr(signal, "SIGPROF", None), getattr(signal, "SIGXCPU", None))

    def close(self) -> None:
        for worker in list(self._workers):
            self.end(worker)
        self._closed.set()
        if self._server:
            self._control.close()
            self._server.wait()
        shutil.rmtree(self._root, ignore_errors=True)

    def _watch(self) -> None:
        while not self._closed.wait(0.1):
            with self._lock:
                for worker in self._workers:
                    if time.monotonic() > worker.deadline:
                        worker.overdue = True
                        with suppress(OSError):
                            worker.kill()

    def _fork(self, scratch: str, limits: Limits) -> Worker:
        if self._server is None:
            self._control, theirs = socket.socketpair()
            with theirs:
                command = _python("forkserver", f"serve({theirs.fileno()}, {self._root!r})")
                self._server = subprocess.Popen(
                    command,
                    env=_environment(),
                    cwd=self._root,
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    start_new_session=True,
                )
        ours, theirs = socket.socketpair()
        with ours, theirs:
            pid = self._order({"scratch": scratch, "limits": vars(limits)}, [theirs.fileno()])
            return Worker(
                ours.makefile("rb"),
                ours.makefile("wb"),
                scratch,
                kill=lambda: os.killpg(pid, signal.SIGKILL),
                wait=lambda: self._order({"reap": pid}, []),
            )

    def _order(self, order: dict[str, object], descriptors: list[int]) -> int:
        try:
            socket.send_fds(self._control, [json.dumps(order).encode()], descriptors)
            return int(self._control.recv(64))
        except (OSError, ValueError):
            raise UserError(
                "The process that runs students' code has stopped. Run the command again to go on."
            ) from None


def _python(module: str, call: str) -> list[str]:
    """The command that makes this call in a fresh Python, which finds this very copy of the package."""
    home = str(Path(autograder.__file__).resolve().parent.parent)
    start = f"import sys; sys.path.append({home!r}); from autograder.runner import {module}; {module}.{call}"
    return [sys.executable, "-B", "-P", "-c", start]


def _environment() -> dict[str, str]:
    """None of the instructor's variables, but for those that Python itself needs to start."""
    needed = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    return _ENVIRONMENT | needed
