"""Spreads records over the machine's cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.util import Finalize
from pathlib import Path

from autograder.course.assignment import Spec, load_assignment
from autograder.course.settings import CourseSettings
from autograder.errors import UserError
from autograder.gradebook import nbgrader_course
from autograder.gradebook.folder import OutputFolder, Record
from autograder.gradebook.grades import Marks
from autograder.pipeline.jobs import Desk
from autograder.sandbox.starting import can_fork

_desks: list[Desk] = []


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def desks(desk: Desk, jobs: int) -> Iterator[ProcessPoolExecutor]:
    """Processes that each have a desk like this one, and that end with this process however it ends."""
    forks = sys.platform == "linux" and can_fork()
    # A forked process inherits the desk. Checks cannot be pickled, so a spawned one loads them again.
    setup = desk if forks else (desk.assignment.folder, desk.assignment.spec, desk.folder)
    context = multiprocessing.get_context("fork" if forks else "spawn")
    pool = ProcessPoolExecutor(max(1, min(cores(), jobs)), context, _start, (setup,))
    try:
        yield pool
    except BaseException as error:
        for child in multiprocessing.active_children():
            child.kill()
        if isinstance(error, BrokenProcessPool):
            raise UserError("A grading process was killed. Run the command again to go on from here.") from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start(setup: Desk | tuple[Path, Spec, OutputFolder]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after_parent, daemon=True).start()
    desk = setup if isinstance(setup, Desk) else Desk(load_assignment(*setup[:2]), setup[2])
    _desks[:] = [desk]
    gc.freeze()
    Finalize(None, desk.close, exitpriority=0)


def _exit_after_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def process_all(pool: ProcessPoolExecutor, jobs: list[tuple[Record, Marks]]) -> Iterator[Record]:
    """Start the jobs at once, and give back each record as it is finished."""
    futures = [pool.submit(_process, record, marks) for record, marks in jobs]
    return (future.result() for future in as_completed(futures))


def _process(record: Record, marks: Marks) -> Record:
    return _desks[0].process(record, marks)


def register(settings: CourseSettings, key: str) -> None:
    nbgrader_course.register(_desks[0].folder, _desks[0].assignment, settings, key)
