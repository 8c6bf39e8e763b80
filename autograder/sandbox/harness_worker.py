"""The worker process that holds one student's code and answers the grader's requests."""

import gc
import importlib
import json
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from types import ModuleType, SimpleNamespace
from typing import Any, get_args

from autograder.checks.harness.harness import Harness
from autograder.checks.harness.patches import IdleShell, display, nothing
from autograder.checks.harness.requests import CallRequest, CodeEdit, Request, View
from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import decode
from autograder.limits import Limits
from autograder.sandbox.colab import colab_modules
from autograder.sandbox.seeding import seed_numpy
from autograder.sandbox.wire import OUT_OF_MEMORY, OUT_OF_TIME, pack

# Runs are sent in bundles, since waking the grader costs more than most runs do.
_MOST_RUNS_HELD, _MOST_SECONDS_HELD, _LONG_OUTPUT = 100, 0.2, 5_000
_BEGINNERS_IMPORT = ("collections", "copy", "itertools", "math", "string", "typing")
_ECHO = "import random\ndef echo(*items):\n    for _ in items:\n        print(input('?'), random.sample(range(9), 2))"
_REQUEST_TYPES = {kind.__name__: kind for kind in get_args(Request)}
_clock, _cpu_clock = time.monotonic, time.process_time
_HAS_TIMER = hasattr(signal, "setitimer")
_loads = json.JSONDecoder().decode


class WorkerHarness(Harness):
    def __init__(self, reader: BufferedIOBase, writer: BufferedIOBase, limits: Limits) -> None:
        self._reader, self._writer = reader, writer
        self._runs: list[Run] = []
        self._cpu_deadline = 0.0
        start = self._receive()
        super().__init__(start["cells"], limits, start["fatal"])
        sys.modules["__main__"] = self.module
        self._base["get_ipython"] = ScratchShell

    def serve(self) -> None:
        self._send("loaded", self.load())
        while True:
            batch = self._receive()
            self._one_by_one, self._sent_at = batch["one_by_one"], _clock()
            requests = [_REQUEST_TYPES[name](**fields) for name, fields in batch["requests"]]
            edit = batch["view"].pop("edit", None)
            self.run(View(**batch["view"], edit=edit and CodeEdit(**edit)), requests, self._ask_grader)
            self._send_runs()

    def on_statement(self, number: int) -> None:
        self._send("at", number)

    def on_memory_filled(self) -> None:
        """Exits, since the memory may stay full. The grader starts a worker that skips the statement."""
        os._exit(OUT_OF_MEMORY)

    def on_run(self, run: Run) -> None:
        self._runs.append(run)
        is_long = sum(map(len, run.screens)) > _LONG_OUTPUT or len(self._runs) >= _MOST_RUNS_HELD
        if self._one_by_one or is_long or _clock() - self._sent_at > _MOST_SECONDS_HELD:
            self._send_runs()

    def _send_runs(self) -> None:
        if self._runs:
            self._send("runs", self._runs)
        self._runs, self._sent_at = [], _clock()

    def arguments_of(self, request: CallRequest) -> Any:
        return decode(request.arguments)

    def set_clock(self, running: bool) -> None:
        if running:
            self.swap_clock(self.limits.cpu_seconds)
        elif not _HAS_TIMER and _cpu_clock() > self._cpu_deadline:
            os._exit(OUT_OF_TIME)  # Windows has no timer, so a run is judged as it ends, or else by the wall clock.

    def swap_clock(self, seconds: float) -> float:
        if _HAS_TIMER:  # The signal's default action ends the process, even inside one long call into C.
            return signal.setitimer(signal.ITIMER_PROF, seconds)[0]
        now = _cpu_clock()
        left, self._cpu_deadline = self._cpu_deadline - now, now + seconds
        return left

    @contextmanager
    def around_runs(self) -> Iterator[None]:
        yield

    def _ask_grader(self, request: CallRequest) -> Run:
        self._send("help", request)
        return Run(**self._receive())

    def _send(self, kind: str, body: object) -> None:
        self._writer.write(pack(kind, body))
        self._writer.flush()

    def _receive(self) -> Any:
        line = self._reader.readline()
        if not line:
            os._exit(0)
        return _loads(line.decode("ascii"))[1]


def warm_up() -> None:
    """Imports modules and runs sample requests before the fork, so workers inherit specialised bytecode."""
    for module in _BEGINNERS_IMPORT:
        importlib.import_module(module)
    importlib.import_module("autograder.checks.harness.probes")  # A confined worker could not read it.
    _install_stubs()
    gc.set_threshold(20_000)
    for _ in range(10):
        harness = Harness([(1, _ECHO)], Limits())
        pack("loaded", harness.load())
        pack("runs", harness.run(View(), [CallRequest("echo", [[1], "a"], inputs=["b", "c"], as_player=True)] * 3))


def serve(reader: BufferedIOBase, writer: BufferedIOBase, limits: Limits) -> None:
    sys.path.append(os.getcwd())
    sys.argv = [""]
    seed_numpy(0)  # The harness seeds each run, but only if numpy is loaded when it starts.
    WorkerHarness(reader, writer, limits).serve()


class ScratchShell(IdleShell):
    """A shell stub that supports `%%writefile` and `%cd` to a subfolder, since a worker has a folder of its own."""

    def run_line_magic(self, name: str, line: str = "") -> None:
        folder = line.strip().strip("'\"")
        if name == "cd" and not os.path.isabs(folder) and ".." not in folder and os.path.isdir(folder):
            os.chdir(folder)

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name == "writefile":
            with open(line.split()[-1], "a" if "-a" in line.split() else "w", encoding="utf-8") as file:
                file.write(body)
            importlib.invalidate_caches()


def _shown(data: object = "", *arguments: object, **options: object) -> SimpleNamespace:
    return SimpleNamespace(data=data)


def _module(name: str, **contents: object) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(contents, __path__=[])
    return module


def _install_stubs() -> None:
    """Registers stubs of the notebook-only modules that beginners import."""
    rich_types = dict.fromkeys(["HTML", "Markdown", "Latex", "Image", "Audio", "Javascript"], _shown)
    shown = _module("IPython.display", display=display, clear_output=nothing, **rich_types)
    _module("IPython", display=shown, get_ipython=IdleShell, version_info=(9, 0, 0, ""))  # matplotlib asks.
    sys.modules.update(colab_modules())
