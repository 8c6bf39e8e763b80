"""Starts and ends workers, and polls them ten times a second for the limits that the system can't enforce."""

import json
import math
import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, Literal

from autograder.errors import UserError
from autograder.files import MB
from autograder.limits import Limits
from autograder.sandbox import usage
from autograder.sandbox.confinement import LAYERS, layers_for
from autograder.sandbox.interpreters import ForkServer, bare_environment, can_fork, fork_server, python_command
from autograder.sandbox.interrupts import send_interrupt
from autograder.sandbox.job_object import OUT_OF_JOB_TIME
from autograder.sandbox.plan import Plan
from autograder.sandbox.scratch import Scratch, remove_folder
from autograder.sandbox.self_test import Report, Targets, targets_for
from autograder.sandbox.wire import OUT_OF_MEMORY, OUT_OF_TIME

Excess = Literal["time", "memory", "processes", "files"]
GRACE_SECONDS = 4  # From an interrupt to the kill. nbgrader waits as long.
_MOST_STRETCH = 4
# The exit statuses of a worker that used too much CPU time.
_TIMED_OUT = [OUT_OF_TIME, *([OUT_OF_JOB_TIME] if os.name == "nt" else [-signal.SIGPROF, -signal.SIGXCPU])]
_CANNOT_START = "A process for students' code could not be started."


@dataclass
class Alarm:
    """A timeout that leaves out time spent waiting for a core, so that a busy machine fails nobody.

    It interrupts the worker, unless it `kills` it. Poll it often, since a thread's waits are lost when it ends.
    """

    pid: int
    seconds: float
    kills: bool = False

    def __post_init__(self) -> None:
        self._start, self._queue = time.monotonic(), usage.QueueTime(self.pid)

    @property
    def is_due(self) -> bool:
        passed, queued = time.monotonic() - self._start, self._queue.sample()
        return passed - queued > self.seconds or passed > self.seconds * _MOST_STRETCH


@dataclass(eq=False)
class Worker:
    """The grader's handle on a worker process. It is interrupted at its `alarm`, and killed at its `deadline`."""

    reader: IO[bytes]
    writer: IO[bytes]
    scratch: Scratch
    pid: int
    limits: Limits
    kill: Callable[[], None]
    wait: Callable[[], int]
    interrupt: Callable[[], None]
    deadline: float = math.inf
    alarm: Alarm | None = None
    was_interrupted: bool = False
    killed_for: Excess | None = None

    def enforce_limits(self) -> None:
        alarm = self.alarm
        is_due = alarm is not None and alarm.is_due and alarm is self.alarm  # The worker may have answered meanwhile.
        self.killed_for = self.killed_for or ("time" if alarm and alarm.kills and is_due else self._excess())
        if self.killed_for:
            self.kill()
        elif is_due:
            self.was_interrupted = True
            self.alarm = None
            self.deadline = min(self.deadline, time.monotonic() + GRACE_SECONDS)
            self.interrupt()

    def _excess(self) -> Excess | None:
        if time.monotonic() > self.deadline:
            return "time"
        # No polling is needed for a single process on Linux (rlimits), or on Windows (the job object).
        if os.name == "posix" and (self.limits.processes or not usage.HAS_PROC):
            group = usage.group_of(self.pid)
            if len(group) > self.limits.processes + 1:
                return "processes"
            if usage.use_more_memory_than(group, self.limits.memory_mb * MB):
                return "memory"
        return "files" if self.scratch.has_grown_by(2 * self.limits.file_mb * MB) else None


class Launcher:
    def __init__(self, plan: Plan) -> None:
        """Starts the fork server and runs the self-test. `left_open` then lists the missing protections."""
        self._workers: set[Worker] = set()
        self._lock, self._closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()
        self.left_open: list[str] = []
        self._open(plan)
        try:
            self._choose_working_layer()
        except BaseException:
            self.close()
            raise

    def _open(self, plan: Plan) -> None:
        self._plan = plan
        self._server = fork_server(plan.kind) if can_fork() else None
        self._root = self._server.root if self._server else tempfile.mkdtemp(prefix="autograder-")
        if self._server:
            self._server.ask("plan", vars(plan))

    def _choose_working_layer(self) -> None:
        """Tries layers until one passes the self-test, each in a new server, since none can be undone."""
        passed_over = []
        while (report := self._self_test()).broken:
            layers = layers_for(self._plan)
            if not layers:
                raise UserError(f"{_CANNOT_START} The cause: {report.broken}.")
            name = report.layer or layers[0]
            _, title, remedy = LAYERS[name]
            passed_over.append(f"confinement by {title} is not used, since with it {report.broken}. {remedy}")
            self._shut()
            self._open(replace(self._plan, without=[*self._plan.without, name]))
        self.left_open = report.left_open + (passed_over if report.left_open else [])

    def _self_test(self) -> Report:
        with targets_for(self._plan) as targets, closing(self.new_scratch({})) as scratch:
            worker, report = self._start(Limits(processes=len(targets.programs)), scratch, targets)
            self.end(worker)
        return report

    def new_scratch(self, files: Mapping[str, bytes]) -> Scratch:
        return Scratch(self._root, files)

    def start(self, limits: Limits, scratch: Scratch) -> Worker:
        worker, report = self._start(limits, scratch)
        if report.broken:
            raise UserError(f"{_CANNOT_START} Are the limits in course.toml too low? The cause: {report.broken}.")
        return worker

    def _start(self, limits: Limits, scratch: Scratch, targets: Targets | None = None) -> tuple[Worker, Report]:
        order: dict[str, object] = {
            "scratch": scratch.path,
            "limits": vars(limits),
            "targets": vars(targets) if targets else None,
        }
        worker = (
            self._fork(self._server, order, scratch, limits) if self._server else self._spawn(order, scratch, limits)
        )
        with self._lock:
            self._workers.add(worker)
        try:
            return worker, Report(**json.loads(worker.reader.readline())[1])
        except (OSError, ValueError):
            return worker, Report(broken="the process ends at once")

    def end(self, worker: Worker) -> Excess | None:
        """Kills a worker and its children, and returns the limit that had already stopped it, if any."""
        with self._lock:
            self._workers.discard(worker)
        status = worker.wait()
        for stream in (worker.reader, worker.writer):
            with suppress(OSError):
                stream.close()
        if status in _TIMED_OUT:
            return "time"
        return "memory" if status == OUT_OF_MEMORY else worker.killed_for

    def close(self) -> None:
        for worker in list(self._workers):
            self.end(worker)
        self._closed.set()
        self._shut()

    def _shut(self) -> None:
        if self._server:
            self._server.close()
        remove_folder(self._root)

    def _watch(self) -> None:
        while not self._closed.wait(0.1):
            with self._lock:
                for worker in self._workers:
                    with suppress(OSError):
                        worker.enforce_limits()

    def _fork(self, server: ForkServer, order: dict[str, object], scratch: Scratch, limits: Limits) -> Worker:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            pid = server.ask("fork", order, theirs.fileno())
            return Worker(
                ours.makefile("rb"),
                ours.makefile("wb"),
                scratch,
                pid,
                limits,
                kill=lambda: os.killpg(pid, signal.SIGKILL),
                wait=lambda: server.ask("reap", pid),
                interrupt=lambda: os.killpg(pid, signal.SIGINT),
            )

    def _spawn(self, order: dict[str, object], scratch: Scratch, limits: Limits) -> Worker:
        process = subprocess.Popen(
            python_command("worker", f"work_alone({vars(self._plan)!r}, {order!r})"),
            env=bare_environment(self._plan.kind),
            cwd=scratch.path,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C in the grader's terminal must not reach a student's code, which would fail of it.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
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
        interrupt = partial(send_interrupt, process.stdin)
        return Worker(process.stdout, process.stdin, scratch, process.pid, limits, kill, wait, interrupt)
