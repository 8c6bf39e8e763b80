"""Makes the output folder a course that stock nbgrader can work in."""

import math
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.course import OUTPUT_CONFIG_START, Course
from autograder.course.nbgrader.database import exists
from autograder.course.settings import CourseSettings
from autograder.files import write_whole
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.nbgrader.cells import copy_database, has_assignment, record_cells
from autograder.release.notebooks import generate

_CONFIG = """\
{start} Add to it freely: `autograder` leaves it alone once it exists.
import glob
import os

c = get_config()
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
c.CourseDirectory.course_id = {course_id!r}
os.environ["AUTOGRADER_SOURCES"] = os.path.join(c.CourseDirectory.root, "source")
# The checks stay in source/. Copied beside a notebook, they would be released with it.
c.CourseDirectory.ignore = [".ipynb_checkpoints", "__pycache__", "*.pyc", "feedback"]
for path in glob.glob(os.path.join(glob.escape(c.CourseDirectory.root), "source", "*", ".private")):
    with open(path, encoding="utf-8") as file:
        c.CourseDirectory.ignore += [".private", "settings.json", *file.read().splitlines()]
c.Execute.timeout = {timeout!r}
c.IgnorePattern.pattern = {pattern!r}
c.IgnorePattern.enabled = True
"""


def open_gradebook(folder: OutputFolder, course: Course) -> None:
    """Copies an nbgrader course's gradebook before the first run: as a backup, or as the one to write to."""
    layout = course.format_of(folder.id).layout
    if layout and exists(layout.database):
        copy = folder.gradebook_copy(layout.database)
        if not copy.exists() and not _stamp(folder).exists():
            copy_database(layout.database, copy)


def is_registered(folder: OutputFolder, key: str) -> bool:
    """Whether `register` has run with this cache key, and what it made is still there."""
    is_there = all(path.exists() for path in [_stamp(folder), *folder.generated_paths])
    return is_there and _stamp(folder).read_bytes() == key.encode() and has_assignment(folder.gradebook, folder.id)


def register(folder: OutputFolder, assignment: Assignment, settings: CourseSettings, key: str) -> None:
    """Enters the assignment in the gradebook, and writes the course's files. This imports nbgrader, which is slow."""
    course_id = assignment.format.course_id
    generated, rules = generate(assignment, settings), assignment.spec.rules
    timeout = rules.timeout and math.ceil(rules.timeout)
    config = _CONFIG.format(
        start=OUTPUT_CONFIG_START, course_id=course_id, timeout=timeout, pattern=rules.ignored_stderr
    )
    folder.write_course(config, generated)
    record_cells(folder.gradebook, course_id, folder.id, generated.recorded)
    write_whole(_stamp(folder), key)


def _stamp(folder: OutputFolder) -> Path:
    return folder.results / ".registered"
