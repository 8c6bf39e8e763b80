"""Writes a site into a folder that may hold other files. A manifest of checksums says which files are the site's."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from autograder.course.course import Course
from autograder.course.nbgrader.layout import STAGES
from autograder.course.settings import PLAY
from autograder.errors import UserError
from autograder.files import write_whole

MANIFEST = ".autograder-site"
Entry = tuple[str, str]  # A path within the site, and the SHA-256 of what was written there.


def entry(name: str, content: bytes) -> Entry:
    return name, hashlib.sha256(content).hexdigest()


def read_manifest(folder: Path) -> set[Entry]:
    path = folder / MANIFEST
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.is_file() else []
    return {(name, checksum) for checksum, _, name in (line.partition("  ") for line in lines)}


def lessons_in(folder: Path) -> set[str]:
    """Returns the ids of the lessons that the last build put there."""
    return {name.split("/")[1] for name, _ in read_manifest(folder) if name.startswith("files/")} - {PLAY}


def require_own_folder(course: Course, folder: Path) -> None:
    """Refuses a folder that holds the course, or lies among its answers, its releases or its students' work."""
    private = [course.root / name for name in ("solutions", "assignments", "grading")]
    if layout := course.nbgrader and course.nbgrader.layout:
        private += [course.root / layout.names.get(stage, stage) for stage in STAGES]
    if course.root.is_relative_to(folder.resolve()) or any(map(folder.resolve().is_relative_to, private)):
        raise UserError(f"{folder} holds the course's own files. Choose a folder of its own to publish.")
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Choose a folder.")


def write_site(folder: Path, files: dict[str, bytes]) -> None:
    """Replaces or removes only files that an earlier build wrote, and that are still as it wrote them."""
    old, new = read_manifest(folder), {entry(name, content) for name, content in files.items()}
    there = {
        entry(name, (folder / name).read_bytes())
        for name in {name for name, _ in old | new}
        if _is_inside(folder, name) and (folder / name).is_file()
    }
    ours = {name for name, _ in there & (old | new)}
    if taken := sorted(name for name in files.keys() - ours if not _is_free(folder, name)):
        more = f", and so are {len(taken) - 1} more" if taken[1:] else ""
        problem = f"{folder / taken[0]} is in the way{more}. The site did not write it, or it has been changed since."
        raise UserError(f"{problem} Move it, or choose another folder. Nothing was written.")
    _write_manifest(folder, old | new)  # An interrupted build leaves files of both.
    for name, _ in new - there:
        write_whole(folder / name, files[name])
    for name in ours - files.keys():
        (folder / name).unlink()
        with suppress(OSError):  # The folder has other files.
            os.removedirs((folder / name).parent)
    _write_manifest(folder, new)


def _is_inside(folder: Path, name: str) -> bool:
    """Whether the path stays in the folder, and follows no link."""
    return (folder / name).resolve() == folder.resolve() / name and not Path(name).is_absolute()


def _is_free(folder: Path, name: str) -> bool:
    is_under_file = any((folder / parent).is_file() for parent in Path(name).parents)
    return _is_inside(folder, name) and not os.path.lexists(folder / name) and not is_under_file


def _write_manifest(folder: Path, entries: set[Entry]) -> None:
    write_whole(folder / MANIFEST, "".join(f"{checksum}  {name}\n" for name, checksum in sorted(entries)))
