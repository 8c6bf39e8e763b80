"""Opens nbgrader's formgrader on the output folder."""

import signal
import subprocess
import sys
from pathlib import Path

from autograder.course.course import Course
from autograder.course.discovery import find_course
from autograder.errors import UserError
from autograder.gradebook.folder import USUAL_FOLDER, OutputFolder
from autograder.pipeline.export import graded_earlier
from autograder.pipeline.update import Quiet, Watcher, update_class
from autograder.programs import environment

_RECORDS = "results/*/records"


def graded_assignments(out: Path | None, course_root: Path | None) -> list[tuple[Course, OutputFolder]]:
    """The course and the output folder of each assignment that was graded into `out`."""
    if out is None:
        nbgrader = find_course(course_root, []).nbgrader
        out = nbgrader.layout.root if nbgrader and any(nbgrader.layout.root.glob(_RECORDS)) else USUAL_FOLDER
    graded = [graded_earlier(path.parent.name, out, course_root) for path in sorted(out.glob(_RECORDS))]
    if not graded or not graded[0][1].gradebook.exists():
        raise UserError(f"{out} holds no gradebook. Run `autograder grade` first, or name --out.")
    return graded


def review_in_formgrader(out: Path | None, course_root: Path | None, watcher: Watcher) -> None:
    """Serve until interrupted, then bring the results and the feedback up to date with the new marks."""
    graded = graded_assignments(out, course_root)
    for course, folder in graded:  # The formgrader should start from today's marks.
        update_class(course, folder, Quiet(watcher))
    _, folder = graded[0]
    options = ["--ip=127.0.0.1", "--allow-root", "-y", "--ServerApp.default_url=/formgrader"]
    print("Opening the formgrader. When you have finished marking, press Ctrl-C here.", flush=True)
    command = [sys.executable, "-m", "jupyter_server", *options, "--ServerApp.open_browser=True"]
    with subprocess.Popen(command, cwd=folder.config_folder, env=environment()) as server:
        previous = signal.signal(signal.SIGINT, lambda *_: server.terminate())
        server.wait()
        signal.signal(signal.SIGINT, previous)
    for course, folder in graded:
        update_class(course, folder, watcher)
