"""A warm process that holds no test and no student's code, and forks a worker for each submission."""

import gc
import importlib
import json
import os
import shutil
import signal
import socket
from contextlib import suppress
from pathlib import Path

from autograder.checks.harness.harness import Harness
from autograder.checks.harness.requests import CallRequest, View
from autograder.limits import Limits
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.harness_stubs import install_stubs
from autograder.sandbox.harness_worker import work
from autograder.sandbox.wire import pack

# What beginners import, loaded once here instead of once in every worker.
_WARM = ("collections", "copy", "itertools", "math", "string", "typing")


def serve(control_fd: int, root: str) -> None:
    for module in _WARM:
        importlib.import_module(module)
    install_stubs()
    confinement = Confinement(Path(root))
    _warm_up()
    gc.freeze()
    gc.set_threshold(20_000)
    control, workers = socket.socket(fileno=control_fd), set[int]()
    try:
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 65536, 1)
            if not message:
                return
            order = json.loads(message)
            if descriptors:
                confinement.hide(list(map(Path, order["hidden"])))
                workers.add(
                    answer := _fork(control, descriptors[0], order["scratch"], Limits(**order["limits"]), confinement)
                )
            else:
                workers.discard(order["reap"])
                answer = _reap(order["reap"])
            control.sendall(b"%d" % answer)
    finally:
        for worker in workers:
            _reap(worker)
        shutil.rmtree(root, ignore_errors=True)


def _warm_up() -> None:
    """Python specialises code as it runs. Done here, no worker has to do it again, on pages that it must first copy."""
    source = (
        "import random\ndef echo(*items):\n    for _ in items:\n        print(input('?'), random.sample(range(9), 2))"
    )
    for _ in range(10):
        harness = Harness([(1, source)], Limits())
        pack("loaded", harness.load())
        pack("runs", harness.run(View(), [CallRequest("echo", [[1], "a"], inputs=["b", "c"], as_player=True)] * 3))


def _fork(control: socket.socket, channel: int, scratch: str, limits: Limits, confinement: Confinement) -> int:
    if pid := os.fork():
        with suppress(OSError):
            os.setpgid(pid, pid)
        os.close(channel)
        return pid
    try:
        control.close()
        os.setpgid(0, 0)
        work(channel, os.dup(channel), scratch, limits, confinement)
    finally:
        os._exit(1)


def _reap(pid: int) -> int:
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
