"""Copies the bundled course out, for an instructor to change."""

import shutil
from pathlib import Path

from autograder.course.discovery import bundled_root
from autograder.errors import UserError
from autograder.files import write_whole

_PARTS = ("course.toml", "solutions", "assignments")


def init_course(target: Path) -> None:
    if taken := next((target / part for part in _PARTS if (target / part).exists()), None):
        raise UserError(f"{taken} already exists. Choose a folder without a course in it.")
    target.mkdir(parents=True, exist_ok=True)
    for part in _PARTS:
        source = bundled_root() / part
        if source.is_dir():
            shutil.copytree(source, target / part, ignore=shutil.ignore_patterns("__pycache__", ".*"))
        else:
            shutil.copyfile(source, target / part)
    if not (target / ".gitignore").exists():
        write_whole(target / ".gitignore", "grading/\n.ipynb_checkpoints/\n")
