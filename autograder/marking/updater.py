"""Rebuilds feedback pages and gradebook.db in a subprocess, once the marker pauses.

That work forks, which a server with threads must not do, and marking stays quick while it runs.
"""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from typing import TypeVar

from autograder.course.course import Course
from autograder.errors import UserError
from autograder.gradebook.folder import OutputFolder
from autograder.pipeline.export import graded_earlier
from autograder.pipeline.grade import grade_class
from autograder.pipeline.update import Watcher, update_class

_QUIET_SECONDS = 3

Outcome = TypeVar("Outcome")
Job = Callable[[Course, OutputFolder], Outcome]  # It must be possible to pickle it, and what it returns.


def update(course: Course, folder: OutputFolder) -> None:
    if unwritten := update_class(course, folder, Watcher()).unwritten:
        raise UserError(unwritten)


def regrade(course: Course, folder: OutputFolder) -> None:
    grade_class(course, folder.id, [], folder.root, Watcher())


class Updater:
    """`problem` says why the last update failed, if it did."""

    def __init__(self, course: Course, folder: OutputFolder) -> None:
        self._place = folder.id, folder.root, course.root
        self._timer: threading.Timer | None = None
        self._running = threading.RLock()
        self._is_behind = False
        self.is_running = False
        self.problem = ""

    def run(self, job: Job[Outcome]) -> Outcome:
        """Runs the job in a new process, on the course as it is now. Returns or raises what the job does."""
        spawn = multiprocessing.get_context("spawn")
        ignore_ctrl_c = signal.SIGINT, signal.SIG_IGN
        with self._running, ProcessPoolExecutor(1, spawn, signal.signal, ignore_ctrl_c) as process:
            self.is_running = True
            try:
                return process.submit(partial(_run, job, *self._place)).result()
            except BrokenProcessPool:
                raise UserError("The process that writes the grades was killed. Try again.") from None
            finally:
                self.is_running = False

    def update_soon(self) -> None:
        """Starts an update once this has not been called for a few seconds."""
        self._is_behind = True
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(_QUIET_SECONDS, self.finish)
        self._timer.daemon = True
        self._timer.start()

    def finish(self) -> None:
        """Runs the update that is due, if one is."""
        with self._running:
            if self._is_behind:
                self._is_behind = False
                self.try_to_run(update)

    def try_to_run(self, job: Job[None]) -> None:
        """Like `run`, but a failure only sets `problem`, since the marks are in the journal by now."""
        try:
            self.run(job)
            self.problem = ""
        except (UserError, OSError) as error:
            self._is_behind, self.problem = True, str(error)


def _run(job: Job[Outcome], id: str, out: Path, course_root: Path) -> Outcome:
    return job(*graded_earlier(id, out, course_root))
