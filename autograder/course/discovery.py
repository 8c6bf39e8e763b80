"""Finds the course that a command is meant for."""

from pathlib import Path

import autograder
from autograder.course.course import Course, has_nbgrader_files
from autograder.course.nbgrader.config import CONFIG_FILE
from autograder.course.settings import CourseSettings, NbgraderCourseSettings, read_table
from autograder.errors import UserError


def bundled_root() -> Path:
    """The course inside an installed package, or the checkout around an editable one."""
    package = Path(autograder.__file__).resolve().parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


def find_course(root: Path | None = None, ids: list[str] | None = None) -> Course:
    """The course at `root`, else the nearest one upwards, else the bundled one.

    A course with no course.toml is found only by a command that gives `ids`, and only if it has those assignments.
    """
    if root is not None:
        return _course_at(root.parent if root.is_file() and root.name in ("course.toml", CONFIG_FILE) else root)
    here, passed = Path.cwd(), []
    for folder in (here, *here.parents):
        if (folder / "course.toml").is_file():
            return _course_at(folder)
        # Without a config, nbgrader itself works only in the course's top folder.
        if ids is not None and (folder == here or (folder / CONFIG_FILE).is_file()) and has_nbgrader_files(folder):
            passed.append(_course_at(folder))
            if passed[-1].ids and set(ids) <= set(passed[-1].ids):
                return passed[-1]
    bundled = _course_at(bundled_root())
    # An id that neither has was mistyped, and the course at hand knows best how.
    return bundled if set(ids or []) <= set(bundled.ids) else next((each for each in passed if each.ids), bundled)


def own_course(root: Path | None, ids: list[str] | None = None) -> Course:
    """Like `find_course`, for a command that changes the course, and so must not fall back on the bundled one."""
    course = find_course(root, ids)
    if root is None and not course.holds_working_folder:
        raise UserError(
            "There is no course.toml here or above. Make a course with `autograder init DIR`, and go there."
        )
    return course


def course_to_add_to(root: Path | None) -> Course:
    """Like `own_course`. Where there is none, it is an empty one in `root` or in the current folder."""
    if root is None or is_course(root) or root.is_file():
        course = find_course(root, [])
        if root or course.holds_working_folder:
            return course
    return Course((root or Path.cwd()).resolve(), CourseSettings(title="", assignments={}))


def is_course(folder: Path) -> bool:
    return (folder / "course.toml").is_file() or has_nbgrader_files(folder)


def _course_at(root: Path) -> Course:
    if not is_course(root):
        raise UserError(f"{root} has no course.toml, and is no nbgrader course. `autograder init DIR` makes a course.")
    if not (root / "course.toml").is_file():
        return Course(root.resolve(), NbgraderCourseSettings())
    kind = NbgraderCourseSettings if has_nbgrader_files(root) else CourseSettings
    return Course(root.resolve(), read_table(root / "course.toml", kind))
