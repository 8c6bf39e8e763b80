"""An assignment: its source notebooks, its steps and their points, and the `Format` that it is written in."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from autograder.checks.against_solution.spec import QuestionSpec
from autograder.checks.steps import Step
from autograder.course.edition import Edition
from autograder.course.nbgrader.conversion import Conversion
from autograder.course.nbgrader.database import DueDates
from autograder.course.nbgrader.layout import Layout
from autograder.course.questions import task_of
from autograder.course.spec import Spec
from autograder.course.titles import titles_in
from autograder.files import digest
from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.code import Code
from autograder.notebooks.generated import own_part
from autograder.tutor.lesson import Lesson

PartKind = Literal["check", "test", "manual"]
LatePlugin = Callable[[str, float, float], float]  # The penalty for a student id, a score and the seconds late.
_TESTING_WORDS = {"test", "tests", "testing", "trial", "trials", "unittest", "unittests", "doctest", "doctests"}


def cell_key(notebook: str, grade_id: str) -> str:
    """A labelled cell's key within an assignment, since a grade id is unique only within its notebook."""
    return f"{notebook}/{grade_id}"


@dataclass(frozen=True)
class Part:
    """A cell that carries points. A written step may have several."""

    notebook: str
    cell: Cell
    step: str
    kind: PartKind
    points: float

    @cached_property
    def key(self) -> str:
        return cell_key(self.notebook, self.cell.grade_id)

    @property
    def is_testing_task(self) -> bool:
        """Whether it is a task, marked by hand, whose name says that it is about the student's own tests."""
        words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", self.step)}
        return self.kind == "manual" and not self.cell.is_answer and not words.isdisjoint(_TESTING_WORDS)


@dataclass
class SourceNotebook:
    """An instructor's notebook. In an nbgrader course, loading it has already run nbgrader's `conversion`."""

    name: str
    document: Json
    cells: list[Cell]
    conversion: Conversion | None = None


@dataclass
class Assignment:
    """`files` are all those in its folder. The `support_files` among them are put beside a notebook to grade it.

    Our own format has exactly one notebook, which `source_path`, `cells` and `solution` refer to.
    """

    format: "Format"
    folder: Path
    spec: Spec
    notebooks: list[SourceNotebook]
    steps: dict[str, Step]
    parts: list[Part]
    files: dict[str, bytes]
    support_files: dict[str, bytes]
    aligned_notebooks: list[SourceNotebook]  # Those whose copies are read through `align`, as checks need.
    executed_notebooks: list[SourceNotebook]  # Those whose copies are restored and run from top to bottom.
    warnings: list[str] = field(default_factory=list)
    questions: dict[str, QuestionSpec] = field(default_factory=dict)  # Those from question cells, by step.
    edition: Edition = field(default_factory=Edition)  # `notebooks` and `steps` follow it, and `files` do not.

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
    def has_tutor(self) -> bool:
        """Whether its notebook has a setup cell, and so `check()`."""
        return any(cell.is_setup for cell in self.cells)

    def task_of(self, question: QuestionSpec) -> str:
        return task_of(self.cells, [cell for cell in self.cells if cell.grade_id in question.answers])

    @property
    def lesson(self) -> Lesson:
        answers = {cell.id: cell.grade_id for cell in self.cells if cell.is_answer and cell.kind == "code" and cell.id}
        tests = {part.step: part.cell.released for part in self.parts_of_kind("test")}
        by_hand = [self.titles[part.key] for part in self.parts_of_kind("manual")]
        return Lesson(answers, self.automatic_steps, tests, by_hand, any(c.id.endswith("team") for c in self.cells))

    def notebook(self, name: str) -> SourceNotebook:
        return next(notebook for notebook in self.notebooks if notebook.name == name)

    @cached_property
    def points(self) -> dict[str, float]:
        """Every step's points, in the notebook's order."""
        return {part.step: round(sum(p.points for p in self.parts if p.step == part.step), 6) for part in self.parts}

    @cached_property
    def max_score(self) -> float:
        """The points on offer, not counting bonus steps."""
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
        """The keys of the cells that can take a mark or a comment: the parts and the other answer cells."""
        answers = {
            cell_key(each.name, cell.grade_id) for each in self.notebooks for cell in each.cells if cell.is_answer
        }
        return answers | self.parts_by_key.keys()

    @cached_property
    def titles(self) -> dict[str, str]:
        """What every page calls each part, by its key."""
        titles = {}
        for notebook in self.notebooks:
            ids = [part.cell.grade_id for part in self.parts if part.notebook == notebook.name]
            prefix = f"{notebook.name}: " if len(self.notebooks) > 1 else ""
            for id, title in titles_in(notebook.document, notebook.cells, ids).items():
                titles[cell_key(notebook.name, id)] = prefix + title
        return titles

    @cached_property
    def step_titles(self) -> dict[str, str]:
        """Likewise for each step, by its name. One with several parts lists them."""
        return {
            step: " and ".join(self.titles[part.key] for part in self.parts if part.step == step)
            for step in self.points
        }

    def part_of(self, step: str) -> Part:
        """The step's first part."""
        return next(part for part in self.parts if part.step == step)

    @cached_property
    def solution(self) -> Code:
        cells = [cell for cell in self.cells if cell.kind == "code" and not cell.is_test]
        return Code([replace(cell, source=own_part(cell.source), number=n) for n, cell in enumerate(cells, 1)])

    @cached_property
    def tests_fingerprint(self) -> str:
        """A hash of the code, data and limits. Unlike `fingerprint`, it ignores points, titles and prose."""
        code = [
            cell.source for each in self.notebooks for cell in each.cells if cell.kind == "code" and not cell.is_manual
        ]
        used = [name for name in self.files if name.endswith(".py") or name in self.support_files]
        return digest(self.spec.limits, self.spec.cell_limits, self.spec.rules, code, self._hashed(used))

    @cached_property
    def fingerprint(self) -> str:
        cells = [(cell.source, cell.released, cell.label, cell.tags) for each in self.notebooks for cell in each.cells]
        return digest(self.spec, cells, self._hashed(self.files))

    def _hashed(self, names: Iterable[str]) -> dict[str, bytes]:
        """Returns a hash of each of these files, and the edition's modules in the place of theirs."""
        files = {name: hashlib.sha256(self.files[name]).digest() for name in names}
        return files | {name: text.encode() for name, text in self.edition.modules.items()}


@dataclass
class Generated:
    """What nbgrader's generate_assignment reads and makes for an assignment."""

    sources: dict[str, bytes]  # The files of source/.
    recorded: list[SourceNotebook]  # The cells as gradebook.db records them.
    released: dict[str, bytes]  # The students' notebooks.


class Format(ABC):
    """All that differs between an assignment in our own format and one in an nbgrader course.

    `Course.format_of` gives it without loading the assignment, and a loaded one has it as `Assignment.format`.
    """

    file_rule: Literal["best score", "file name"]  # How a student's file is chosen: see grading/files.py.
    course_id: str = ""
    layout: Layout | None = None  # The folders of the nbgrader course, if there is one to grade into.

    @abstractmethod
    def load(self, spec: Spec) -> Assignment:
        """Reads the assignment from the course's folder."""

    @abstractmethod
    def picklable(self, assignment: Assignment) -> Assignment:
        """A copy that can be sent to another process, where `unpickled` completes it."""

    @abstractmethod
    def unpickled(self, assignment: Assignment, scratch: Path | None = None) -> Assignment:
        """The whole assignment again. On a machine that lacks the course, pass a `scratch` folder for its files."""

    @abstractmethod
    def generate(self, assignment: Assignment, prepared: Callable[[], str]) -> Generated:
        """Converts the notebooks with nbgrader. `prepared` gives the source notebook with our code inlined."""

    @abstractmethod
    def released_data(self, assignment: Assignment) -> dict[str, bytes]:
        """The data files and modules that students get with the notebooks."""

    @abstractmethod
    def release_folder(self, id: str) -> Path:
        """Where the students' files go within the course."""

    @abstractmethod
    def metadata(self, notebook: SourceNotebook) -> Json:
        """The notebook metadata, with the kernel, for the copies that we write of a student's work."""

    @abstractmethod
    def kernel(self, notebook: SourceNotebook, spec: Spec) -> str | None:
        """The name of the Jupyter kernel that a notebook asks for, or None if it always runs in this Python."""

    @abstractmethod
    def rubric_path(self, assignment: Assignment) -> Path | None:
        """The rubric.toml that comes with the assignment, if there is one."""

    @abstractmethod
    def recorded_due_dates(self, id: str) -> DueDates:
        """The due date and extensions that are kept outside course.toml."""

    @abstractmethod
    def late_plugin(self) -> LatePlugin | None:
        """The course's own rule for late penalties, if it has one."""
