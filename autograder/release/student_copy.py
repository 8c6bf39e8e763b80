"""Gives a student their own copy of the course, and opens it."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from autograder.course.course import Course
from autograder.errors import UserError
from autograder.programs import environment
from autograder.release.start_page import START


def copy_out(course: Course, target: Path) -> tuple[list[Path], list[Path]]:
    """The files that were copied, and those that were there already, which may hold the student's work."""
    source = course.root / "assignments"
    files = [path.relative_to(source) for path in sorted(source.rglob("*"), key=Path.as_posix) if path.is_file()]
    files = [name for name in files if not any(part.startswith(".") for part in name.parts)]
    if not files:
        raise UserError(f"{source} holds no assignments. Run `autograder release` first.")
    if any(target.resolve().is_relative_to(course.root / part) for part in ("assignments", "solutions")):
        raise UserError(f"{target} is part of the course itself. Choose a folder of your own.")
    kept = [name for name in files if os.path.lexists(target / name)]
    copied = [name for name in files if name not in kept]
    for name in copied:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, target / name)
    return copied, kept


def open_in_jupyterlab(folder: Path, opens_browser: bool) -> None:
    """Serves until interrupted."""
    options = ["--ip=127.0.0.1", "-y", f"--LabApp.open_browser={opens_browser}"]
    options += [f"--LabApp.default_url=/lab/tree/{START}"] if (folder / START).exists() else []
    options += ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=environment()) as server:
        previous = {
            each: signal.signal(each, lambda *_: server.terminate()) for each in (signal.SIGINT, signal.SIGTERM)
        }
        server.wait()
        for each, handler in previous.items():
            signal.signal(each, handler)
    if server.returncode > 0:
        raise UserError(f"JupyterLab stopped with the error above. Your notebooks are in {folder}.")
