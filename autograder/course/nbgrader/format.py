"""nbgrader's format: an assignment in source/ID/, loaded as nbgrader would grade it."""

import json
import os
import tempfile
from collections import Counter
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from autograder.course.assignment import Assignment, Format, Generated, LatePlugin, Part, SourceNotebook, cell_key
from autograder.course.nbgrader.config import NbgraderConfig, cached
from autograder.course.nbgrader.conversion import Conversion, convert
from autograder.course.nbgrader.database import DueDates, cells_from_nbgrader, due_dates
from autograder.course.nbgrader.layout import Layout
from autograder.course.source import cells_of
from autograder.course.spec import Spec
from autograder.errors import CourseError
from autograder.files import OFFICE_LOCK, decode_text, write_whole
from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.regions import Delimiters
from autograder.programs import quoted

_AUTOTEST = "AUTOTEST"
_EMPTY = '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}'


class NbgraderFormat(Format):
    file_rule = "file name"
    layout: Layout

    def __init__(self, config: NbgraderConfig) -> None:
        self._config, self.layout, self.course_id = config, config.layout, config.course_id

    def load(self, spec: Spec) -> Assignment:
        """Once nbgrader has generated an assignment, the tests in its gradebook count, and not those in source/."""
        if spec.points:
            raise CourseError(
                f"course.toml: assignments.{spec.id}.points cannot be used. nbgrader takes them from the cells."
            )
        config, folder = self._config, self.layout.source(spec.id)
        files = _read_files(folder, config.ignored)
        notebooks, problems = _read_notebooks(config, spec, files)
        spec = replace(spec, rules=config.rules(spec.id, _labelled_cells(notebooks)))
        support = {name: content for name, content in files.items() if not name.endswith(".ipynb")}
        parts, warnings = _parts(notebooks), config.warnings + problems
        return Assignment(self, folder, spec, notebooks, {}, parts, files, support, [], notebooks, warnings)

    def check_source(self, id: str) -> None:
        """Raises CourseError unless nbgrader can convert every notebook in source/."""
        folder = self.layout.source(id)
        files = _read_files(folder, self._config.ignored)
        for name, content in _notebooks_among(files).items():
            _convert(self._config, folder / f"{name}.ipynb", decode_text(content), files, fills_autotests=True)

    def picklable(self, assignment: Assignment) -> Assignment:
        without_config = copy(self)
        del without_config._config  # It holds the course's own code, which only loading and late penalties need.
        return replace(assignment, format=without_config)

    def unpickled(self, assignment: Assignment, scratch: Path | None = None) -> Assignment:
        return replace(assignment, folder=scratch / assignment.id) if scratch else assignment

    def generate(self, assignment: Assignment, prepared: Callable[[], str]) -> Generated:
        """Loading has converted the notebooks already."""
        recorded, released = [], {}
        for notebook in assignment.notebooks:
            assert notebook.conversion
            cells = [replace(cell, source=cell.released) if cell.is_answer else cell for cell in notebook.cells]
            recorded.append(replace(notebook, cells=cells))
            released[f"{notebook.name}.ipynb"] = notebook.conversion.released_bytes()
        return Generated(assignment.files, recorded, released)

    def released_data(self, assignment: Assignment) -> dict[str, bytes]:
        return assignment.support_files

    def release_folder(self, id: str) -> Path:
        return self.layout.folder("release", id)

    def metadata(self, notebook: SourceNotebook) -> Json:
        return dict(notebook.document["metadata"])

    def kernel(self, notebook: SourceNotebook, spec: Spec) -> str:
        return spec.rules.kernel or self.metadata(notebook).get("kernelspec", {}).get("name") or "python3"

    def rubric_path(self, assignment: Assignment) -> None:
        return None  # nbgrader would hand the file out to students.

    def recorded_due_dates(self, id: str) -> DueDates:
        return due_dates(self.layout.database, id)

    def late_plugin(self) -> LatePlugin:
        return self._config.late_penalty


def _read_notebooks(
    config: NbgraderConfig, spec: Spec, files: dict[str, bytes]
) -> tuple[list[SourceNotebook], list[str]]:
    """The source notebooks, with the gradebook's cells where it has any, and warnings where the two differ."""
    folder, recorded = config.layout.source(spec.id), cells_from_nbgrader(config.layout.database, spec.id)
    sources = _notebooks_among(files)
    notebooks, changed = [], sorted(sources.keys() ^ recorded.keys()) if recorded else []
    problems: list[str] = []
    for name in sorted(recorded or sources):
        path, text = folder / f"{name}.ipynb", decode_text(sources.get(name, _EMPTY.encode()))
        try:
            conversion = _convert(config, path, text, files, fills_autotests=not recorded)
        except CourseError as error:
            if not recorded:
                raise
            problems.append(f"{error} The gradebook's tests are used, and there is no solution to try them on.")
            conversion = _convert(config, path, _without_cells(text), files, fills_autotests=False)
        cells = _cells(conversion)
        if recorded:
            changed += [f"{name}: {id}" for id in _differences(cells_of(conversion.recorded), recorded[name])]
            cells = _as_recorded(cells, cells_of(conversion.recorded), recorded[name], spec.delimiters)
        notebooks.append(SourceNotebook(name, conversion.solved, cells, conversion))
    return notebooks, problems + ([_changed_source(folder, spec.id, changed)] if changed else [])


def _notebooks_among(files: dict[str, bytes]) -> dict[str, bytes]:
    return {name.removesuffix(".ipynb"): files[name] for name in files if name.endswith(".ipynb") and "/" not in name}


def _without_cells(text: str) -> str:
    """An empty notebook, with the kernel of this one if that can be read."""
    try:
        return json.dumps(json.loads(_EMPTY) | {"metadata": json.loads(text)["metadata"]})
    except (ValueError, LookupError, TypeError):
        return _EMPTY


def _read_files(folder: Path, ignored: list[str]) -> dict[str, bytes]:
    files = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not any(fnmatch(name, pattern) for pattern in [*ignored, ".git"])]
        for path in (Path(parent, name) for name in names):
            is_hidden = path.name.startswith(OFFICE_LOCK) or (path.name.startswith(".") and path.suffix == ".ipynb")
            if path.is_file() and not is_hidden and not any(fnmatch(path.name, each) for each in ignored):
                files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return dict(sorted(files.items()))


def _convert(
    config: NbgraderConfig, path: Path, text: str, files: dict[str, bytes], fills_autotests: bool
) -> Conversion:
    if not (fills_autotests and _AUTOTEST in text):
        return _convert_text(config, path, text, fills_autotests)
    with config.loaded.as_nbgrader(), tempfile.TemporaryDirectory() as scratch:
        for name, content in files.items():  # The solution will be run, and must not write into source/.
            write_whole(Path(scratch, name), content)
        return convert(text, path, config.generator, scratch)


@cached
def _convert_text(config: NbgraderConfig, path: Path, text: str, fills_autotests: bool) -> Conversion:
    """For a notebook with no AUTOTEST line to fill in, though its header may have one."""
    with config.as_nbgrader(), tempfile.TemporaryDirectory() as scratch:
        return convert(text, path, config.generator, scratch if fills_autotests else None)


def _cells(conversion: Conversion) -> list[Cell]:
    """The source cells: answers with the solution, and locked cells with the text that nbgrader restores."""
    solved, recorded, released = map(cells_of, (conversion.solved, conversion.recorded, conversion.released))
    cells = []
    for index, cell in enumerate(recorded):
        source = cell.source if cell.is_locked else _counterpart(solved, recorded, index).source
        cells.append(replace(cell, source=source, released=_counterpart(released, recorded, index).source))
    return cells


def _counterpart(others: list[Cell], cells: list[Cell], index: int) -> Cell:
    """The same cell at another stage. A course's own preprocessor may have added or dropped some."""
    if len(others) == len(cells):
        return others[index]
    cell = cells[index]
    return next((other for other in others if cell.grade_id and other.grade_id == cell.grade_id), cell)


def _differences(in_source: list[Cell], in_gradebook: list[Cell]) -> list[str]:
    generated = {cell.grade_id for cell in in_source if _AUTOTEST in cell.source}

    def essence(cells: list[Cell]) -> set[tuple[str, str, float]]:
        labelled = [cell for cell in cells if cell.is_locked or cell.is_answer]
        texts = ["" if cell.grade_id in generated or cell.is_answer else cell.source for cell in labelled]
        points = [cell.points if cell.is_test or cell.is_manual else 0 for cell in labelled]
        return set(zip((cell.grade_id for cell in labelled), texts, points, strict=True))

    return sorted({id for id, _, _ in essence(in_source) ^ essence(in_gradebook)})


def _as_recorded(
    cells: list[Cell], from_source: list[Cell], recorded: list[Cell], delimiters: Delimiters
) -> list[Cell]:
    by_id, merged = {cell.grade_id: cell for cell in recorded}, []
    for cell, source in zip(cells, from_source, strict=True):
        if (kept := by_id.get(cell.grade_id)) is None:
            merged.append(replace(cell, label={}))
        elif (kept.source, kept.is_answer) == (source.source, source.is_answer):
            merged.append(replace(cell, label=kept.label))
        else:
            text, released = cell.source if kept.is_answer else kept.source, _given(kept, delimiters)
            merged.append(replace(cell, source=text, kind=kept.kind, label=kept.label, released=released))
    for before, kept in zip([None, *recorded], recorded, strict=False):
        ids = [cell.grade_id for cell in merged]
        if kept.grade_id not in ids:
            place = ids.index(before.grade_id) + 1 if before else 0
            merged.insert(place, replace(kept, released=_given(kept, delimiters)))
    return merged


def _given(recorded: Cell, delimiters: Delimiters) -> str:
    """The released text of a cell from the gradebook. An answer there is already a stub, so its label is dropped."""
    return delimiters.released(replace(recorded, label={}))


def _labelled_cells(notebooks: list[SourceNotebook]) -> dict[str, dict[str, object]]:
    return {
        cell_key(notebook.name, cell["metadata"]["nbgrader"]["grade_id"]): cell
        for notebook in notebooks
        for cell in (notebook.conversion.recorded["cells"] if notebook.conversion else [])
        if cell["cell_type"] == "code" and "grade_id" in cell["metadata"].get("nbgrader", {})
    }


def _parts(notebooks: list[SourceNotebook]) -> list[Part]:
    graded = [(each.name, cell) for each in notebooks for cell in each.cells if cell.is_test or cell.is_manual]
    uses = Counter(cell.grade_id for _, cell in graded)
    parts = []
    for name, cell in graded:
        step = cell.grade_id if uses[cell.grade_id] == 1 else cell_key(name, cell.grade_id)
        parts.append(Part(name, cell, step, "manual" if cell.is_manual else "test", cell.points))
    return parts


def _changed_source(folder: Path, id: str, changed: list[str]) -> str:
    listed = ", ".join(changed[:6]) + (" and more" if len(changed) > 6 else "")
    return (
        f"{folder} has changed since nbgrader generated it ({listed}). As in nbgrader, the tests in the gradebook "
        f"count. To use the new ones and keep the marks, run: autograder grade {quoted(id)} --use-source"
    )
