"""Makes the output folder a course that stock nbgrader can work in."""

import math
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.course import OUTPUT_CONFIG_START, Course
from autograder.course.nbgrader.database import exists, finish_upgrade
from autograder.course.nbgrader.format import NbgraderFormat
from autograder.course.settings import CourseSettings
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.gradebook.folder import CourseFolder, OutputFolder
from autograder.gradebook.nbgrader.cells import adopt_cells, copy_database, has_assignment, record_cells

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


def open_gradebook(folder: OutputFolder, course: Course) -> Path | None:
    """Copies an nbgrader course's gradebook before the first run: as a backup, or as the one to write to.

    Returns the copy's path if this call made it.
    """
    layout, made = course.format_of(folder.id).layout, None
    if layout and exists(layout.database):
        copy = folder.gradebook_copy(layout.database)
        if not copy.exists() and not _stamp(folder).exists():
            copy_database(layout.database, copy)
            made = copy
    finish_upgrade(folder.gradebook)
    return made


def use_source(course: Course, folder: OutputFolder) -> None:
    """Makes source/ count in place of the tests that nbgrader recorded. Load the assignment again afterwards.

    The next `register` records the new cells. Nothing is changed if the source cannot be converted.
    """
    format = course.format_of(folder.id)
    if not isinstance(format, NbgraderFormat):
        return  # In our own format, the source always counts.
    if not isinstance(folder, CourseFolder):
        raise UserError(
            "--use-source changes the tests in the course's own gradebook, which --out leaves untouched. "
            "Leave out --out, or try it in a copy of the course."
        )
    format.check_source(folder.id)
    _stamp(folder).unlink(missing_ok=True)
    adopt_cells(folder.gradebook, folder.id)


def is_registered(folder: OutputFolder, key: str) -> bool:
    """Whether `register` has run with this cache key, and what it made is still there."""
    is_there = all(path.exists() for path in [_stamp(folder), *folder.generated_paths])
    return is_there and _stamp(folder).read_bytes() == key.encode() and has_assignment(folder.gradebook, folder.id)


def register(folder: OutputFolder, assignment: Assignment, settings: CourseSettings, key: str) -> None:
    """Enters the assignment in the gradebook, and writes the course's files. This imports nbgrader, which is slow."""
    from autograder.release.notebooks import generate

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
