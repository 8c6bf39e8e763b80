"""Builds what students get."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.conversion import Conversion, convert, generator_for
from autograder.course.course import Course
from autograder.course.settings import PLAY, CourseSettings
from autograder.course.source import read_source
from autograder.course.support_files import candidates, released_files
from autograder.errors import CourseError, UserError
from autograder.files import write_whole
from autograder.grading.by_checks.check_grader import CheckGrader
from autograder.grading.grader import Grader
from autograder.grading.preflight import require_packages, solution_failures, solution_files
from autograder.release.prepare import finish, prepare, to_text
from autograder.release.start_page import START, start_notebook, start_page


def converted(assignment: Assignment, settings: CourseSettings) -> Conversion:
    """An assignment in our own format, as nbgrader records and releases it."""
    delimiters, path = assignment.spec.delimiters, assignment.source_path
    return convert(to_text(prepare(assignment, settings)), path, generator_for(delimiters))


def build(course: Course, assignment: Assignment) -> bytes:
    _require_clean(assignment)
    if assignment.steps:
        CheckGrader(assignment).close()  # It runs the solution on the steps' cases.
    return converted(assignment, course.settings).released_bytes(indent=0)  # Which saves 5 KB in a long lesson.


def students_files(course: Course, assignment: Assignment) -> dict[str, bytes]:
    if not assignment.is_nbgraders:
        files = released_files(assignment.files, assignment.cells, assignment.spec.delimiters)
        return {assignment.source_path.name: build(course, assignment), **files}
    _require_clean(assignment)
    notebooks = {
        f"{each.name}.ipynb": each.conversion.released_bytes() for each in assignment.notebooks if each.conversion
    }
    return notebooks | assignment.support_files


def release_folder(course: Course, id: str) -> Path:
    nbgrader = course.nbgrader_for(id)
    return nbgrader.layout.folder("release", id) if nbgrader else course.root / "assignments" / id


def _require_clean(assignment: Assignment) -> None:
    delimiters = assignment.spec.delimiters
    begin, end = delimiters.solution
    for notebook in assignment.notebooks:
        for number, cell in enumerate(notebook.cells, 1):
            path, name = (
                assignment.folder / f"{notebook.name}.ipynb",
                f"'{cell.grade_id}'" if cell.grade_id else f"cell {number}",
            )
            if cell.is_answer and end in cell.source and begin not in cell.source:
                fix = f"Check the spelling of {begin}, or students would get none of the cell."
                raise CourseError(f"{path}: the solution in {name} never begins. {fix}")
            if marker := delimiters.marker_in(cell.released):
                used = f"This course's markers are {begin} and {delimiters.hidden_tests[0]}, each with its end."
                raise CourseError(f"{path}: students would get what stands at '{marker}' in {name}. {used}")


def has_play(course: Course) -> bool:
    return _play_source(course).is_file() and PLAY not in course.settings.assignments


def _play_source(course: Course) -> Path:
    return course.root / "solutions" / PLAY / f"{PLAY}.ipynb"


def build_play(course: Course) -> bytes:
    """The app has no answers to remove, so it needs only its code inlined."""
    return to_text(finish(read_source(_play_source(course))[0], PLAY, course.settings)).encode()


def release(course: Course, ids: list[str], to: Path | None, tell: Callable[[str], None] = print) -> list[Path]:
    """Write these assignments, or all, into the course or into a folder to publish."""
    if to and (course.root.is_relative_to(to.resolve()) or to.resolve().is_relative_to(course.root / "solutions")):
        raise UserError(f"{to} holds the course's answers. Choose a folder of its own to publish.")
    folder, files = to or course.root / "assignments", {}
    for id in ids or ([*course.ids, PLAY] if has_play(course) else course.ids):
        if id == PLAY and has_play(course):
            files[folder / id / f"{id}.ipynb"] = build_play(course)
            continue
        assignment, target = course.assignment(id), to / id if to else release_folder(course, id)
        _require_room(course, assignment, target)
        require_full_marks(assignment)
        given = students_files(course, assignment)
        files |= {target / name: content for name, content in given.items()}
        if kept := sorted(candidates(assignment.files).keys() - given.keys()):
            tell(f"Not released, since {id} does not name them outside its hidden tests: {', '.join(kept)}")
    own = [id for id in course.settings.assignments if not course.nbgrader_for(id)]
    if own and not (to and ids):
        page = start_page(course.settings, own, has_play(course))
        files |= {folder / "README.md": page.encode(), folder / START: start_notebook(page).encode()}
    for path, content in files.items():
        write_whole(path, content)
    return list(files)


def _require_room(course: Course, assignment: Assignment, target: Path) -> None:
    if assignment.is_nbgraders and target.exists() and target.resolve().is_relative_to(course.root):
        fix = f'To replace it, run: nbgrader generate_assignment "{assignment.id}" --force'
        raise UserError(f"{target} exists, and an nbgrader course's files are never changed. {fix}")


def require_full_marks(assignment: Assignment) -> None:
    with closing(Grader(assignment)) as grader:
        result = grader.grade(solution_files(assignment))
    if result.faults:
        raise CourseError(result.faults[0])
    require_packages(assignment, result, [])
    place = assignment.folder if assignment.is_nbgraders else assignment.source_path
    if failures := solution_failures(result):
        raise CourseError(f"{place}: {failures[0]}")
