"""Makes the output folder a course that stock nbgrader can work in."""

import json
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.settings import CourseSettings
from autograder.files import write_whole
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.nbgrader_database import adopt_cells, has_assignment
from autograder.notebooks.cells import Json
from autograder.release.convert import convert
from autograder.release.prepare import prepare, to_text

CONFIG = """\
# Lets stock nbgrader work in this folder. Add to it freely: `autograder` leaves it alone once it exists.
import os

c = get_config()
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
# The checks stay in source/. Copied beside a notebook, they would be released with it.
c.CourseDirectory.ignore = [".ipynb_checkpoints", "__pycache__", "*.pyc", "feedback", "*.py", "settings.json"]
os.environ["AUTOGRADER_SOURCES"] = os.path.join(c.CourseDirectory.root, "source")
"""


def _write_sources(folder: OutputFolder, assignment: Assignment, prepared: Json) -> None:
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


def is_registered(folder: OutputFolder, key: str) -> bool:
    """`key` stands for all that the registration is made from."""
    made = [_stamp(folder), folder.root / "nbgrader_config.py", folder.root / "source" / folder.id]
    is_current = all(path.exists() for path in made) and _stamp(folder).read_bytes() == key.encode()
    return is_current and has_assignment(folder.gradebook, folder.id)


def register(folder: OutputFolder, assignment: Assignment, settings: CourseSettings, key: str) -> None:
    """Have nbgrader release the assignment and enter it in the gradebook. Importing nbgrader makes this slow."""
    prepared, fresh = prepare(assignment, settings), folder.root / f".{folder.id}.db"
    _write_sources(folder, assignment, prepared)
    released = convert(folder.id, prepared, assignment.source_path, fresh)
    write_whole(folder.root / "release" / folder.id / f"{folder.id}.ipynb", released)
    adopt_cells(folder.gradebook, fresh, folder.id)
    write_whole(_stamp(folder), key)


def _stamp(folder: OutputFolder) -> Path:
    return folder.results / ".registered"
