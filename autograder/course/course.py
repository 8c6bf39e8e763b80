"""A course, ours or nbgrader's, and the assignments in it."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autograder.course.assignment import Assignment, Format
from autograder.course.nbgrader.config import CONFIG_FILE, NbgraderConfig
from autograder.course.nbgrader.database import assignment_names
from autograder.course.nbgrader.format import NbgraderFormat
from autograder.course.nbgrader.layout import spelled_as_in, usual_layout
from autograder.course.own_format import OwnFormat
from autograder.course.settings import AssignmentSettings, CourseSettings, nearest
from autograder.course.spec import Spec
from autograder.errors import CourseError, UserError
from autograder.limits import CELL_LIMITS, Limits

OUTPUT_CONFIG_START = "# Lets stock nbgrader work in this folder."


def has_nbgrader_files(folder: Path) -> bool:
    """Whether a folder is an nbgrader course. Our output folders have the same files, and do not count."""
    config = folder / CONFIG_FILE
    if config.is_file():
        text = config.read_text(encoding="utf-8", errors="replace")
        return OUTPUT_CONFIG_START not in text and "AUTOGRADER_SOURCES" not in text
    return bool(usual_layout(folder).assignments())


@dataclass(frozen=True)
class Course:
    root: Path
    settings: CourseSettings

    @cached_property
    def nbgrader(self) -> NbgraderConfig | None:
        return NbgraderConfig(self.root) if has_nbgrader_files(self.root) else None

    @cached_property
    def _nbgrader_ids(self) -> list[str]:
        """The folders in source/. The gradebook's spelling of one counts, since its marks and dates go by that."""
        if self.nbgrader is None:
            return []
        folders = self.nbgrader.layout.assignments()
        recorded = assignment_names(self.nbgrader.layout.database)
        ids = [id if (name := spelled_as_in(recorded, id)) in folders else name for id in folders]
        return [id for id in ids if not self._is_in_own_format(id)]

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys([*self.settings.assignments, *self._nbgrader_ids]))

    @property
    def holds_working_folder(self) -> bool:
        return Path.cwd().resolve().is_relative_to(self.root)

    @property
    def own_ids(self) -> list[str]:
        """The ids of the assignments in our own format."""
        return [id for id in self.settings.assignments if id not in self._nbgrader_ids]

    def format_of(self, id: str) -> Format:
        if self.nbgrader and id in self._nbgrader_ids:
            return NbgraderFormat(self.nbgrader)
        return OwnFormat(self.root / "solutions")

    def _is_in_own_format(self, id: str) -> bool:
        folder = self.root / "solutions" / id
        is_nbgrader_source = self.nbgrader and self.nbgrader.layout.folder("source", id) == folder
        if id not in self.settings.assignments or not (folder / f"{id}.ipynb").is_file():
            return False
        return not is_nbgrader_source or (folder / "checks.py").is_file()

    def entry(self, id: str) -> AssignmentSettings:
        if id not in self.ids:
            place = self.root if self._nbgrader_ids else self.root / "course.toml"
            problem = f"{place} has no assignment '{id}'. {nearest(id, self.ids)}"
            if not self.holds_working_folder:
                problem += " For another course, go to its folder or name it with --course."
            raise UserError(problem)
        entry = self.settings.assignments.get(id) or AssignmentSettings(title=id)
        return entry if entry.title else entry.model_copy(update={"title": id})

    def assignment(self, id: str) -> Assignment:
        entry = self.entry(id)
        spec = self.spec_for(id, entry)
        if id in self._nbgrader_ids:
            self._require_known_ids()
            if entry.rules:
                raise CourseError(f"{self.root / 'course.toml'}: {id} is nbgrader's, so it cannot have rules.")
        assignment = self.format_of(id).load(spec)
        if seconds := entry.limits.wall_seconds or self.settings.limits.wall_seconds:
            rules = replace(assignment.spec.rules, timeout=seconds, timeouts={})
            assignment.spec = replace(assignment.spec, rules=rules)
        return assignment

    def spec_for(self, id: str, entry: AssignmentSettings) -> Spec:
        limits = self.settings.limits.model_dump(exclude_none=True) | entry.limits.model_dump(exclude_none=True)
        readable = [(self.root / Path(folder).expanduser()).resolve() for folder in self.settings.readable]
        if missing := next((folder for folder in readable if not folder.exists()), None):
            raise CourseError(f"{self.root / 'course.toml'}: readable names {missing}, which does not exist.")
        points, cell_limits = tuple(entry.points.items()), replace(CELL_LIMITS, **limits)
        spec = Spec(id, entry.title, Limits(**limits), points, cell_limits, readable=tuple(map(str, readable)))
        spec = replace(spec, show_hidden=entry.show_hidden, custom_rules=self.settings.custom_rules)
        if self.nbgrader is None:
            return spec
        return replace(spec, rules=self.nbgrader.rules(id, {}), delimiters=self.nbgrader.delimiters)

    def _require_known_ids(self) -> None:
        """Refuses an id in course.toml that names no assignment, since its due date would be ignored in silence."""
        for id in self.settings.assignments:
            if id not in self._nbgrader_ids and not (self.root / "solutions" / id).is_dir():
                offer = nearest(id, self._nbgrader_ids)
                raise CourseError(f"{self.root / 'course.toml'}: the course has no assignment '{id}'. {offer}")
