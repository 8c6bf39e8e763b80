"""From the output folder to the files that a learning platform takes."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from autograder.course.course import Course
from autograder.course.discovery import find_course
from autograder.errors import OptionError, UserError
from autograder.gradebook.book import Book
from autograder.gradebook.changes import Change
from autograder.gradebook.doubts import Hold
from autograder.gradebook.folder import USUAL_FOLDER, OutputFolder, output_folder
from autograder.gradebook.grades import Grade
from autograder.gradebook.inbox import not_yet_received
from autograder.gradebook.submissions import current_inputs
from autograder.intake.nbgrader_layout import submitted_in_course
from autograder.pipeline.class_results import ClassResults
from autograder.pipeline.update import Watcher, open_book, update_book
from autograder.platforms import read_roster
from autograder.platforms.people import Roster
from autograder.programs import quoted
from autograder.reports.pages import number
from autograder.reports.upload import GradeColumn, Upload, fill_column, find_column, pack_feedback
from autograder.roster.matcher import Directory, distinct, why_none_can_match
from autograder.sheets import Sheet
from autograder.words import Vocabulary, name_key, share_a_word

_WRONG_CLASS = " Is it this class's gradebook?"
_MOST_NAMED = 5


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
    changes: list[Change]  # Those that the watcher has not listed.
    gradebook: Upload | None = None
    feedback: Upload | None = None


def graded_earlier(id: str, out: Path | None, root: Path | None) -> tuple[Course, OutputFolder]:
    """Returns an assignment's output folder, with the course at `root`, or else the one that it was graded with."""
    if out is None and (course := find_course(root, [id])).format_of(id).layout:
        if (folder := output_folder(course, id, None)).has_results:
            return course, folder
        if not OutputFolder(USUAL_FOLDER, id).has_results:
            raise UserError(
                f"{folder.root} holds no results for {id}. Run `autograder grade {quoted(id)}` first, or name --out."
            )
    folder = OutputFolder((out or USUAL_FOLDER).resolve(), id)
    if not folder.has_results:
        raise UserError(f"{folder.root} holds no results for {id}. Run `autograder grade` first, or name --out.")
    course = find_course(root or folder.course_root(), [id])
    return course, output_folder(course, id, folder.root)


def export_grades(course: Course, folder: OutputFolder, wanted: Wanted, watcher: Watcher) -> Export:
    """Makes the wanted files from the latest marks and due dates."""
    column = None
    if sheet := wanted.gradebook:
        roster = with_earlier_ids(read_roster(sheet), folder.roster())
        column = find_column(sheet, roster, course.entry(folder.id).title, wanted.column, wanted.out_of)
    with open_book(course, folder, watcher, column.roster if column else None) as book:
        if column:
            _require_same_class(book, column)
            folder.remember(course.root, column.roster)
        results = update_book(book, watcher)
        grades, left_out = _to_export(results, wanted.allow_pending)
        watcher.warn(_about_ungraded_work(book))
        export = Export(left_out, [] if results.are_changes_listed else results.changes.new)
        if column:
            rows = {person.row: grade for grade in grades if (person := book.histories[grade.student].person)}
            export.gradebook = fill_column(column, rows, [person.row for person in book.excused_absent])
        if wanted.feedback:
            _require_todays_disclosure(book)
            export.feedback = pack_feedback(book, grades)
        if export.changes:
            results.changes.mark_as_seen(is_listed=True)
    return export


def _about_ungraded_work(book: Book) -> list[str]:
    """Returns a warning if work has been collected into an nbgrader course's submitted/ since it was graded."""
    nbgrader = book.course.nbgrader if book.assignment.format.layout else None
    if not nbgrader or not nbgrader.layout.submitted(book.assignment.id):
        return []
    students = not_yet_received(submitted_in_course(nbgrader, book.assignment), book.attempts.values())
    if not students:
        return []
    who = ", ".join(students) if len(students) <= _MOST_NAMED else f"{len(students)} students"
    return [f"This export lacks the new or changed work of {who}. To grade it, run: {book.folder.command('grade')}"]


def _require_todays_disclosure(book: Book) -> None:
    """Refuses feedback that shows more or less of the hidden tests than course.toml now says."""
    today = current_inputs(book.assignment, book.folder.root).hidden_tests
    if any(each.inputs.hidden_tests not in ("", today) for each in book.handed_in()):
        raise UserError(f"`show_hidden` has changed since the class was graded. Run: {book.folder.command('grade')}")


def _require_same_class(book: Book, column: GradeColumn) -> None:
    """Refuses another class's gradebook, before it replaces the stored roster."""
    if not any(history.person for history in book.histories.values()):
        reasons = (why_none_can_match(history.origin, column.roster) for history in book.histories.values())
        reason = next(filter(None, reasons), _WRONG_CLASS)
        raise UserError(f"No submission fits anybody in {column.sheet.name}.{reason}")


def with_earlier_ids(roster: Roster, earlier: Roster | None) -> Roster:
    """Returns the roster with the ids that an `earlier` one had for its people, since extensions and files use them."""
    directory, taken = Directory(roster, Vocabulary([])), {id for person in roster.people for id in person.ids}
    names = Counter(name_key(person.name) for person in earlier.people) if earlier else Counter()
    for old in earlier.people if earlier else []:
        by_id = distinct(person for id in old.ids for person in directory.named(id))
        found = by_id or (directory.named(old.name) if old.name and names[name_key(old.name)] == 1 else [])
        if len(found) == 1 and (not old.name or not found[0].name or share_a_word(old.name, found[0].name)):
            found[0].ids += [id for id in old.ids if id not in taken]
    return roster


def _to_export(results: ClassResults, allow_pending: bool) -> tuple[list[Grade], list[str]]:
    """Returns the grades to export, and a line for each student held back. Raises if any mark is still pending."""
    holding = Hold.ALWAYS if allow_pending else Hold.UNLESS_ALLOWED
    held = {grade.student: doubt for grade in results.grades for doubt in grade.doubts if doubt.holds >= holding}
    wanted = [grade for grade in results.grades if not grade.ignored]
    grades = [grade for grade in wanted if grade.student not in held and grade.teammate_of not in held]
    if results.outdated and not allow_pending:
        raise UserError(results.outdated)
    pending = [grade for grade in grades if not grade.is_final]
    if pending and not allow_pending:
        lines = "".join(f"\n  {row.label} ({number(row.pending)} points): {row.reason}" for row in pending)
        advice = "Mark them first, or export the scores so far with"
        raise OptionError(f"These grades are still pending:{lines}\n{advice}", "allow-pending")
    said = [f"Left out: {student}. {doubt.text}" for student, doubt in held.items()]
    said += [f"Left out with their team: {each.label}." for each in results.grades if each.teammate_of in held]
    return grades, said
