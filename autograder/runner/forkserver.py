"""A warm process that holds no test and no student's code, and forks a worker for each submission."""

import gc
import importlib
import json
import os
import shutil
import signal
import socket
from contextlib import suppress

from autograder.checks.harness.runs import Limits
from autograder.runner.confine import limit_resources
from autograder.runner.stubs import install_stubs
from autograder.runner.worker import work

# What beginners import, loaded once here instead of once in every worker.
_WARM = ("collections", "copy", "itertools", "math", "string", "typing")


def serve(control_fd: int, root: str) -> None:
    for module in _WARM:
        importlib.import_module(module)
    install_stubs()
    gc.freeze()
    control, workers = socket.socket(fileno=control_fd), set[int]()
    try:
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 65536, 1)
            if not message:
                return
            order = json.loads(message)
            if descriptors:
                workers.add(answer := _fork(control, descriptors[0], order["scratch"], Limits(**order["limits"])))
            else:
                workers.discard(order["reap"])
                answer = _reap(order["reap"])
            control.sendall(b"%d" % answer)
    finally:
        for worker in workers:
            _reap(worker)
        shutil.rmtree(root, ignore_errors=True)


def _fork(control: socket.socket, channel: int, scratch: str, limits: Limits) -> int:
    if pid := os.fork():
        with suppress(OSError):
            os.setpgid(pid, pid)
        os.close(channel)
        return pid
    try:
        control.close()
        os.setpgid(0, 0)
        limit_resources(limits)
        work(channel, os.dup(channel), scratch)
    finally:
        os._exit(1)


def _reap(pid: int) -> int:
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
