"""What nbgrader_config.py says, read by nbgrader's own code."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self

from autograder.course.course_code import located, running_course_code
from autograder.course.nbgrader import import_nbgrader
from autograder.course.nbgrader.cache import NbgraderCache, Value
from autograder.course.nbgrader.layout import STAGES, Layout
from autograder.course.spec import CellRules
from autograder.errors import CourseError, UserError
from autograder.notebooks.cells import Json
from autograder.notebooks.regions import Delimiters

CONFIG_FILE = "nbgrader_config.py"
QUIET = logging.Logger("nbgrader", logging.CRITICAL + 1)
P = ParamSpec("P")


def cached(
    method: Callable[Concatenate["NbgraderConfig", P], Value],
) -> Callable[Concatenate["NbgraderConfig", P], Value]:
    """Caches a method that asks nbgrader, and whose value depends only on the config and the arguments."""

    def lookup(config: "NbgraderConfig", /, *arguments: P.args, **options: P.kwargs) -> Value:
        question = method.__name__, arguments, options
        return config.cache.get(question, lambda: method(config.loaded, *arguments, **options))

    return lookup


class NbgraderConfig:
    def __init__(self, folder: Path) -> None:
        self._folder, self.cache = folder, NbgraderCache(folder)
        self.layout, self.course_id, self.ignored, self.excluded_students = self._about_course()

    @cached_property
    def loaded(self) -> Self:
        """The config, once nbgrader has been imported and has run it."""
        import_nbgrader()
        from nbgrader.apps.baseapp import NbGrader
        from nbgrader.converters import Autograde, GenerateAssignment
        from nbgrader.coursedir import CourseDirectory

        folder = self._folder
        with self.as_nbgrader():
            app = NbGrader(log=QUIET, raise_config_file_errors=True)
            app.coursedir = CourseDirectory(parent=app)
            app.load_config_file()
            if not Path(app.coursedir.root).is_dir():  # It names the course's place on another machine.
                app.coursedir.root = str(folder)
            self._course = app.coursedir
            self.generator = GenerateAssignment(coursedir=self._course, parent=app, log=QUIET)
            self._grader = Autograde(coursedir=self._course, parent=app, log=QUIET)
        return self

    @cached
    def _about_course(self) -> tuple[Layout, str, list[str], list[str]]:
        course = self._course
        with self.as_nbgrader():
            return self._read_layout(), course.course_id, course.ignore, course.student_id_exclude.split(",")

    @contextmanager
    def as_nbgrader(self) -> Iterator[None]:
        """Runs a block in the course's folder, with its plugins importable. Any error becomes a CourseError."""
        sys.path.insert(0, str(self._folder))
        try:
            with chdir(self._folder), running_course_code():
                yield
        except UserError:
            raise
        except (Exception, SystemExit) as error:
            fault = located(error, lambda file: file.parent == self._folder, otherwise=self._folder / CONFIG_FILE)
            raise CourseError(fault) from None
        finally:
            sys.path.remove(str(self._folder))

    def _read_layout(self) -> Layout:
        root, address = Path(self._course.root).resolve(), self._course.db_url
        if not address.startswith("sqlite:///"):
            raise CourseError(f"{self._folder / CONFIG_FILE}: db_url must name an SQLite file. No other can be used.")
        names = {stage: getattr(self._course, f"{stage}_directory") for stage in STAGES}
        return Layout(root, root / address.removeprefix("sqlite:///"), self._course.directory_structure, names)

    def _preprocessor(self, name: str, converter: Any) -> Any:
        """One of nbgrader's preprocessors, as it is set up for this course."""
        from nbconvert.exporters import NotebookExporter
        from nbgrader import preprocessors

        with self.as_nbgrader():
            exporter = NotebookExporter(parent=converter, config=converter.config)
            return getattr(preprocessors, name)(parent=exporter, log=QUIET)

    @cached_property
    @cached
    def delimiters(self) -> Delimiters:
        solutions, tests, schemes = (
            self._preprocessor(name, self.generator)
            for name in ("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme")
        )
        return Delimiters(
            (solutions.begin_solution_delimeter, solutions.end_solution_delimeter),
            (tests.begin_test_delimeter, tests.end_test_delimeter),
            (schemes.begin_mark_scheme_delimeter, schemes.end_mark_scheme_delimeter),
            solutions.code_stub.get("python", Delimiters.code_stub),
            solutions.text_stub,
        )

    @cached
    def rules(self, id: str, cells: dict[str, Json]) -> CellRules:
        """The config's rules for running cells. `cells` are the labelled ones by key, for its `timeout_func`."""
        from nbformat import from_dict
        from nbformat.v4 import new_code_cell

        execute, ignore, limit = (
            self._preprocessor(name, self._grader) for name in ("Execute", "IgnorePattern", "LimitOutput")
        )

        def timeout(cell: Json) -> float | None:
            seconds = execute.timeout_func(from_dict(cell)) if execute.timeout_func else execute.timeout
            return seconds if seconds and seconds > 0 else None

        with self.as_nbgrader():
            return CellRules(
                timeout(new_code_cell()),
                {key: timeout(cell) for key, cell in cells.items()} if execute.timeout_func else {},
                execute.skip_cells_with_tag,
                execute.kernel_name,
                ignore.pattern if ignore.enabled else "",
                limit.max_lines if limit.enabled else -1,
                tuple(self._grader.exclude_overwriting.get(id, [])),
            )

    @cached_property
    def _late_plugin(self) -> Any:
        penalties = self._preprocessor("AssignLatePenalties", self._grader)
        with self.as_nbgrader():
            return penalties.plugin_class(parent=penalties, log=QUIET)

    @cached
    def late_penalty(self, student: str, score: float, seconds_late: float) -> float:
        """The points that the course's plugin takes off one notebook, from 0 up to its score."""
        with self.as_nbgrader():
            penalty = self._late_plugin.late_submission_penalty(student, score, seconds_late)
            return float(min(max(penalty or 0, 0), score))

    @property
    @cached
    def warnings(self) -> list[str]:
        from nbgrader.converters import Autograde

        usual = Autograde(coursedir=self._course, log=QUIET)
        names = ("sanitize_preprocessors", "autograde_preprocessors", "pre_convert_hook", "post_convert_hook")
        return [
            f"{self._folder / CONFIG_FILE} sets Autograde.{name}, which is not run here. Scores may differ."
            for name in names
            if _names(getattr(self._grader, name)) != _names(getattr(usual, name))
        ]


def _names(setting: Any) -> list[str]:
    parts = setting if isinstance(setting, list) else [setting]
    return [str(getattr(part, "__name__", part)).rpartition(".")[2] for part in parts]
