"""The whole import: it reads a notebook, tries its answers, proves the result, and only then writes the assignment."""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.checks.harness.runs import RUNAWAY, Loaded
from autograder.checks.student import Student
from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.course.own_format import OwnFormat
from autograder.course.question_cells import is_question_cell, trial_lines
from autograder.course.scaffold import add_assignment, require_free
from autograder.course.settings import AssignmentSettings, LimitSettings
from autograder.course.source import cells_of, require_points
from autograder.errors import CourseError, Unreadable, UserError
from autograder.files import decode_text, write_whole
from autograder.grading.by_checks.check_grader import launcher_for
from autograder.grading.by_checks.expectations import Untestable
from autograder.grading.by_checks.solution import as_student
from autograder.grading.grader import Grader
from autograder.grading.preflight import blank_files, solution_files
from autograder.importer import words
from autograder.importer.blocks import Role, blocks_in
from autograder.importer.data_files import DataFiles
from autograder.importer.drafts import Draft, Drafter
from autograder.importer.hidden_cases import CaseMaker
from autograder.importer.outline import questions_in
from autograder.importer.points import points_of
from autograder.importer.schemes import SchemeMaker
from autograder.importer.source_notebook import source_notebook, withhold_copies
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import read_document
from autograder.sandbox.harness_client import ConfinedHarness, OutOfTime

_LIBRARIES = re.compile(r"(?m)^\s*(import|from) +(numpy|pandas|matplotlib|scipy|sklearn|seaborn|statsmodels|sympy)")
_FOR_LIBRARIES = {"cpu_seconds": 10, "wall_seconds": 30, "memory_mb": 2048}
_FOR_LONG_RUNS = _FOR_LIBRARIES | {"steps": 20_000_000, "cpu_seconds": 20, "wall_seconds": 60, "total_seconds": 600}


@dataclass
class Imported:
    path: Path
    drafts: list[Draft]
    remarks: list[str]


def import_notebook(course: Course, id: str, path: Path) -> Imported:
    require_free(course, id)
    data = DataFiles(path.parent)
    cells = data.gather(_read(path))
    limits = _FOR_LIBRARIES if any(_LIBRARIES.search(cell.source) for cell in cells) else {}
    attempt = _Attempt(course, id, path, cells, data.files, limits)
    if attempt.hit_a_limit:
        longer = _Attempt(course, id, path, cells, data.files, _FOR_LONG_RUNS)
        attempt = attempt if longer.hit_a_limit else longer
    files = data.files | {f"{id}.ipynb": attempt.notebook}
    folder = add_assignment(course, id, attempt.title, files, attempt.limits)
    remarks = [f"It reads {old}, which is now {new} beside it." for old, new in data.moved.items()]
    remarks += [f"It takes along: {', '.join(sorted(data.files))[:300]}."] if data.files else []
    return Imported(folder / f"{id}.ipynb", attempt.drafts, attempt.remarks + remarks)


def _read(path: Path) -> list[Cell]:
    """Returns the cells with their saved outputs, as a submission's are read, and with their labels, raw ones too."""
    try:
        content = path.read_bytes()
        cells = read_document(path.name, content)
        document = json.loads(decode_text(content), strict=False) if path.suffix != ".py" else {}
        language = str(document.get("metadata", {}).get("kernelspec", {}).get("language", "python"))
        blank = {"cell_type": "code", "source": ""}
        raws = [blank | each | {"metadata": each.get("metadata") or {}} for each in document.get("cells", [])]
        labelled = cells_of({"cells": raws}) or cells
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None
    except Unreadable as problem:
        raise UserError(f"{path} {problem}") from None
    except ValueError:
        raise UserError(f"{path} is not a notebook.") from None
    except (TypeError, AttributeError):
        raise UserError(f"{path} is damaged: a cell or its metadata is not as Jupyter writes it.") from None
    if language.lower() != "python":
        raise UserError(f"{path} is in {language}. Only Python can be tutored; grade it as an nbgrader course instead.")
    if any(map(is_question_cell, cells)) and any("Marked by" in cell.source for cell in cells):
        fix = "Copy it to solutions/ID/ID.ipynb, and list it in course.toml."
        raise UserError(f"{path} has question cells already. {fix}")
    require_points(labelled, path)
    return [
        replace(cell, label=own.label, kind=own.kind if own.kind == "raw" else cell.kind)
        for cell, own in zip(cells, labelled, strict=True)
    ]


@contextmanager
def running_solution(assignment: Assignment) -> Iterator[tuple[Student, Loaded]]:
    with closing(launcher_for(assignment)) as launcher:
        limits = replace(assignment.spec.limits, total_seconds=max(assignment.spec.limits.total_seconds, 600))
        with closing(ConfinedHarness(launcher, assignment.solution, limits, assignment.support_files)) as harness:
            loaded = harness.load()
            yield as_student(harness, assignment.solution), loaded


class _Attempt:
    """An import under one set of limits, made in a temporary folder."""

    def __init__(
        self, course: Course, id: str, path: Path, cells: list[Cell], files: dict[str, bytes], limits: dict[str, int]
    ) -> None:
        self._path, self._id, self._files, self.limits = path, id, files, limits
        self._blocks, self.hit_a_limit, self._stops = blocks_in(cells), False, list[str]()
        headings = (block.text.split("\n")[0] for block in self._blocks[:2] if block.level and not block.is_start)
        self.title = words.IN_A_TITLE.sub("", next(headings, "")).strip()[:80] or id.replace("_", " ").capitalize()
        self._spec = course.spec_for(id, AssignmentSettings(title=self.title, limits=LimitSettings(**limits)))
        self.remarks: list[str] = []
        self.drafts = self._drafted()
        with tempfile.TemporaryDirectory() as folder:
            self._format = OwnFormat(Path(folder, "solutions"))
            try:
                self._choose_schemes()
            except OutOfTime:
                raise UserError(f"{path} takes more than 10 minutes to run. Give students a smaller task.") from None
            self._prove()
        if self._stops and all(draft.is_by_hand for draft in self.drafts):
            raise UserError(f"{path}: {self._stops[0]}. Nothing in it could be checked, so nothing was written.")
        self.remarks += self._about_cells()

    @property
    def notebook(self) -> bytes:
        begin, end = self._spec.delimiters.solution
        text = json.dumps(source_notebook(self._blocks, self.drafts), indent=1, ensure_ascii=False)
        return f"{text}\n".replace("BEGIN SOLUTION", begin).replace("END SOLUTION", end).encode()

    def _drafted(self) -> list[Draft]:
        questions = questions_in(self._blocks)
        if not any(question.is_answered for question in questions):
            fix = "Put each question in a text cell, with its model answer in the cell below."
            raise UserError(f"{self._path}: no cell was found that answers a question. {fix}")
        points, drafter = points_of(questions, self._blocks), Drafter(self._blocks)
        stated = [1 if points[each] is None else points[each] or 0 for each in questions]
        drafts = [draft for n, each in enumerate(questions) for draft in drafter.drafts(each, n + 1, stated[n])]
        if None in points.values():
            names = [draft.spec.name for draft in drafts if points[draft.question] is None]
            which = "each question" if len(names) == len(drafts) else ", ".join(names)
            self.remarks.append(f"No points are stated, so 1 is taken for {which}.")
        withhold_copies(self._blocks, drafts)
        unreadable = (draft for draft in drafts if draft.cell.kind == "code" and draft.cell.error)
        self._stops += [remark for draft in unreadable for remark in draft.remarks]
        return drafts

    def _load(self) -> Assignment:
        folder, notebook = self._format.solutions / self._id, f"{self._id}.ipynb"
        for name, content in (self._files | {notebook: self.notebook}).items():
            write_whole(folder / name, content)
        try:
            return self._format.load(self._spec)
        except CourseError as error:
            raise UserError(str(error).replace(str(folder / notebook), str(self._path))) from None

    def _checked(self, assignment: Assignment) -> Iterator[Draft]:
        """Yields the drafts that have checks, but not one that `_by_hand` has meanwhile joined to another."""
        return (each for each in self.drafts if each.spec.name in assignment.questions and each in self.drafts)

    def _choose_schemes(self) -> None:
        assignment = self._load()
        with running_solution(assignment) as (solution, loaded):
            self._note_stops(assignment, loaded)
            for draft in self._checked(assignment):
                draft.spec = assignment.questions[draft.spec.name]
                try:
                    SchemeMaker(draft, solution, assignment.task_of(draft.spec)).fill()
                except Untestable as reason:
                    self.hit_a_limit |= reason.hit_a_limit
                    self._by_hand(draft, str(reason))

    def _note_stops(self, assignment: Assignment, loaded: Loaded) -> None:
        """Notes where the notebook's own code stops. A missing file is refused, since that is soon put right."""
        for number, run in loaded.skipped.items():
            statement = assignment.solution.statements[number]
            line = statement.cell.text_at(statement.node.lineno)
            cell = next((block.number for block in self._blocks if block.is_code and line in block.cell.source), "?")
            stop = f"cell {cell} stops at `{line[:70]}` with {run.error}: {run.error_text}"
            if run.error == "FileNotFoundError":
                raise UserError(f"{self._path}: {stop}. Put that file beside the notebook. Nothing was written.")
            self.hit_a_limit |= run.ending in RUNAWAY and statement.cell.is_answer
            is_typed = any(map(assignment.solution.asks, assignment.solution.statements[:number]))
            if run.ending == "raised" and not (is_typed and run.error == "NameError"):
                self._stops.append(stop)
                self.remarks += [f"C{stop[1:]}."] if len(self._stops) <= 5 else []

    def _by_hand(self, draft: Draft, reason: str) -> None:
        """Marks a question by hand, with any other that shares its answer cell."""
        first, *others = sharing = [each for each in self.drafts if each.cell is draft.cell and not each.is_plain]
        points = sum(each.spec.points for each in sharing)
        first.spec = replace(first.spec, points=points, marked_by="hand", tolerance=0, is_confirmed=True)
        first.remarks.append(reason)
        self.drafts = [each for each in self.drafts if each not in others]

    def _prove(self) -> None:
        """Marks by hand whatever the model answer does not pass, or a blank notebook does."""
        assignment = self._load()
        if assignment.steps:
            with closing(Grader(assignment)) as grader:
                solution, blank = (grader.grade(files(assignment)) for files in (solution_files, blank_files))
            for draft in self._checked(assignment):
                if (step := solution.steps[draft.spec.name]).status != "passed":
                    self._by_hand(draft, f"the model answer would not pass: {step.message}")
                elif blank.steps[draft.spec.name].score:
                    self._by_hand(draft, "a blank answer would pass")

    def _about_cells(self) -> list[str]:
        given = [block.number for block in self._blocks if block.role is Role.RELEASED and block.statements]
        kept = [block.cell.grade_id for block in self._blocks if block.role is Role.TEST or block.cell.is_task]
        withheld = [block.number for block in self._blocks if block.role is Role.WITHHELD]
        lists = {
            "Students get the code of these cells as it is": list(map(str, dict.fromkeys(given))),
            "These nbgrader cells keep their own points and tests": kept,
            "Kept from students, since they may give an answer away": list(map(str, dict.fromkeys(withheld))),
        }
        return [f"{what}: {', '.join(cells)}." for what, cells in lists.items() if cells]


def missing_cases(assignment: Assignment) -> Iterator[tuple[str, list[str]]]:
    """Yields made-up lines for each function whose question cell has no hidden case, as when it was added by hand."""
    functions = [spec for spec in assignment.questions.values() if spec.is_function and spec.marked_by != "plot"]
    if lacking := [spec for spec in functions if not any(trial.is_hidden for trial in spec.trials)]:
        with running_solution(assignment) as (solution, _):
            for spec in lacking:
                own = [each.node for each in solution.code.statements if spec.name in each.callables][-1:]
                maker = CaseMaker(solution, own, [], assignment.task_of(spec), spec.marked_by == "output")
                if made := maker.cases(spec.trials):
                    yield spec.name, trial_lines(made)
