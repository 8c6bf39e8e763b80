"""An assignment's source notebook, read for its nbgrader cells."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.errors import CourseError
from autograder.files import decode_text

Json = dict[str, Any]
_HIDDEN = re.compile(r"(?ms)^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*\n?")
_SOLUTION = re.compile(r"(?ms)^[^\n]*BEGIN SOLUTION.*?END SOLUTION[^\n]*\n?")
_STUB_LINES = {"# YOUR CODE HERE", "raise NotImplementedError()", "YOUR ANSWER HERE", ""}


@dataclass(frozen=True)
class SourceCell:
    id: str
    kind: str
    source: str
    nbgrader: Json

    @property
    def grade_id(self) -> str:
        return str(self.nbgrader.get("grade_id", ""))

    @property
    def is_answer(self) -> bool:
        return bool(self.nbgrader.get("solution"))

    @property
    def is_test(self) -> bool:
        return bool(self.nbgrader.get("grade")) and not self.is_answer and self.kind == "code"

    @property
    def is_setup(self) -> bool:
        return self.kind == "code" and "set_up(" in self.source and "autograder.grading.kernel" in self.source

    @property
    def is_manual(self) -> bool:
        return bool(self.nbgrader.get("task")) or (bool(self.nbgrader.get("grade")) and self.is_answer)

    @property
    def secret_regions(self) -> list[str]:
        """What the release removes from this cell."""
        solutions = _SOLUTION.findall(self.source) or [self.source] if self.is_answer else []
        return [*solutions, *_HIDDEN.findall(self.source)]

    def is_unchanged(self, source: str) -> bool:
        """Whether a student's copy of this cell says no more than the released one."""
        return _lines(source) in self._as_given

    @cached_property
    def _as_given(self) -> list[list[str]]:
        given = _HIDDEN.sub("", self.source)
        if self.is_answer:
            given = _SOLUTION.sub("", given) if _SOLUTION.search(given) else ""
        return [_lines(given)] if self.is_answer else [_lines(given), _lines(self.source)]


def _lines(source: str) -> list[str]:
    return [line for line in map(str.strip, source.splitlines()) if line not in _STUB_LINES]


def read_source(path: Path) -> tuple[Json, list[SourceCell]]:
    try:
        notebook = json.loads(decode_text(path.read_bytes()))
        cells = [
            SourceCell(
                cell.setdefault("id", f"cell-{number}"),
                cell["cell_type"],
                "".join(cell["source"]),
                cell["metadata"].get("nbgrader", {}),
            )
            for number, cell in enumerate(notebook["cells"], 1)
        ]
    except FileNotFoundError:
        raise CourseError(f"{path} is missing. It is the assignment's source notebook.") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None
    ids = [cell.grade_id for cell in cells if cell.grade_id]
    if repeated := next((id for id in ids if ids.count(id) > 1), None):
        raise CourseError(f"{path}: two cells have the grade id '{repeated}'. Give each its own.")
    return notebook, cells
