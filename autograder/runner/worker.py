"""The process that holds one student's code and answers the grader's requests."""

import json
import os
import signal
import sys
from io import BufferedIOBase
from typing import Any

from autograder.checks.harness.harness import Harness
from autograder.checks.harness.runs import Limits, Request, Run, View
from autograder.runner.wire import pack

_loads = json.JSONDecoder().decode


class WorkerHarness(Harness):
    def __init__(self, reader: BufferedIOBase, writer: BufferedIOBase) -> None:
        self._reader, self._writer = reader, writer
        start = self._receive()
        super().__init__(start["cells"], Limits(**start["limits"]), start["fatal"])

    def serve(self) -> None:
        self._send("loaded", self.load())
        while True:
            batch = self._receive()
            self.run(View(**batch["view"]), [Request(**request) for request in batch["requests"]], self._ask_grader)

    def on_statement(self, number: int) -> None:
        self._send("at", number)

    def on_run(self, run: Run) -> None:
        self._send("run", run)

    def set_clock(self, running: bool) -> None:
        # The signal's default action ends the process, even inside one long call into C.
        if running and hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_PROF, self.limits.cpu_seconds)

    def _ask_grader(self, request: Request) -> Run:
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


def work(incoming: int, outgoing: int, scratch: str) -> None:
    """Serve on these descriptors until the grader hangs up. Never returns."""
    try:
        null = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(null, standard)
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch, TEMP=scratch, MPLCONFIGDIR=scratch)
        sys.path.append(scratch)
        sys.argv = [""]
        WorkerHarness(open(incoming, "rb"), open(outgoing, "wb")).serve()  # noqa: SIM115
    finally:
        os._exit(1)
