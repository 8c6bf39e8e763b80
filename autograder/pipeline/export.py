"""From the output folder to the files that a learning platform takes."""

from dataclasses import dataclass
from pathlib import Path

from autograder.course.course import Course
from autograder.course.discovery import find_course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.gradebook.book import Book
from autograder.gradebook.doubts import Hold
from autograder.gradebook.folder import USUAL_FOLDER, OutputFolder, output_folder
from autograder.gradebook.grades import Grade
from autograder.pipeline.class_results import ClassResults
from autograder.pipeline.update import Watcher, only_run_in, stored_work, update_class
from autograder.reports.feedback_zip import pack_feedback
from autograder.reports.pages import number
from autograder.reports.upload import Target, fill_column, find_target
from autograder.roster.matcher import why_none_can_match
from autograder.roster.people import read_roster
from autograder.roster.sheets import Sheet, read_sheet

_WRONG_CLASS = " Is it this class's gradebook?"


@dataclass
class Wanted:
    gradebook: Path | None
    to: Path | None
    column: str | None
    feedback: Path | None
    allow_pending: bool
    out_of: float | None = None


def graded_earlier(id: str, out: Path | None, root: Path | None) -> tuple[Course, OutputFolder]:
    """An assignment's results, and the course that was named, or else the one that they were graded with."""
    if out is None and (course := find_course(root, [id])).nbgrader_for(id):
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


def export_grades(course: Course, folder: OutputFolder, wanted: Wanted, watcher: Watcher) -> list[str]:
    """Write what is wanted from the latest marks and due dates, and say what was done."""
    if bool(wanted.gradebook) != bool(wanted.to) or not (wanted.to or wanted.feedback):
        raise UserError("Give --gradebook FILE with --to FILE, or --feedback FILE.zip, or all three.")
    if wanted.gradebook and wanted.to and wanted.to.resolve() == wanted.gradebook.resolve():
        raise UserError(f"{wanted.to} is the gradebook that you exported. Keep it, and give --to another name.")
    sheet = read_sheet(wanted.gradebook) if wanted.gradebook else None
    target = _find_target(course, folder, sheet, wanted) if sheet else None
    results = update_class(course, folder, watcher, target.roster if target else None)
    grades, said = _to_export(results, wanted.allow_pending)
    files = {}
    if target and wanted.to:
        people = {grade.student: results.book.histories[grade.student].person for grade in grades}
        rows = {person.row: grade for grade in grades if (person := people[grade.student])}
        upload = fill_column(target, rows, [person.row for person in results.book.excused_absent])
        files[wanted.to] = upload.content
        said += [
            *upload.notes,
            f"Wrote {wanted.to}: {upload.filled} of {len(target.roster.people)} cells filled in '{upload.heading}'.",
        ]
    if wanted.feedback:
        packed = pack_feedback(results.book, grades)
        files[wanted.feedback] = packed.content
        said += [*packed.notes, f"Wrote {wanted.feedback}: {packed.count} feedback pages."]
    for path, content in files.items():
        write_whole(path, content)
    return said


def _find_target(course: Course, folder: OutputFolder, sheet: Sheet, wanted: Wanted) -> Target:
    """All that can be wrong with a gradebook is found before it replaces the roster."""
    roster, assignment = read_roster(sheet), course.assignment(folder.id)
    target = find_target(sheet, roster, assignment.spec.title, wanted.column, wanted.out_of)
    with only_run_in(folder.root, Watcher()):
        book = Book(course, assignment, folder, stored_work(course, assignment, folder, Watcher(), None), roster)
    if not any(history.person for history in book.histories.values()):
        reasons = (why_none_can_match(history.origin, roster) for history in book.histories.values())
        raise UserError(f"No submission fits anybody in {sheet.name}.{next(filter(None, reasons), _WRONG_CLASS)}")
    return target


def _to_export(results: ClassResults, allow_pending: bool) -> tuple[list[Grade], list[str]]:
    """The grades, and a line for each student who is held back. A mark that is still to be given stops them all."""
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
        advice = "Mark them with `autograder mark`, or add --allow-pending to export the scores so far."
        raise UserError(f"These grades are still pending:{lines}\n{advice}")
    said = [f"Left out: {student}. {doubt.text}" for student, doubt in held.items()]
    return grades, said + [
        f"Left out with their team: {each.label}." for each in results.grades if each.teammate_of in held
    ]
