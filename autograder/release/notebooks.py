"""Builds what students get."""

from contextlib import closing
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.course.settings import PLAY
from autograder.course.source import read_source
from autograder.errors import CourseError, UserError
from autograder.files import write_whole
from autograder.grading.grader import Grader
from autograder.release.convert import convert
from autograder.release.prepare import finish, prepare, to_text
from autograder.release.start_page import start_page


def build(course: Course, assignment: Assignment) -> bytes:
    for cell in assignment.cells:
        if cell.is_answer and "END SOLUTION" in cell.source and "BEGIN SOLUTION" not in cell.source:
            fix = "Check the spelling of BEGIN SOLUTION, or students would get none of the cell."
            raise CourseError(f"{assignment.source_path}: the solution in '{cell.grade_id}' never begins. {fix}")
    return convert(assignment.id, prepare(assignment, course.settings), assignment.source_path)


def has_play(course: Course) -> bool:
    return _play_source(course).is_file() and PLAY not in course.settings.assignments


def _play_source(course: Course) -> Path:
    return course.root / "solutions" / PLAY / f"{PLAY}.ipynb"


def build_play(course: Course) -> bytes:
    """The app has no answers to remove, so it needs only its code inlined."""
    return to_text(finish(read_source(_play_source(course))[0], PLAY, course.settings)).encode()


def release(course: Course, ids: list[str], to: Path | None) -> list[Path]:
    """Write these assignments, or all, into assignments/ or into a folder to publish."""
    folder = to or course.root / "assignments"
    if to and (course.root.is_relative_to(to.resolve()) or to.resolve().is_relative_to(course.root / "solutions")):
        raise UserError(f"{to} holds the course's answers. Choose a folder of its own to publish.")
    files = {}
    every = [*course.settings.assignments, PLAY] if has_play(course) else list(course.settings.assignments)
    for id in ids or every:
        if id == PLAY and has_play(course):
            files[folder / id / f"{id}.ipynb"] = build_play(course)
            continue
        assignment = course.assignment(id)
        require_full_marks(assignment)
        files[folder / id / f"{id}.ipynb"] = build(course, assignment)
    if not (to and ids):
        files[folder / "README.md"] = start_page(course.settings, has_play(course)).encode()
    for path, content in files.items():
        write_whole(path, content)
    return list(files)


def require_full_marks(assignment: Assignment) -> None:
    path = assignment.source_path
    with closing(Grader(assignment)) as grader:
        result = grader.grade({path.name: assignment.files[path.name]})
    if result.faults:
        raise CourseError(result.faults[0])
    for name, step in result.steps.items():
        if step.status not in ("passed", "pending"):
            call = f" ({step.findings[0].call})" if step.findings and step.findings[0].call else ""
            raise CourseError(f"{path}: the solution does not pass {name}{call}. {step.message}")
