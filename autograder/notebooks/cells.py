"""A cell of any notebook: the instructor's, a student's, or a block of a .py file."""

import ast
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.notebooks.syntax import Parsed, parse_cell
from autograder.text import in_backticks

Json = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    """`label` is the cell's nbgrader metadata. `outputs` and `attachments` are as in a notebook file, and not yet safe.

    `number` counts from 1 through the cells that are run. A cell cut from a .py file knows its `first_line` there.
    An instructor's cell knows the text that it is `released` with, and may know digests of `earlier` ones.
    """

    source: str
    kind: str = "code"
    id: str = ""
    label: Json = field(default_factory=dict)
    outputs: list[Json] = field(default_factory=list)
    number: int = 0
    position: int = 0  # Among all the code cells of the file that was handed in, from 1.
    first_line: int | None = None
    released: str = ""
    tags: list[str] = field(default_factory=list)
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    earlier: list[str] = field(default_factory=list)
    is_run: bool = False  # Whether it comes from a kernel's history, and is numbered by its run.
    is_restored: bool = False  # Whether it is the instructor's given code, run beside a student's cells.
    is_saved_pictures: bool = False  # Whether the grader added it, to show the picture files that a notebook wrote.
    shows_saved_run: bool = False  # Whether its outputs are those that the student saved, since it asks for input.
    is_disclosed: bool = False  # Whether it is a test whose source and outputs may be shown, even if it was hidden.

    @property
    def grade_id(self) -> str:
        return str(self.label.get("grade_id", ""))

    @property
    def points(self) -> float:
        return float(self.label.get("points", 0))

    @property
    def is_answer(self) -> bool:
        return bool(self.label.get("solution"))

    @property
    def is_test(self) -> bool:
        return bool(self.label.get("grade")) and not self.is_answer and self.kind == "code"

    @property
    def is_task(self) -> bool:
        """Whether it is nbgrader's task: instructions that carry points, and have no answer cell."""
        return bool(self.label.get("task"))

    @property
    def is_manual(self) -> bool:
        """Whether its points are given by hand."""
        return self.is_task or (bool(self.label.get("grade")) and self.is_answer)

    @property
    def is_locked(self) -> bool:
        """Whether the instructor's text counts, whatever a student does to it."""
        return not self.is_answer and any(self.label.get(flag) for flag in ("locked", "grade", "task"))

    @property
    def is_example(self) -> bool:
        """Whether it is headed like a lesson's cells to run and change. A student's own cell may be too."""
        return self.kind == "code" and not self.is_answer and self.source.startswith("# Example")

    @property
    def is_setup(self) -> bool:
        return self.kind == "code" and "set_up(" in self.source and "autograder.grading.kernel" in self.source

    @cached_property
    def _parsed(self) -> Parsed:
        return parse_cell(self.source)

    @property
    def python(self) -> str:
        """The plain Python that the source stands for, magics translated."""
        return self._parsed.python

    @property
    def statements(self) -> list[ast.stmt]:
        return self._parsed.statements

    @property
    def error(self) -> SyntaxError | None:
        return self._parsed.error

    def text_at(self, line: int) -> str:
        lines = self.source.split("\n")
        return lines[line - 1].strip()[:200] if 0 < line <= len(lines) else ""

    def quoted(self, line: int) -> str:
        """Returns a line in backticks with its place, since a cell does not show its line numbers."""
        return f"{self.excerpt(line)} ({self.where(line)})"

    def excerpt(self, line: int) -> str:
        return in_backticks(self.text_at(line), 60)

    def where(self, line: int) -> str:
        if self.is_restored:
            return f"the given code, line {line}"
        if self.is_run:  # A notebook shows this number beside the cell.
            return f"cell [{self.number}], line {line}"
        return f"line {self.first_line + line - 1}" if self.first_line else f"cell {self.number}, line {line}"


def numbered(sources: list[str]) -> list[Cell]:
    return [Cell(source, number=number) for number, source in enumerate(sources, 1)]
