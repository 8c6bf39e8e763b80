"""Chooses what a site hands out: the released assignments, and the finished game."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.course.settings import PLAY
from autograder.course.source import read_source
from autograder.course.support_files import read_folder
from autograder.errors import CourseError
from autograder.files import decode_text
from autograder.release.notebooks import build_play, has_play, students_files
from autograder.release.packed_cell import same_release
from autograder.release.prepared_notebook import COLAB_BADGE, to_text

GAME = f"{PLAY}/{PLAY}.ipynb"
_NAME_LINE = re.compile(r"(?im)^\W*(your |student |full )?(names?|team|authors?)\W*[:=]")
_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}


@dataclass(frozen=True)
class Lesson:
    """A released assignment, with its `files` as the site serves them."""

    assignment: Assignment
    files: dict[str, bytes]

    @property
    def notebooks(self) -> list[str]:
        return sorted(name for name in self.files if name.endswith(".ipynb"))

    @property
    def asks_for_name(self) -> bool:
        """Whether a notebook has a place for its writer's name. Everybody's download has the same file name."""
        cells = (cell for notebook in self.assignment.notebooks for cell in notebook.cells)
        return any(cell.id.endswith("-team") or _NAME_LINE.search(cell.released) for cell in cells)


def released_lessons(course: Course, tell: Callable[[str], None]) -> list[Lesson]:
    """Returns the lessons in the course's order, and tells of each assignment that is left out."""
    lessons = []
    for id in course.ids:
        folder = course.format_of(id).release_folder(id)
        if not any(folder.glob("*.ipynb")):
            tell(f"Left out {id}, which has not been released.")
            continue
        assignment = course.assignment(id)
        files = _current_release(course, assignment, folder) if id in course.own_ids else _nbgrader_release(folder)
        if other := {_language(content) for name, content in files.items() if name.endswith(".ipynb")} - {"python"}:
            tell(f"Left out {id}, which is in {min(other)}. The site runs only Python.")
            continue
        for name in (name for name in files if name.endswith(".ipynb")):
            if set(id + name) & set("#?%:"):
                raise CourseError(f"{folder / name}: JupyterLite cannot open a path with #, ?, % or a colon in it.")
            files[name] = _for_browser(files[name])
        lessons.append(Lesson(assignment, files))
    if not lessons:
        raise CourseError(f"{course.root} has no released assignment in Python. Run `autograder release` first.")
    return lessons


def handed_out(course: Course, lessons: list[Lesson]) -> dict[str, bytes]:
    """Returns every file that the site takes from the course, by its path under files/."""
    files = {f"{lesson.assignment.id}/{name}": data for lesson in lessons for name, data in lesson.files.items()}
    return files | ({GAME: _for_browser(build_play(course))} if has_play(course) else {})


def _current_release(course: Course, assignment: Assignment, folder: Path) -> dict[str, bytes]:
    """Builds the release afresh, so that it has this version's tutor and no stray file. Refuses a stale one."""
    files, there = students_files(course, assignment), read_folder(folder)
    for name, content in files.items():
        if there.get(name) != content and not (name.endswith(".ipynb") and same_release(there.get(name, b""), content)):
            raise CourseError(f"{folder / name} is stale or missing. Run `autograder release {assignment.id}`.")
    return files


def _nbgrader_release(folder: Path) -> dict[str, bytes]:
    files = read_folder(folder)
    for name in (name for name in files if name.endswith(".ipynb")):
        read_source(folder / name)  # It explains a damaged file.
        files[name] = decode_text(files[name]).encode()
    return files


def _language(notebook: bytes) -> str:
    return str(json.loads(notebook).get("metadata", {}).get("kernelspec", {}).get("language", "python")).lower()


def _for_browser(content: bytes) -> bytes:
    """Names the browser's kernel, so that no dialog asks for one, and drops the badge, which is on another host."""
    notebook = json.loads(content)
    notebook.setdefault("metadata", {})["kernelspec"] = _KERNEL
    notebook["cells"] = [cell for cell in notebook["cells"] if cell.get("id") != COLAB_BADGE]
    return to_text(notebook).encode()
