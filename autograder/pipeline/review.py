"""Opens nbgrader's formgrader on the output folder."""

import signal
import subprocess
import sys
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.folder import OutputFolder
from autograder.pipeline.export import course_of
from autograder.pipeline.grade import Watcher, grade_class
from autograder.programs import environment


def review_in_formgrader(out: Path, course_root: Path | None, watcher: Watcher) -> None:
    """Serve until interrupted, then bring the results and the feedback up to date with the new marks."""
    folders = [OutputFolder(out.resolve(), path.parent.name) for path in sorted(out.glob("results/*/records"))]
    if not folders or not folders[0].gradebook.exists():
        raise UserError(f"{out} holds no gradebook. Run `autograder grade` first, or name --out.")
    courses = [course_of(folder, course_root) for folder in folders]
    options = ["--ip=127.0.0.1", "--allow-root", "-y", "--ServerApp.default_url=/formgrader"]
    print("Opening the formgrader. When you have finished marking, press Ctrl-C here.", flush=True)
    with subprocess.Popen(
        [sys.executable, "-m", "jupyter_server", *options, "--ServerApp.open_browser=True"],
        cwd=out,
        env=environment(),
    ) as server:
        previous = signal.signal(signal.SIGINT, lambda *_: server.terminate())
        server.wait()
        signal.signal(signal.SIGINT, previous)
    for course, folder in zip(courses, folders, strict=True):
        grade_class(course, folder.id, [], out, watcher)
