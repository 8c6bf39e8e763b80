"""An assignment: its source notebooks, its steps, and what each is worth."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from autograder.checks.steps import Step
from autograder.course.conversion import Conversion
from autograder.course.modules import import_steps
from autograder.course.settings import nearest
from autograder.course.source import read_source
from autograder.course.spec import Spec
from autograder.course.support_files import read_folder, used_files
from autograder.errors import CourseError
from autograder.files import digest
from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.code import Code
from autograder.notebooks.generated import own_part

PartKind = Literal["check", "test", "manual"]


def cell_key(notebook: str, grade_id: str) -> str:
    """What a labelled cell is known by. A grade id is unique only within its notebook."""
    return f"{notebook}/{grade_id}"


@dataclass(frozen=True)
class Part:
    """A cell that carries marks. A written step may have several."""

    notebook: str
    cell: Cell
    step: str
    kind: PartKind
    points: float

    @property
    def key(self) -> str:
        return cell_key(self.notebook, self.cell.grade_id)


@dataclass
class SourceNotebook:
    """One of an nbgrader course has been through nbgrader's `conversion`."""

    name: str
    document: Json
    cells: list[Cell]
    conversion: Conversion | None = None


@dataclass
class Assignment:
    """`files` are all that its folder holds. The `support_files` among them lie beside a notebook while it is graded.

    In our own format there is one notebook, for which `source_path` and `cells` are short.
    """

    folder: Path
    spec: Spec
    notebooks: list[SourceNotebook]
    steps: dict[str, Step]
    parts: list[Part]
    files: dict[str, bytes]
    support_files: dict[str, bytes]
    is_nbgraders: bool = False
    warnings: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def source_path(self) -> Path:
        return self.folder / f"{self.notebooks[0].name}.ipynb"

    @property
    def cells(self) -> list[Cell]:
        return self.notebooks[0].cells

    @property
    def runs_cells(self) -> bool:
        """Whether notebooks are run from top to bottom, as nbgrader runs them."""
        return self.is_nbgraders or bool(self.parts_of_kind("test"))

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
    def parts_by_key(self) -> dict[str, Part]:
        return {part.key: part for part in self.parts}

    @cached_property
    def markable_keys(self) -> set[str]:
        """Of the parts, and of the other answer cells, which can take a comment."""
        answers = {
            cell_key(each.name, cell.grade_id) for each in self.notebooks for cell in each.cells if cell.is_answer
        }
        return answers | self.parts_by_key.keys()

    def part_of(self, step: str) -> Part:
        """The first, if it has several."""
        return next(part for part in self.parts if part.step == step)

    @cached_property
    def solution(self) -> Code:
        cells = [cell for cell in self.cells if cell.kind == "code" and not cell.is_test]
        return Code([replace(cell, source=own_part(cell.source), number=n) for n, cell in enumerate(cells, 1)])

    @cached_property
    def tests_fingerprint(self) -> str:
        """Unlike the whole one, it stays the same when only points, titles or prose change."""
        code = [
            cell.source for each in self.notebooks for cell in each.cells if cell.kind == "code" and not cell.is_manual
        ]
        used = {name: each for name, each in self.files.items() if name.endswith(".py") or name in self.support_files}
        files = {name: hashlib.sha256(content).digest() for name, content in used.items()}
        return digest(self.spec.limits, self.spec.cell_limits, self.spec.rules, code, files)

    @cached_property
    def fingerprint(self) -> str:
        cells = [(cell.source, cell.released, cell.label, cell.tags) for each in self.notebooks for cell in each.cells]
        files = {name: hashlib.sha256(content).digest() for name, content in self.files.items()}
        return digest(self.spec, cells, files)


def load_assignment(folder: Path, spec: Spec) -> Assignment:
    """One in our own format. It imports the checks, but runs none of the notebook's code."""
    document, cells = read_source(folder / f"{spec.id}.ipynb")
    cells = [replace(cell, released=spec.delimiters.released(cell)) for cell in cells]
    has_checks = any(cell.is_setup or "hidden_score(" in cell.source for cell in cells)
    steps = import_steps(folder) if has_checks else {}
    parts = _with_points([_part(spec.id, cell, steps) for cell in cells if cell.is_test or cell.is_manual], spec)
    files = read_folder(folder)
    notebooks = [SourceNotebook(spec.id, document, cells)]
    assignment = Assignment(folder, spec, notebooks, steps, parts, files, used_files(files, cells))
    _validate(assignment)
    return assignment


def without_checks(assignment: Assignment) -> Assignment:
    """For another process. Checks cannot be pickled, so it loads them again with `with_checks`."""
    return replace(assignment, steps={})


def with_checks(assignment: Assignment) -> Assignment:
    return assignment if assignment.is_nbgraders else load_assignment(assignment.folder, assignment.spec)


def _part(notebook: str, cell: Cell, steps: dict[str, Step]) -> Part:
    points = float(cell.label.get("points", 0))
    if cell.is_manual:
        return Part(notebook, cell, re.sub(r"-\d+$", "", cell.grade_id), "manual", points)
    name = cell.grade_id.removeprefix("test_")
    if name in steps and "hidden_score(" in cell.source:
        return Part(notebook, cell, name, "check", points)
    return Part(notebook, cell, cell.grade_id, "test", points)


def _with_points(parts: list[Part], spec: Spec) -> list[Part]:
    points, names = dict(spec.points), [part.step for part in parts]
    if unknown := next((name for name in points if name not in names), None):
        offer = nearest(unknown, list(dict.fromkeys(names)))
        raise CourseError(f"course.toml: assignments.{spec.id}.points has no step '{unknown}'. {offer}")
    return [
        replace(part, points=points[part.step] / names.count(part.step)) if part.step in points else part
        for part in parts
    ]


def _validate(assignment: Assignment) -> None:
    checks, earlier = assignment.folder / "checks.py", list[str]()
    if not assignment.parts:
        raise CourseError(f"{assignment.source_path} has no cell that carries points. Add a test cell.")
    for part in assignment.parts:
        if part.kind == "test" and (error := Cell(part.cell.source).error):
            where = f"the cell '{part.step}', line {error.lineno}"
            raise CourseError(f"{assignment.source_path}: {where}: {error.msg}. Correct the Python on this line.")
        if part.kind == "test" and "hidden_score(" in part.cell.source:
            fix = "Its grade id must be test_ and then the name of a Step in checks.py."
            raise CourseError(f"{assignment.source_path}: the cell '{part.step}' calls hidden_score. {fix}")
        if part.kind == "test" and re.search(r"(?m)^\s*#.*AUTOTEST", part.cell.source):
            fix = "Write the assertions out, or keep this assignment in an nbgrader course."
            raise CourseError(f"{assignment.source_path}: the cell '{part.step}' uses AUTOTEST. {fix}")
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
