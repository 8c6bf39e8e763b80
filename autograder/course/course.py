"""Finding the course, and the assignments in it."""

from dataclasses import dataclass
from pathlib import Path

import autograder
from autograder.course.assignment import Assignment, Spec, load_assignment
from autograder.course.settings import AssignmentSettings, CourseSettings, nearest, read_table
from autograder.errors import UserError
from autograder.limits import Limits


@dataclass(frozen=True)
class Course:
    root: Path
    settings: CourseSettings

    def entry(self, id: str) -> AssignmentSettings:
        if id not in self.settings.assignments:
            offer = nearest(id, list(self.settings.assignments))
            raise UserError(f"{self.root / 'course.toml'} has no assignment '{id}'. {offer}")
        return self.settings.assignments[id]

    def assignment(self, id: str) -> Assignment:
        entry = self.entry(id)
        limits = self.settings.limits.model_dump(exclude_none=True) | entry.limits.model_dump(exclude_none=True)
        spec = Spec(id, entry.title, Limits(**limits), tuple(entry.points.items()))
        return load_assignment(self.root / "solutions" / id, spec)


def bundled_root() -> Path:
    """The course inside an installed package, or the checkout around an editable one."""
    package = Path(autograder.__file__).resolve().parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


def own_course(root: Path | None) -> Course:
    """A course that may be changed, which one that was merely fallen back on is not."""
    course = find_course(root)
    if root is None and not Path.cwd().resolve().is_relative_to(course.root):
        raise UserError(
            "There is no course.toml here or above. Make a course with `autograder init DIR`, and go there."
        )
    return course


def find_course(root: Path | None = None) -> Course:
    """The course at `root`, else the nearest one upwards, else the bundled one."""
    if root is None:
        here = Path.cwd()
        root = next((folder for folder in (here, *here.parents) if (folder / "course.toml").is_file()), bundled_root())
    elif root.is_file() and root.name == "course.toml":
        root = root.parent
    if not (root / "course.toml").is_file():
        raise UserError(f"{root} has no course.toml. `autograder init DIR` makes a course.")
    return Course(root.resolve(), read_table(root / "course.toml", CourseSettings))
