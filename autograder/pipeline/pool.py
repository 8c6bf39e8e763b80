"""Spreads jobs over the machine's cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, suppress
from multiprocessing.util import Finalize
from typing import Any, TypeVar

from autograder.course.assignment import Assignment
from autograder.errors import UserError
from autograder.gradebook.folder import OutputFolder
from autograder.pipeline.jobs import Jobs
from autograder.sandbox.interpreters import can_fork

Outcome = TypeVar("Outcome")
_MOST_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more there.
_jobs_here: list[Jobs] = []  # In a process of the pool, its own one.


class Pool:
    """A job is a method of `Jobs`, with its arguments. No process starts until a job needs one."""

    def __init__(self, jobs: Jobs, most_processes: int) -> None:
        self._jobs, self._size = jobs, max(1, min(cores(), most_processes))
        self._executor: ProcessPoolExecutor | None = None

    def open(self) -> ProcessPoolExecutor:
        """Forks the processes. Call it before grading here, since a Grader's thread and sockets must not be forked."""
        if self._executor is None:
            self._executor = _executor_for(self._jobs, self._size)
            self._executor.submit(int)  # The first job starts them.
        return self._executor

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)

    def start(self, job: Callable[..., Outcome], *arguments: object) -> Future[Outcome]:
        return self.open().submit(_do, job, *arguments)

    def each(self, job: Callable[..., Outcome], calls: Sequence[tuple[object, ...]]) -> Iterator[Outcome]:
        """Starts a job for each tuple of arguments, and returns the outcomes as they come."""
        if len(calls) == 1:  # Sooner done here than handed over.
            return iter([job(self._jobs, *calls[0])])
        futures = [self.start(job, *arguments) for arguments in calls]
        return (future.result() for future in as_completed(futures))


def cores() -> int:
    """Returns how many cores a pool can use."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count


@contextmanager
def pool_for(jobs: Jobs, most_processes: int) -> Iterator[Pool]:
    """Gives a pool, and kills its processes if the block fails."""
    with closing(Pool(jobs, most_processes)) as pool:
        try:
            yield pool
        except BaseException as error:
            for child in multiprocessing.active_children():
                child.kill()
            if isinstance(error, BrokenProcessPool):
                raise UserError("A grading process was killed. Run the command again to go on from here.") from None
            raise


def _executor_for(jobs: Jobs, size: int) -> ProcessPoolExecutor:
    forks = sys.platform == "linux" and can_fork()
    setup = jobs if forks else (jobs.assignment.format.picklable(jobs.assignment), jobs.folder)
    context = multiprocessing.get_context("fork" if forks else "spawn")
    # A notebook with plain tests may start processes of its own, which need the other cores.
    turns = context.Value("i") if forks and size == cores() and not jobs.assignment.executed_notebooks else None
    return ProcessPoolExecutor(size, context, _set_up, (setup, turns))


def _set_up(setup: Jobs | tuple[Assignment, OutputFolder], turns: Any) -> None:
    if turns is not None:
        _keep_to_one_core(turns)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after_parent, daemon=True).start()
    jobs = setup if isinstance(setup, Jobs) else Jobs(setup[0].format.unpickled(setup[0]), setup[1])
    _jobs_here[:] = [jobs]
    gc.freeze()
    gc.enable()
    Finalize(None, jobs.close, exitpriority=0)


def _keep_to_one_core(turns: Any) -> None:
    """Pins this process to a core of its own. It trades many messages with its worker, which is cheapest there."""
    with turns.get_lock(), suppress(OSError, IndexError):
        turns.value += 1
        os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[turns.value - 1]])


def _exit_after_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(job: Callable[..., Any], *arguments: object) -> Any:
    return job(_jobs_here[0], *arguments)
