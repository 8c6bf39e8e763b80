"""Builds what students get."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from autograder.course.assignment import Assignment, Generated
from autograder.course.course import Course
from autograder.course.edition import edition_of
from autograder.course.settings import PLAY, CourseSettings
from autograder.course.source import read_source
from autograder.course.support_files import candidates
from autograder.errors import CourseError, UserError
from autograder.files import write_whole
from autograder.grading.by_checks.check_grader import CheckGrader
from autograder.grading.grader import Grader
from autograder.grading.preflight import require_packages, solution_failures, solution_files
from autograder.programs import quoted
from autograder.release.prepared_notebook import MOST_PACKED_BYTES, finish, packed_files, prepare, to_text
from autograder.release.start_page import START, start_notebook, start_page


def generate(assignment: Assignment, settings: CourseSettings) -> Generated:
    return assignment.format.generate(assignment, lambda: to_text(prepare(assignment, settings)))


def students_files(course: Course, assignment: Assignment) -> dict[str, bytes]:
    """The released notebooks and their data, by file name."""
    _require_clean(assignment)
    if assignment.steps:
        CheckGrader(assignment).close()  # It runs the solution on the steps' cases.
    return generate(assignment, course.settings).released | assignment.format.released_data(assignment)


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
    """The finished game's notebook. It has no answers to remove, so only its code is inlined."""
    edition = edition_of(_play_source(course).parent, course.settings.custom_rules)
    return to_text(finish(edition.notebook(read_source(_play_source(course))[0]), PLAY, course.settings)).encode()


def release(course: Course, ids: list[str], to: Path | None, tell: Callable[[str], None] = print) -> list[Path]:
    """Write these assignments, or all, into the course or into a folder to publish."""
    if to and (course.root.is_relative_to(to.resolve()) or to.resolve().is_relative_to(course.root / "solutions")):
        raise UserError(f"{to} holds the course's answers. Choose a folder of its own to publish.")
    folder, files = to or course.root / "assignments", {}
    for id in ids or ([*course.ids, PLAY] if has_play(course) else course.ids):
        if id == PLAY and has_play(course):
            files[folder / id / f"{id}.ipynb"] = build_play(course)
            continue
        assignment, target = course.assignment(id), to / id if to else course.format_of(id).release_folder(id)
        _require_room(course, assignment, target)
        require_full_marks(assignment)
        given = students_files(course, assignment)
        if assignment.edition.notice:
            tell(assignment.edition.notice)
        files |= {target / name: content for name, content in given.items()}
        large = assignment.format.released_data(assignment).keys() - packed_files(assignment).keys()
        if large and assignment.has_tutor:
            limit = f"{MOST_PACKED_BYTES // 1000} kB"
            tell(f"Over the {limit} that fit in {id}.ipynb, so Colab users must upload: {', '.join(sorted(large))}")
        if kept := sorted(candidates(assignment.files).keys() - given.keys()):
            tell(f"Not released, since {id} does not name them outside its hidden tests: {', '.join(kept)}")
    if course.own_ids and not (to and ids):
        page = start_page(course.settings, course.own_ids, has_play(course))
        files |= {folder / "README.md": page.encode(), folder / START: start_notebook(page).encode()}
    for path, content in files.items():
        write_whole(path, content)
    return list(files)


def _require_room(course: Course, assignment: Assignment, target: Path) -> None:
    if assignment.format.layout and target.exists() and target.resolve().is_relative_to(course.root):
        fix = f"To replace it, run: nbgrader generate_assignment {quoted(assignment.id)} --force"
        raise UserError(f"{target} exists, and an nbgrader course's files are never changed. {fix}")


def require_full_marks(assignment: Assignment) -> None:
    with closing(Grader(assignment)) as grader:
        result = grader.grade(solution_files(assignment))
    if result.faults:
        raise CourseError(result.faults[0])
    require_packages(assignment, result, [])
    place = assignment.source_path if len(assignment.notebooks) == 1 else assignment.folder
    if failures := solution_failures(assignment, result):
        raise CourseError(f"{place}: {failures[0]}")
