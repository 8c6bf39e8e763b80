"""Starts and ends workers."""

import json
import os
import signal
import socket
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress

from autograder.errors import UserError
from autograder.limits import Limits
from autograder.sandbox.plan import Plan
from autograder.sandbox.scratch import Scratch, remove_folder
from autograder.sandbox.starting import ForkServer, bare_environment, can_fork, fork_server, python_command
from autograder.sandbox.watching import Excess, Worker
from autograder.sandbox.wire import OUT_OF_MEMORY


class Launcher:
    def __init__(self, plan: Plan) -> None:
        """`left_open` says what this system cannot keep workers from."""
        self.left_open: list[str] = []
        self._plan = plan
        self._server = fork_server(plan.kind) if can_fork() else None
        self._root = self._server.root if self._server else tempfile.mkdtemp(prefix="autograder-")
        if self._server:
            self._server.order({"plan": vars(plan)}, [])
        self._workers: set[Worker] = set()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def new_scratch(self, files: Mapping[str, bytes]) -> Scratch:
        return Scratch(self._root, files)

    def start(self, limits: Limits, scratch: Scratch) -> Worker:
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

    def end(self, worker: Worker) -> Excess | None:
        """End a worker and all that it started. Says which limit had already stopped it, if one had."""
        with self._lock:
            self._workers.discard(worker)
        status = worker.wait()
        for stream in (worker.reader, worker.writer):
            with suppress(OSError):
                stream.close()
        if -status in (getattr(signal, "SIGPROF", None), getattr(signal, "SIGXCPU", None)):
            return "time"
        return "memory" if status == OUT_OF_MEMORY else worker.killed_for

    def close(self) -> None:
        for worker in list(self._workers):
            self.end(worker)
        self._closed.set()
        if self._server:
            self._server.close()
        remove_folder(self._root)

    def _watch(self) -> None:
        while not self._closed.wait(0.1):
            with self._lock:
                for worker in self._workers:
                    with suppress(OSError):
                        worker.enforce_limits()

    def _fork(self, server: ForkServer, scratch: Scratch, limits: Limits) -> Worker:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            pid = server.order({"scratch": scratch.path, "limits": vars(limits)}, [theirs.fileno()])
            return Worker(
                ours.makefile("rb"),
                ours.makefile("wb"),
                scratch,
                pid,
                limits,
                interrupt=lambda: os.killpg(pid, signal.SIGINT),
                kill=lambda: os.killpg(pid, signal.SIGKILL),
                wait=lambda: server.order({"reap": pid}, []),
            )

    def _spawn(self, scratch: Scratch, limits: Limits) -> Worker:
        process = subprocess.Popen(
            python_command("worker", f"work_alone({vars(self._plan)!r}, {scratch.path!r}, {vars(limits)!r})"),
            env=bare_environment(self._plan.kind),
            cwd=scratch.path,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )

        def interrupt() -> None:
            if hasattr(os, "killpg"):  # Windows has no such signal, so there the kill follows.
                os.killpg(process.pid, signal.SIGINT)

        def kill() -> None:
            if hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()

        def wait() -> int:
            with suppress(OSError):
                kill()
            return process.wait()

        assert process.stdout and process.stdin
        return Worker(process.stdout, process.stdin, scratch, process.pid, limits, interrupt, kill, wait)
