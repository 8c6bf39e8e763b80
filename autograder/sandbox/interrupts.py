"""Interrupts a shell that was not forked, as on Windows, where no signal can be sent to one process.

The grader sends a line instead. A thread in the worker reads the pipe, and raises the signal on its own process.
"""

import _thread
import os
import signal
import threading
from contextlib import suppress
from io import BufferedIOBase
from typing import IO

import psutil

from autograder.sandbox.wire import pack

_INTERRUPT = pack("interrupt", None)


def send_interrupt(writer: IO[bytes]) -> None:
    """Sends it from a thread, so that a full pipe cannot keep the caller from killing the worker later."""

    def send() -> None:
        with suppress(OSError, ValueError):  # The worker has ended meanwhile.
            writer.write(_INTERRUPT)
            writer.flush()

    threading.Thread(target=send, daemon=True).start()


def handle_interrupts(reader: BufferedIOBase) -> BufferedIOBase:
    """Starts acting on the grader's interrupts, and returns a reader of its other messages."""
    source, sink = os.pipe()
    # `threading` does not list this thread, so code that joins all threads still ends.
    _thread.start_new_thread(_relay, (reader, open(sink, "wb")))  # noqa: SIM115
    return open(source, "rb")


def _relay(reader: BufferedIOBase, writer: BufferedIOBase) -> None:
    for line in reader:
        if line == _INTERRUPT:
            signal.raise_signal(signal.SIGINT)
            _end_children()
        else:
            writer.write(line)
            writer.flush()
    os._exit(1)  # The grader is gone, and the cell may never end.


def _end_children() -> None:
    """A signal to a process group would reach them too. Windows cannot interrupt the wait for one."""
    with suppress(psutil.Error, OSError):
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error, OSError):
                child.kill()
