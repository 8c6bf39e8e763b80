"""The folders of an nbgrader course."""

import glob
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Stage = Literal["source", "release", "submitted", "autograded", "feedback"]
STAGES: tuple[Stage, ...] = ("source", "release", "submitted", "autograded", "feedback")


@dataclass(frozen=True)
class Layout:
    """The defaults are nbgrader's. nbgrader_config.py may rename a stage's folder or change the `structure`."""

    root: Path
    database: Path
    structure: str = "{nbgrader_step}/{student_id}/{assignment_id}"
    names: dict[Stage, str] = field(default_factory=dict)

    def folder(self, stage: Stage, id: str, student: str = ".") -> Path:
        path = self.structure.format(nbgrader_step=self.names.get(stage, stage), student_id=student, assignment_id=id)
        return Path(os.path.normpath(self.root / path))

    def assignments(self) -> list[str]:
        found = _matches(self.folder("source", "\0"))
        return [id for id, folder in found.items() if any(folder.glob("*.ipynb"))]

    def submitted(self, id: str) -> dict[str, Path]:
        """The folder under submitted/ of each student who has one, by student id."""
        return _matches(self.folder("submitted", id, "\0"))


def usual_layout(root: Path) -> Layout:
    return Layout(root, root / "gradebook.db")


def _matches(pattern: Path) -> dict[str, Path]:
    """The folders that fit a path with a NUL in it, by the name that stands in its place."""
    pieces = str(pattern).split("\0")
    named = re.compile("(.+)".join(map(re.escape, pieces)))
    paths = sorted(filter(os.path.isdir, glob.glob("*".join(map(glob.escape, pieces)))))
    return {match[1]: Path(path) for path in paths if (match := named.fullmatch(path))}
