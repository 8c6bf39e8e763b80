"""An assignment: its source notebook, its steps, and what each is worth."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from autograder.checks.steps import Step
from autograder.course.modules import import_steps
from autograder.course.settings import nearest
from autograder.course.source import read_source
from autograder.errors import CourseError
from autograder.limits import Limits
from autograder.notebooks.cells import Cell, Json, numbered
from autograder.notebooks.code import Code
from autograder.notebooks.generated import own_part

PartKind = Literal["check", "asserts", "manual"]


@dataclass(frozen=True)
class Spec:
    """What course.toml says that bears on an assignment's marks."""

    id: str
    title: str
    limits: Limits
    points: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Part:
    """A cell that carries marks. A written step may have several."""

    cell: Cell
    step: str
    kind: PartKind
    points: float


@dataclass
class Assignment:
    folder: Path
    spec: Spec
    notebook: Json
    cells: list[Cell]
    steps: dict[str, Step]
    parts: list[Part]

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def source_path(self) -> Path:
        return self.folder / f"{self.id}.ipynb"

    @cached_property
    def points(self) -> dict[str, float]:
        """Every step's marks, in the notebook's order."""
        return {part.step: round(sum(p.points for p in self.parts if p.step == part.step), 6) for part in self.parts}

    @cached_property
    def max_score(self) -> float:
        """Bonus steps come on top of this."""
        return round(sum(points for name, points in self.points.items() if name not in self.bonuses), 2)

    @property
    def bonuses(self) -> list[str]:
        return [name for name, step in self.steps.items() if step.bonus]

    def parts_of_kind(self, kind: PartKind) -> list[Part]:
        return [part for part in self.parts if part.kind == kind]

    @property
    def automatic_steps(self) -> list[str]:
        return [part.step for part in self.parts if part.kind != "manual"]

    @cached_property
    def solution(self) -> Code:
        sources = [own_part(cell.source) for cell in self.cells if cell.kind == "code" and not cell.is_test]
        return Code(numbered(sources))

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The notebook and the Python files beside it."""
        return {path.name: path.read_bytes() for path in [self.source_path, *sorted(self.folder.glob("*.py"))]}

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr((self.spec, self.files)).encode()).hexdigest()


def load_assignment(folder: Path, spec: Spec) -> Assignment:
    """Imports the checks, but runs none of the notebook's code."""
    path = folder / f"{spec.id}.ipynb"
    notebook, cells = read_source(path)
    has_checks = any(cell.is_setup or "hidden_score(" in cell.source for cell in cells)
    steps = import_steps(folder) if has_checks else {}
    parts = _with_points([_part(cell, steps) for cell in cells if cell.is_test or cell.is_manual], spec)
    assignment = Assignment(folder, spec, notebook, cells, steps, parts)
    _validate(assignment)
    return assignment


def _part(cell: Cell, steps: dict[str, Step]) -> Part:
    points = float(cell.label.get("points", 0))
    if cell.is_manual:
        return Part(cell, re.sub(r"-\d+$", "", cell.grade_id), "manual", points)
    name = cell.grade_id.removeprefix("test_")
    if name in steps and "hidden_score(" in cell.source:
        return Part(cell, name, "check", points)
    return Part(cell, cell.grade_id, "asserts", points)


def _with_points(parts: list[Part], spec: Spec) -> list[Part]:
    points, names = dict(spec.points), [part.step for part in parts]
    if unknown := next((name for name in points if name not in names), None):
        offer = nearest(unknown, list(dict.fromkeys(names)))
        raise CourseError(f"course.toml: assignments.{spec.id}.points has no step '{unknown}'. {offer}")
    return [
        Part(part.cell, part.step, part.kind, points[part.step] / names.count(part.step))
        if part.step in points
        else part
        for part in parts
    ]


def _validate(assignment: Assignment) -> None:
    checks, earlier = assignment.folder / "checks.py", list[str]()
    if not assignment.parts:
        raise CourseError(f"{assignment.source_path} has no cell that carries points. Add a test cell.")
    for part in assignment.parts:
        if part.kind == "asserts" and (error := Cell(part.cell.source).error):
            where = f"the cell '{part.step}', line {error.lineno}"
            raise CourseError(f"{assignment.source_path}: {where}: {error.msg}. Correct the Python on this line.")
        if part.kind == "asserts" and "hidden_score(" in part.cell.source:
            fix = "Its grade id must be test_ and then the name of a Step in checks.py."
            raise CourseError(f"{assignment.source_path}: the cell '{part.step}' calls hidden_score. {fix}")
        if part.kind == "check":
            step = assignment.steps[part.step]
            if unknown := next((name for name in step.uses if name not in earlier), None):
                raise CourseError(f"{checks}: {step.name} uses '{unknown}'. Name only earlier function steps in uses=.")
            if not step.cases and not step.checks:
                raise CourseError(f"{checks}: {step.name} tests nothing. Give it an example, hidden cases or a check.")
            if step.function:
                earlier.append(step.name)
    tested = [part.step for part in assignment.parts if part.kind == "check"]
    if name := next((name for name in assignment.steps if name not in tested), None):
        fix = f'Add a test cell with the grade id test_{name} that calls hidden_score("{assignment.id}", "{name}").'
        raise CourseError(f"{assignment.source_path} has no test cell for the step {name}. {fix}")
