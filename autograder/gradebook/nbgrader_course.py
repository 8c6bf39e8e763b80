"""Makes the output folder a course that stock nbgrader can work in."""

import json
import math
from dataclasses import asdict, replace
from pathlib import Path

from autograder.course.assignment import Assignment, SourceNotebook
from autograder.course.course import OUTPUT_CONFIG_START, Course
from autograder.course.database import exists
from autograder.course.nbgrader_settings import CONFIG_FILE
from autograder.course.settings import CourseSettings
from autograder.course.source import cells_of
from autograder.files import write_whole
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.nbgrader_cells import copy_database, has_assignment, record_cells
from autograder.release.notebooks import converted
from autograder.release.prepare import prepare, to_text
from autograder.roster.origins import safe_id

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
    """An nbgrader course's gradebook is backed up before it is first changed, or copied if it must stay as it is."""
    nbgrader = course.nbgrader_for(folder.id)
    if nbgrader and exists(path := nbgrader.layout.database):
        backup = path.with_name(f"{path.stem}.before-{safe_id(folder.id)}.db")
        copy = backup if folder.course_layout else folder.gradebook
        if not copy.exists() and not _stamp(folder).exists():
            copy_database(path, copy)


def is_registered(folder: OutputFolder, key: str) -> bool:
    """`key` stands for all that the registration is made from."""
    made = [] if folder.course_layout else [folder.root / CONFIG_FILE, folder.layout.folder("source", folder.id)]
    is_current = all(path.exists() for path in [_stamp(folder), *made]) and _stamp(folder).read_bytes() == key.encode()
    return is_current and has_assignment(folder.gradebook, folder.id)


def register(folder: OutputFolder, assignment: Assignment, settings: CourseSettings, course_id: str, key: str) -> None:
    """Enter the assignment in the gradebook. In our own format, importing nbgrader makes this slow."""
    if assignment.is_nbgraders:
        notebooks = list(map(_as_recorded, assignment.notebooks))
        sources = assignment.files
        released = {f"{each.name}.ipynb": each.conversion.released_bytes() for each in notebooks if each.conversion}
    else:
        conversion = converted(assignment, settings)
        notebooks = [SourceNotebook(assignment.id, conversion.recorded, cells_of(conversion.recorded))]
        sources = _own_sources(assignment, settings)
        released = {assignment.source_path.name: conversion.released_bytes()}
    if not folder.course_layout:
        _write_config(folder, assignment, course_id)
        _replace_files(folder.layout.folder("source", folder.id), sources)
        _replace_files(folder.layout.folder("release", folder.id), released)
    record_cells(folder.gradebook, course_id, folder.id, notebooks)
    write_whole(_stamp(folder), key)


def _as_recorded(notebook: SourceNotebook) -> SourceNotebook:
    cells = [replace(cell, source=cell.released) if cell.is_answer else cell for cell in notebook.cells]
    return replace(notebook, cells=cells)


def _own_sources(assignment: Assignment, settings: CourseSettings) -> dict[str, bytes]:
    spec, modules = assignment.spec, [name for name in assignment.files if name.endswith(".py") and "/" not in name]
    private = [name for name in modules if name not in assignment.support_files]
    for_kernel = {"format": 1, "title": spec.title, "limits": vars(spec.limits), "delimiters": asdict(spec.delimiters)}
    return {
        **{name: assignment.files[name] for name in private},
        **assignment.support_files,
        assignment.source_path.name: to_text(prepare(assignment, settings)).encode(),
        "settings.json": json.dumps(for_kernel).encode(),
        ".private": "\n".join(private).encode(),
    }


def _write_config(folder: OutputFolder, assignment: Assignment, course_id: str) -> None:
    rules = assignment.spec.rules
    timeout = rules.timeout and math.ceil(rules.timeout)
    config = _CONFIG.format(
        start=OUTPUT_CONFIG_START, course_id=course_id, timeout=timeout, pattern=rules.ignored_stderr
    )
    for name, text in {CONFIG_FILE: config, ".gitignore": "*\n"}.items():
        if not (folder.root / name).exists():
            write_whole(folder.root / name, text)


def _replace_files(folder: Path, files: dict[str, bytes]) -> None:
    for path in [*folder.glob("*.py"), *folder.glob("*.ipynb")]:
        if path.name not in files:
            path.unlink()
    for name, content in files.items():
        write_whole(folder / name, content)


def _stamp(folder: OutputFolder) -> Path:
    return folder.results / ".registered"
