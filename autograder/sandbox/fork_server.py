"""A process with the libraries preloaded, and no test or student code, that forks a worker for each submission."""

import gc
import json
import os
import shutil
import signal
import socket
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.sandbox.confinement import Confinement
from autograder.sandbox.plan import Kind, Plan
from autograder.sandbox.worker import Serve, get_ready, warm_up, work


def serve(kind: Kind, control_fd: int, root: str) -> None:
    """Answers the commands of `ForkServer.ask` until the grader closes the socket."""
    control, workers = socket.socket(fileno=control_fd), set[int]()
    try:
        confinement = Confinement(kind, Path(root))
        serve_worker = warm_up(kind, tempfile.mkdtemp(dir=root))
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 65536, 1)
            if not message:
                return
            answer = 0
            match json.loads(message):
                case "plan", fields:
                    get_ready(Plan(**fields), confinement)
                    gc.freeze()
                case "fork", order:
                    answer = _fork(serve_worker, control, descriptors[0], order, confinement)
                    workers.add(answer)
                case "reap", pid:
                    workers.discard(pid)
                    answer = _reap(pid)
                    confinement.clean_up_after_worker()
            control.sendall(b"%d" % answer)
    except ConnectionError:  # The grader was interrupted.
        return
    finally:
        for worker in workers:
            _reap(worker)
        shutil.rmtree(root, ignore_errors=True)


def _fork(
    serve_worker: Serve, control: socket.socket, channel: int, order: dict[str, Any], confinement: Confinement
) -> int:
    if pid := os.fork():
        with suppress(OSError):
            os.setpgid(pid, pid)
        os.close(channel)
        return pid
    try:
        control.close()
        os.setpgid(0, 0)
        work(serve_worker, (channel, os.dup(channel)), order, confinement)
    finally:
        os._exit(1)


def _reap(pid: int) -> int:
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
