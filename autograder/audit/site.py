"""The audit of a built site: it holds the released files and JupyterLite, and nothing else of the instructor's."""

import re
from collections.abc import Iterator
from pathlib import Path

from autograder.audit.audit import Claim
from autograder.audit.leaks import leaks
from autograder.browser.folder import MANIFEST, entry, read_manifest
from autograder.browser.lessons import Lesson, handed_out, released_lessons
from autograder.course.course import Course
from autograder.course.source import read_source
from autograder.errors import CourseError, UserError
from autograder.files import decode_text
from autograder.release.notebooks import generate

_UNSEARCHED = re.compile(r"(?i)\.(pdf|zip|t?gz|bz2|xz|zst|7z|rar|(doc|ppt|xls)[xm]?|od[tps]|pages|key|numbers)$")
_OF_THE_HOST = ("CNAME", "LICENSE", "README.md", ".gitattributes", ".gitignore", ".DS_Store", MANIFEST)


def require_no_leak(course: Course, lesson: Lesson) -> list[str]:
    """Refuses a lesson that gives away more than its notebooks' and modules' open text does. Returns warnings."""
    assignment, folder = lesson.assignment, lesson.assignment.format.release_folder(lesson.assignment.id)
    unread = [
        f"{folder / name} is published, and was not searched for answers."
        for name in lesson.files
        if _UNSEARCHED.search(name)
    ]
    if not (found := leaks(assignment, lesson.files, single_lines=False)):
        return unread
    notebooks = [f"{notebook.name}.ipynb" for notebook in assignment.notebooks]
    open_files = {
        name: content
        for name, content in generate(assignment, course.settings).released.items()
        if name in notebooks
        or (name.endswith(".py") and not assignment.spec.delimiters.marker_in(decode_text(content)))
    }
    in_open_text = leaks(assignment, open_files, single_lines=False)
    if added := [leak for leak in found if leak not in in_open_text]:
        raise CourseError(f"{folder} cannot be published, since {added[0]}")
    return unread + [f"in the release of {assignment.id}, {leak}" for leak in found]


def audit_site(course: Course, folder: Path) -> Iterator[Claim]:
    if not (manifest := read_manifest(folder)):
        raise UserError(f"{folder} has no {MANIFEST}, so it is no site. `autograder site DIR` builds one.")
    paths = (path for path in sorted(folder.rglob("*"), key=Path.as_posix) if path.is_file() or path.is_symlink())
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    named = {name: path for name, path in named.items() if name.partition("/")[0] not in (".git", ".github")}
    files = {name: path.read_bytes() if path.is_file() else b"" for name, path in named.items()}
    added = [name for name, content in files.items() if entry(name, content) not in manifest]
    problems = [f"{folder / name} would be published too. Remove it." for name in added if name not in _OF_THE_HOST]
    yield Claim(f"Every file is as the build wrote it ({len(files)})", problems)

    served = {name.removeprefix("files/"): content for name, content in files.items() if name.startswith("files/")}
    expected = handed_out(course, released_lessons(course, lambda _: None))
    stale = sorted(name for name in served.keys() | expected.keys() if served.get(name) != expected.get(name))
    problems = [f"{folder / 'files' / name} is not as released today. Build the site again." for name in stale]
    yield Claim(f"Of the course, it has just the released files ({len(expected)})", problems)

    problems = []
    for name in (name for name in files if name.endswith(".ipynb") and (name in added or name.startswith("files/"))):
        read_source(folder / name)  # It explains a damaged file.
    for id in course.ids:
        own = {name: content for name, content in files.items() if name.startswith(f"files/{id}/") or name in added}
        if own.keys() - {MANIFEST}:
            assignment = course.assignment(id)
            by_line = id in course.own_ids and not assignment.questions
            problems += [f"{id}: {leak}" for leak in leaks(assignment, own, single_lines=by_line)]
    yield Claim("No answer or hidden test can be read in it", problems)
