"""Starts and ends workers, and keeps the wall clock."""

import json
import math
import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from autograder.errors import UserError
from autograder.limits import Limits
from autograder.sandbox import usage
from autograder.sandbox.starting import ForkServer, bare_environment, can_fork, fork_server, python_command


@dataclass(eq=False)
class Worker:
    reader: IO[bytes]
    writer: IO[bytes]
    scratch: str
    pid: int
    limits: Limits
    kill: Callable[[], None]
    wait: Callable[[], int]
    deadline: float = math.inf
    overdue: bool = False


class Launcher:
    def __init__(self, hidden: list[Path]) -> None:
        """Workers cannot read `hidden`. `left_open` says what this system cannot keep them from."""
        self.left_open: list[str] = []
        self._hidden = list(map(str, hidden))
        self._server = fork_server() if can_fork() else None
        self._root = self._server.root if self._server else tempfile.mkdtemp(prefix="autograder-")
        self._workers: set[Worker] = set()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def start(self, limits: Limits) -> Worker:
        scratch = tempfile.mkdtemp(dir=self._root)
        worker = self._fork(self._server, scratch, limits) if self._server else self._spawn(scratch, limits)
        with self._lock:
            self._workers.add(worker)
        try:
            _, self.left_open = json.loads(worker.reader.readline())
        except (OSError, ValueError):
            raise UserError(
                "A process for students' code could not be started. Are the limits in course.toml too low?"
            ) from None
        return worker

    def end(self, worker: Worker) -> bool:
        """End a worker and remove its files. Says whether a clock had already stopped it."""
        with self._lock:
            self._workers.discard(worker)
        status = worker.wait()
        for stream in (worker.reader, worker.writer):
            with suppress(OSError):
                stream.close()
        usage.remove(worker.scratch)
        return worker.overdue or -status in (getattr(signal, "SIGPROF", None), getattr(signal, "SIGXCPU", None))

    def close(self) -> None:
        for worker in list(self._workers):
            self.end(worker)
        self._closed.set()
        if self._server:
            self._server.close()
        usage.remove(self._root)

    def _watch(self) -> None:
        while not self._closed.wait(0.1):
            with self._lock:
                for worker in self._workers:
                    worker.overdue |= time.monotonic() > worker.deadline
                    if worker.overdue or _takes_too_much(worker):
                        with suppress(OSError):
                            worker.kill()

    def _fork(self, server: ForkServer, scratch: str, limits: Limits) -> Worker:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            pid = server.order({"scratch": scratch, "limits": vars(limits), "hidden": self._hidden}, [theirs.fileno()])
            return Worker(
                ours.makefile("rb"),
                ours.makefile("wb"),
                scratch,
                pid,
                limits,
                kill=lambda: os.killpg(pid, signal.SIGKILL),
                wait=lambda: server.order({"reap": pid}, []),
            )

    def _spawn(self, scratch: str, limits: Limits) -> Worker:
        command = python_command("harness_worker", f"work_alone({scratch!r}, {self._hidden!r}, {vars(limits)!r})")
        process = subprocess.Popen(
            command,
            env=bare_environment(),
            cwd=scratch,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )

        def kill() -> None:
            if hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()

        def wait() -> int:
            with suppress(OSError):
                kill()
            return process.wait()

        assert process.stdout and process.stdin
        return Worker(process.stdout, process.stdin, scratch, process.pid, limits, kill, wait)


def _takes_too_much(worker: Worker) -> bool:
    if worker.limits.processes and usage.group_size(worker.pid) > worker.limits.processes + 1:
        return True
    return usage.fills(worker.scratch, 2 * worker.limits.file_mb * 2**20)
