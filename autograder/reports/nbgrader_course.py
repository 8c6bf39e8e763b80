"""Makes the output folder a course that stock nbgrader can work in."""

import hashlib
import json
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.source import Json
from autograder.files import write_whole
from autograder.release.convert import convert
from autograder.release.prepare import to_text
from autograder.reports.folder import OutputFolder
from autograder.reports.gradebook import adopt_cells, has_assignment

CONFIG = """\
# Lets stock nbgrader work in this folder. Add to it freely: `autograder` leaves it alone once it exists.
import os

c = get_config()
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
# The checks stay in source/. Copied beside a notebook, they would be released with it.
c.CourseDirectory.ignore = [".ipynb_checkpoints", "__pycache__", "*.pyc", "feedback", "*.py", "settings.json"]
os.environ["AUTOGRADER_SOURCES"] = os.path.join(c.CourseDirectory.root, "source")
"""


def write_sources(folder: OutputFolder, assignment: Assignment, prepared: Json) -> None:
    for name, text in {"nbgrader_config.py": CONFIG, ".gitignore": "*\n"}.items():
        if not (folder.root / name).exists():
            write_whole(folder.root / name, text)
    settings = {"format": 1, "title": assignment.spec.title, "limits": vars(assignment.spec.limits)}
    files = assignment.files | {
        assignment.source_path.name: to_text(prepared).encode(),
        "settings.json": json.dumps(settings).encode(),
    }
    source = folder.root / "source" / assignment.id
    for stale in {path.name for path in source.glob("*.py")} - files.keys():
        (source / stale).unlink()
    for name, content in files.items():
        write_whole(source / name, content)


def is_registered(folder: OutputFolder, prepared: Json) -> bool:
    stamp = _stamp(folder)
    return stamp.exists() and stamp.read_bytes() == _digest(prepared) and has_assignment(folder.gradebook, folder.id)


def register(folder: OutputFolder, prepared: Json, origin: Path) -> None:
    """Have nbgrader release the assignment and enter it in the gradebook. Importing nbgrader makes this slow."""
    fresh = folder.root / f".{folder.id}.db"
    released = convert(folder.id, prepared, origin, fresh)
    write_whole(folder.root / "release" / folder.id / f"{folder.id}.ipynb", released)
    adopt_cells(folder.gradebook, fresh, folder.id)
    write_whole(_stamp(folder), _digest(prepared))


def _stamp(folder: OutputFolder) -> Path:
    return folder.results / ".registered"


def _digest(prepared: Json) -> bytes:
    return hashlib.sha256(to_text(prepared).encode()).hexdigest().encode()
