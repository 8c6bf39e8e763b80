"""Our own format: solutions/ID/ holds one source notebook, with checks.py and hidden.py beside it."""

import importlib
import itertools
import json
import re
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from pydantic import TypeAdapter

from autograder.checks.steps import Step, steps_in
from autograder.course.assignment import Assignment, Format, Generated, Part, SourceNotebook
from autograder.course.course_code import located, running_course_code
from autograder.course.edition import Edition, edition_of
from autograder.course.nbgrader.conversion import convert, generator_for
from autograder.course.nbgrader.database import DueDates
from autograder.course.questions import questions_in
from autograder.course.settings import nearest
from autograder.course.source import cells_of, read_source, unique_cells
from autograder.course.spec import Spec
from autograder.course.support_files import read_folder, released_files, used_files
from autograder.course.tutored import expanded, is_tutored
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.limits import Limits
from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.regions import Delimiters

NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_SPEC_FILE = "settings.json"
_serial = itertools.count()
_FIXES: dict[type[BaseException], str] = {
    SyntaxError: "Correct the Python on this line.",
    NameError: "Check the spelling, or define or import that name above this line.",
    ImportError: "Import the API from autograder.checks, and a file beside this one with `from .name import ...`.",
    AttributeError: "Check the spelling against the checks reference in docs/checks.md.",
    TypeError: "Compare this line with the checks reference in docs/checks.md.",
    Exception: "Correct this line. A check says that a student is wrong by raising Failure.",
}


@dataclass
class OwnFormat(Format):
    solutions: Path  # It has a folder for each assignment.
    file_rule = "best score"

    def load(self, spec: Spec) -> Assignment:
        """Imports the checks, but runs none of the notebook's code."""
        folder = self.solutions / spec.id
        path = folder / f"{spec.id}.ipynb"
        document, _ = read_source(path)
        edition = edition_of(folder, spec.custom_rules)
        document = edition.notebook(document)
        if is_tutored(document):
            document = expanded(document, path, spec.delimiters)
        cells = [replace(cell, released=spec.delimiters.released(cell)) for cell in unique_cells(document, path)]
        questions = questions_in(cells)
        has_checks = any("hidden_score(" in cell.source and cell.grade_id not in questions for cell in cells)
        has_checks |= any(cell.is_setup for cell in cells) and (folder / "checks.py").is_file()
        steps = _import_steps(folder, edition) if has_checks else {}
        for each in questions.values():
            steps.setdefault(each.name, Step(each.name, uses=each.uses, function=each.is_function))
        names = {id: each.name for id, each in questions.items()}
        parts = [_part(spec.id, cell, steps, names) for cell in cells if cell.is_test or cell.is_manual]
        parts = _with_points(parts, spec)
        files, notebooks = read_folder(folder), [SourceNotebook(spec.id, document, cells)]
        support, executed = used_files(files, cells), notebooks if any(part.kind == "test" for part in parts) else []
        assignment = Assignment(self, folder, spec, notebooks, steps, parts, files, support, notebooks, executed)
        assignment.questions = {each.name: each for each in questions.values()}
        assignment.edition, assignment.warnings = edition, [edition.notice] if edition.notice else []
        _validate(assignment)
        return assignment

    def load_generated(self, id: str) -> Assignment:
        """Reads an assignment from the sources that `generate` made, which have no course.toml."""
        settings = json.loads((self.solutions / id / _SPEC_FILE).read_text(encoding="utf-8"))
        delimiters = TypeAdapter(Delimiters).validate_python(settings.get("delimiters", {}))
        return self.load(Spec(id, settings["title"], Limits(**settings["limits"]), delimiters=delimiters))

    def picklable(self, assignment: Assignment) -> Assignment:
        # Checks are functions of a package that only this process has.
        return replace(assignment, steps={}, questions={})

    def unpickled(self, assignment: Assignment, scratch: Path | None = None) -> Assignment:
        if scratch:
            for name, content in assignment.files.items():
                write_whole(scratch / assignment.id / name, content)
        return OwnFormat(scratch or self.solutions).load(assignment.spec)

    def generate(self, assignment: Assignment, prepared: Callable[[], str]) -> Generated:
        spec, path, text = assignment.spec, assignment.source_path, prepared()
        conversion = convert(text, path, generator_for(spec.delimiters))
        modules = [name for name in assignment.files if name.endswith(".py") and "/" not in name]
        private = [name for name in modules if name not in assignment.support_files]
        settings = {
            "format": 1,
            "title": spec.title,
            "limits": vars(spec.limits),
            "delimiters": asdict(spec.delimiters),
        }
        sources = {
            **{name: assignment.files[name] for name in private},
            **{name: source.encode() for name, source in assignment.edition.modules.items()},
            **assignment.support_files,
            path.name: text.encode(),
            _SPEC_FILE: json.dumps(settings).encode(),
            ".private": "\n".join(private).encode(),
        }
        recorded = SourceNotebook(spec.id, conversion.recorded, cells_of(conversion.recorded))
        released = conversion.released_bytes(indent=0)  # Which saves 5 KB in a long lesson.
        return Generated(sources, [recorded], {path.name: released})

    def released_data(self, assignment: Assignment) -> dict[str, bytes]:
        return released_files(assignment.files, assignment.cells, assignment.spec.delimiters)

    def release_folder(self, id: str) -> Path:
        return self.solutions.parent / "assignments" / id

    def metadata(self, notebook: SourceNotebook) -> Json:
        return NOTEBOOK_METADATA

    def kernel(self, notebook: SourceNotebook, spec: Spec) -> None:
        return None

    def rubric_path(self, assignment: Assignment) -> Path | None:
        path = assignment.folder / "rubric.toml"
        return path if path.exists() else None

    def recorded_due_dates(self, id: str) -> DueDates:
        return DueDates()

    def late_plugin(self) -> None:
        return None


def _part(notebook: str, cell: Cell, steps: dict[str, Step], questions: dict[str, str]) -> Part:
    if cell.is_manual:
        return Part(notebook, cell, re.sub(r"-\d+$", "", cell.grade_id), "manual", cell.points)
    name = questions.get(cell.grade_id) or cell.grade_id.removeprefix("test_")
    if name in steps and "hidden_score(" in cell.source:
        return Part(notebook, cell, name, "check", cell.points)
    return Part(notebook, cell, cell.grade_id, "test", cell.points)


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
            if not step.cases and not step.checks and step.name not in assignment.questions:
                raise CourseError(f"{checks}: {step.name} tests nothing. Give it an example, hidden cases or a check.")
            if step.function:
                earlier.append(step.name)
    tested = [part.step for part in assignment.parts if part.kind == "check"]
    if name := next((name for name in assignment.steps if name not in tested), None):
        fix = f'Add a test cell with the grade id test_{name} that calls hidden_score("{assignment.id}", "{name}").'
        raise CourseError(f"{assignment.source_path} has no test cell for the step {name}. {fix}")


def _import_steps(folder: Path, edition: Edition) -> dict[str, Step]:
    """The steps of checks.py, by name. It and hidden.py are imported afresh, into a package of their own."""
    if not (folder / "checks.py").is_file():
        raise CourseError(f"{folder / 'checks.py'} is missing. It defines the assignment's steps.")
    name = f"_assignment_{next(_serial)}"
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[name] = module_from_spec(spec)
    importlib.invalidate_caches()
    try:
        with running_course_code():
            for file, source in edition.modules.items():
                module = ModuleType(f"{name}.{Path(file).stem}")
                sys.modules[module.__name__] = module
                exec(source, vars(module))
            checks = importlib.import_module(f"{name}.checks")
            steps = [step for step in vars(checks).values() if isinstance(step, Step)]
            public = [len(step.mistakes) for step in steps]
            if (folder / "hidden.py").is_file():
                importlib.import_module(f"{name}.hidden")
        for step, count in zip(steps, public, strict=True):
            for mistake in step.mistakes[count:]:
                mistake.is_hidden = True
    except Exception as error:
        raise CourseError(describe_fault(error, folder)) from None
    try:
        return steps_in(checks)
    except ValueError as error:
        raise CourseError(f"{folder / 'checks.py'}: {error}. Add to the first, or give one another name.") from None


def describe_fault(error: Exception, folder: Path) -> str:
    """The file and line in `folder` at which an error arose, the error, and what to do."""
    fix = next(fix for kind, fix in _FIXES.items() if isinstance(error, kind))
    return f"{located(error, lambda file: file.is_relative_to(folder)).rstrip('.')}. {fix}"
