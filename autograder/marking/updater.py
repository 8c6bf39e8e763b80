"""Has the pages and nbgrader's gradebook brought up to date, by the ordinary commands, in processes of their own.

They fork, which a server with threads must not, and marking stays quick while they work.
"""

import subprocess
import sys
import threading

from autograder.course.course import Course
from autograder.errors import UserError
from autograder.gradebook.folder import OutputFolder

_QUIET_SECONDS = 3


class Updater:
    def __init__(self, course: Course, folder: OutputFolder) -> None:
        self._place = ["--course", str(course.root), "--out", str(folder.root), "--", folder.id]
        self._timer: threading.Timer | None = None
        self._running = threading.RLock()
        self._is_behind = False
        self.is_running = False
        self.problem = ""

    def run(self, command: str, *options: str) -> str:
        """What it prints."""
        with self._running:
            self.is_running = True
            try:
                words = [sys.executable, "-m", "autograder", command, *options, *self._place]
                done = subprocess.run(
                    words, capture_output=True, encoding="utf-8", errors="replace", start_new_session=True
                )
            finally:
                self.is_running = False
        if done.returncode:
            raise UserError(done.stderr.rpartition("Error: ")[2].strip() or f"`autograder {command}` was stopped.")
        return done.stdout

    def update_soon(self) -> None:
        """Once marking pauses."""
        self._is_behind = True
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(_QUIET_SECONDS, self.finish)
        self._timer.daemon = True
        self._timer.start()

    def finish(self) -> None:
        with self._running:
            if not self._is_behind:
                return
            self._is_behind = False
            self.try_to_run("decide")

    def try_to_run(self, command: str) -> None:
        """What was entered is saved by now, so a failure only leaves the rest behind."""
        try:
            self.run(command)
            self.problem = ""
        except UserError as error:
            self._is_behind, self.problem = True, str(error)
