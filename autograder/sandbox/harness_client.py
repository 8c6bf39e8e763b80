"""The grader's end of the pipe to one student's code. Nothing that comes back is trusted."""

import math
import time
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar

from pydantic import TypeAdapter

from autograder.checks.harness.requests import AskSolution, CallRequest, Request, View, no_solution
from autograder.checks.harness.runs import RUNAWAY, Loaded, Run
from autograder.limits import Limits
from autograder.notebooks.code import Code
from autograder.sandbox.launcher import Alarm, Launcher, Worker
from autograder.sandbox.wire import MAX_LINE_BYTES, pack, unpack

Message = TypeVar("Message")
_RUNS, _REQUEST, _LOADED = TypeAdapter(list[Run]), TypeAdapter(CallRequest), TypeAdapter(Loaded)
_MAX_FATAL_STATEMENTS = 20
_MOST_TRACE_LINES = 60
_MAX_BYTES_RECEIVED = 128 * 2**20


class OutOfTime(Exception):
    """The submission has used up its total time or traffic, so the rest of it cannot be judged."""


class _Lost(Exception):
    """The worker died, timed out or sent an invalid message."""


class ConfinedHarness:
    """A harness in a worker. If the worker dies, a new one loads the code without the fatal statement."""

    def __init__(
        self, launcher: Launcher, code: Code, limits: Limits, files: Mapping[str, bytes], deadline: float = math.inf
    ) -> None:
        """`files` are copied into the worker's working folder, but for those `left_out`. `deadline` is monotonic."""
        self._deadline = deadline
        self.left_out: list[str] = []
        self._launcher, self._code, self._limits, self._files = launcher, code, limits, files
        self._worker: Worker | None = None
        self._fatal: dict[int, Run] = {}
        self._one_by_one = False
        self.hit_clock = False  # Whether a wall or CPU clock has stopped anything.
        self.renew()

    def renew(self) -> None:
        """Resets the budgets of total time and bytes received."""
        self._end_time = min(time.monotonic() + self._limits.total_seconds, self._deadline)
        self._room = _MAX_BYTES_RECEIVED

    @property
    def is_loaded(self) -> bool:
        return self._worker is not None

    def load(self) -> Loaded:
        while len(self._fatal) <= _MAX_FATAL_STATEMENTS:
            self._require_allowance()
            self._worker = self._launcher.start(self._limits, self._launcher.new_scratch(self._files))
            self.left_out = self._worker.scratch.left_out
            at, count = -1, len(self._code.statements)
            try:
                self._send("start", {"cells": self._code.sources, "fatal": list(self._fatal)})
                while (message := self._receive())[0] == "at" and type(message[1]) is int and at < message[1] < count:
                    at = message[1]
                loaded = _valid(_LOADED, message, "loaded")
                numbers = [
                    *loaded.skipped,
                    *loaded.rebound.values(),
                    *(n for ns in loaded.definitions.values() for n in ns),
                ]
                if not all(0 <= number < count for number in numbers):
                    raise _Lost
                loaded.skipped = dict(sorted((loaded.skipped | self._fatal).items()))
                return loaded
            except _Lost:
                ending = self._end_worker()
                if at < 0 or at in self._fatal:
                    break
                self._fatal[at] = Run(ending)
        raise OutOfTime

    def run(self, view: View, requests: Sequence[Request], ask: AskSolution = no_solution) -> list[Run]:
        self._require_allowance()
        if not self.is_loaded:
            self.load()
        runs: list[Run] = []
        try:
            tagged = [(type(request).__name__, request) for request in requests]
            self._send("run", {"view": view, "requests": tagged, "one_by_one": self._one_by_one})
            while len(runs) < len(requests) and not (runs and runs[-1].ending in RUNAWAY):
                message = self._receive()
                if message[0] == "help":
                    request = _valid(_REQUEST, message, "help")
                    if request.function not in view.stand_ins:
                        raise _Lost
                    call = CallRequest(request.function, request.arguments, inputs=request.inputs, seed=request.seed)
                    self._send("answer", ask(call))
                else:
                    bundle = _valid(_RUNS, message, "runs")
                    if not 0 < len(bundle) <= len(requests) - len(runs):
                        raise _Lost
                    runs += list(map(_consistent, bundle, requests[len(runs) :]))
        except _Lost:
            ending = self._end_worker()
            if not self._one_by_one and len(requests) - len(runs) > 1:
                # Buffered runs died with the worker, so repeat them unbuffered to find the fatal request.
                self._one_by_one = True
                return self.run(view, requests, ask)
            runs.append(Run(ending))
        if runs and runs[-1].ending == "memory":
            self.close()  # Whatever filled the memory is still in it.
        return runs

    def close(self) -> None:
        self._end_worker()

    def _require_allowance(self) -> None:
        is_late = time.monotonic() > self._end_time
        self.hit_clock |= is_late
        if is_late or self._room < 0:
            raise OutOfTime

    def _end_worker(self) -> Literal["time", "memory", "died"]:
        worker, self._worker = self._worker, None
        if worker is None:
            return "died"
        excess = self._launcher.end(worker)
        worker.scratch.close()
        self.hit_clock |= excess == "time"
        return excess if excess == "time" or excess == "memory" else "died"

    def _waiting_worker(self) -> Worker:
        if self._worker is None:
            raise _Lost
        self._worker.deadline = self._end_time
        self._worker.alarm = Alarm(self._worker.pid, self._limits.wall_seconds, kills=True)
        return self._worker

    def _send(self, kind: str, body: object) -> None:
        worker = self._waiting_worker()
        try:
            worker.writer.write(pack(kind, body))
            worker.writer.flush()
        except OSError:
            raise _Lost from None
        worker.alarm, worker.deadline = None, math.inf  # The clock runs only while the grader waits.

    def _receive(self) -> list[Any]:
        worker = self._waiting_worker()
        try:
            line = worker.reader.readline(MAX_LINE_BYTES)
            self._room -= len(line)
            message = unpack(line)
        except (OSError, ValueError, RecursionError):
            raise _Lost from None
        worker.alarm, worker.deadline = None, math.inf
        if type(message) is not list or len(message) != 2 or self._room < 0:
            raise _Lost
        return message


def _valid(adapter: TypeAdapter[Message], message: list[Any], kind: str) -> Message:
    try:
        if message[0] == kind:
            return adapter.validate_python(message[1])
    except (ValueError, RecursionError):
        pass
    raise _Lost


def _consistent(run: Run, request: Request) -> Run:
    """Returns the run with its texts truncated. Rejects an inconsistent transcript, since checks index into it."""
    turns = len(run.typed)
    if len(run.screens) != turns + 1 or len(run.prompts) - turns not in (0, 1) or run.typed != request.inputs[:turns]:
        raise _Lost
    if run.numbers and not all(map(math.isfinite, run.numbers.values())):
        raise _Lost
    run.error, run.error_text = run.error[:80], run.error_text[:300]
    run.refused, run.trace = run.refused[:300], run.trace[:_MOST_TRACE_LINES]
    for line in run.trace:
        line.effect, line.depth = line.effect[:300], min(max(line.depth, 0), 8)
    return run
