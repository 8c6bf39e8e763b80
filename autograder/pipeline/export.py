"""From the output folder to the files that a learning platform takes."""

from dataclasses import dataclass
from pathlib import Path

from autograder.course.course import Course
from autograder.course.discovery import find_course
from autograder.errors import OptionError, UserError
from autograder.gradebook.book import Book
from autograder.gradebook.doubts import Hold
from autograder.gradebook.folder import USUAL_FOLDER, OutputFolder, output_folder
from autograder.gradebook.grades import Grade
from autograder.pipeline.class_results import ClassResults
from autograder.pipeline.update import Watcher, only_run_in, stored_work, update_class
from autograder.platforms import read_roster
from autograder.reports.pages import number
from autograder.reports.upload import GradeColumn, Upload, fill_column, find_column, pack_feedback
from autograder.roster.matcher import why_none_can_match
from autograder.sheets import Sheet

_WRONG_CLASS = " Is it this class's gradebook?"


@dataclass
class Wanted:
    """What to export. `gradebook` is the platform's own export, whose column is to be filled in."""

    gradebook: Sheet | None
    feedback: bool
    allow_pending: bool = False
    column: str | None = None
    out_of: float | None = None


@dataclass
class Export:
    """The files that were wanted, and a line for each student who is left out of them."""

    left_out: list[str]
    gradebook: Upload | None = None
    feedback: Upload | None = None


def graded_earlier(id: str, out: Path | None, root: Path | None) -> tuple[Course, OutputFolder]:
    """Returns an assignment's output folder, with the course at `root`, or else the one that it was graded with."""
    if out is None and (course := find_course(root, [id])).format_of(id).layout:
        if (folder := output_folder(course, id, None)).has_results:
            return course, folder
        if not OutputFolder(USUAL_FOLDER, id).has_results:
            raise UserError(
                f"{folder.root} holds no results for {id}. Run `autograder grade {id}` first, or name --out."
            )
    folder = OutputFolder((out or USUAL_FOLDER).resolve(), id)
    if not folder.has_results:
        raise UserError(f"{folder.root} holds no results for {id}. Run `autograder grade` first, or name --out.")
    course = find_course(root or folder.course_root(), [id])
    return course, output_folder(course, id, folder.root)


def export_grades(course: Course, folder: OutputFolder, wanted: Wanted, watcher: Watcher) -> Export:
    """Makes the wanted files from the latest marks and due dates."""
    column = _find_column(course, folder, wanted.gradebook, wanted) if wanted.gradebook else None
    results = update_class(course, folder, watcher, column.roster if column else None)
    grades, left_out = _to_export(results, wanted.allow_pending)
    export = Export(left_out)
    if column:
        people = {grade.student: results.book.histories[grade.student].person for grade in grades}
        rows = {person.row: grade for grade in grades if (person := people[grade.student])}
        export.gradebook = fill_column(column, rows, [person.row for person in results.book.excused_absent])
    if wanted.feedback:
        export.feedback = pack_feedback(results.book, grades)
    return export


def _find_column(course: Course, folder: OutputFolder, sheet: Sheet, wanted: Wanted) -> GradeColumn:
    """Finds the column to fill, and raises for any fault of the sheet before it replaces the stored roster."""
    roster, assignment = read_roster(sheet), course.assignment(folder.id)
    column = find_column(sheet, roster, assignment.spec.title, wanted.column, wanted.out_of)
    with only_run_in(folder.root, Watcher()):
        book = Book(course, assignment, folder, stored_work(course, assignment, folder, Watcher(), None), roster)
    if not any(history.person for history in book.histories.values()):
        reasons = (why_none_can_match(history.origin, roster) for history in book.histories.values())
        raise UserError(f"No submission fits anybody in {sheet.name}.{next(filter(None, reasons), _WRONG_CLASS)}")
    return column


def _to_export(results: ClassResults, allow_pending: bool) -> tuple[list[Grade], list[str]]:
    """Returns the grades to export, and a line for each student held back. Raises if any mark is still pending."""
    holding = Hold.ALWAYS if allow_pending else Hold.UNLESS_ALLOWED
    held = {grade.student: doubt for grade in results.grades for doubt in grade.doubts if doubt.holds >= holding}
    grades = [
        grade for grade in results.grades if not grade.ignored and not {grade.student, grade.teammate_of} & held.keys()
    ]
    if results.outdated and not allow_pending:
        raise UserError(f"The tests have changed since the class was graded. Run `{results.command('grade')}` first.")
    pending = [grade for grade in grades if not grade.is_final]
    if pending and not allow_pending:
        lines = "".join(f"\n  {row.label} ({number(row.pending)} points): {row.reason}" for row in pending)
        advice = "Mark them first, or export the scores so far with"
        raise OptionError(f"These grades are still pending:{lines}\n{advice}", "allow-pending")
    said = [f"Left out: {student}. {doubt.text}" for student, doubt in held.items()]
    return grades, said + [
        f"Left out with their team: {each.label}." for each in results.grades if each.teammate_of in held
    ]
