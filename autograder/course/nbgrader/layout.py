"""The folders of an nbgrader course."""

import glob
import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Stage = Literal["source", "release", "submitted", "autograded", "feedback"]
STAGES: tuple[Stage, ...] = ("source", "release", "submitted", "autograded", "feedback")
_ANY = "\uffff"  # Stands for a name in a path. It cannot be NUL, at which normpath stops before Python 3.11.5.


@dataclass(frozen=True)
class Layout:
    """The defaults are nbgrader's. nbgrader_config.py may rename a stage's folder or change the `structure`."""

    root: Path
    database: Path
    structure: str = "{nbgrader_step}/{student_id}/{assignment_id}"
    names: dict[Stage, str] = field(default_factory=dict)

    def folder(self, stage: Stage, id: str, student: str = ".") -> Path:
        path = self.structure.format(nbgrader_step=self.names.get(stage, stage), student_id=student, assignment_id=id)
        return Path(os.path.normpath(os.path.join(self.root, path)))

    def assignments(self) -> list[str]:
        return list(self._sources())

    def source(self, id: str) -> Path:
        """The assignment's folder under source/, whose name may differ from its id in case."""
        sources = self._sources()
        return sources.get(spelled_as_in(sources, id)) or self.folder("source", id)

    def _sources(self) -> dict[str, Path]:
        found = _matches(self.folder("source", _ANY))
        return {id: folder for id, folder in found.items() if any(folder.glob("*.ipynb"))}

    def submitted(self, id: str) -> dict[str, Path]:
        """The folder under submitted/ of each student who has one, by student id.

        Its name may differ from the id in case, as on macOS and Windows, unless another assignment has that name.
        """
        folders = _matches(self.folder("submitted", id, _ANY))
        sources, paths = self.assignments(), glob.glob(_as_glob(self.folder("submitted", _ANY, _ANY)))
        spellings = {part for path in paths for part in Path(path).parts if part.casefold() == id.casefold()}
        for name in sorted(spellings - {id}):
            if spelled_as_in(sources, name) == spelled_as_in(sources, id):
                folders = _matches(self.folder("submitted", name, _ANY)) | folders
        return dict(sorted(folders.items()))


def spelled_as_in(names: Collection[str], name: str) -> str:
    """Returns `name`, or if `names` has it only in another case, that spelling."""
    return name if name in names else next((each for each in names if each.casefold() == name.casefold()), name)


def usual_layout(root: Path) -> Layout:
    return Layout(root, root / "gradebook.db")


def _matches(pattern: Path) -> dict[str, Path]:
    """The folders that fit a path with `_ANY` in it, by the name that stands in its place."""
    named = re.compile("(.+)".join(map(re.escape, str(pattern).split(_ANY))))
    paths = sorted(filter(os.path.isdir, glob.glob(_as_glob(pattern))))
    return {match[1]: Path(path) for path in paths if (match := named.fullmatch(path))}


def _as_glob(pattern: Path) -> str:
    return glob.escape(str(pattern)).replace(_ANY, "*")
