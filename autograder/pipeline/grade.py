"""From a download to an output folder that is up to date. `grade_class` lists the stages."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.gradebook.book import Book
from autograder.gradebook.folder import CourseFolder, OutputFolder, output_folder
from autograder.gradebook.inbox import folder_reader, receive
from autograder.gradebook.nbgrader.course import use_source
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.files import Files
from autograder.grading.preflight import preflight_warnings
from autograder.grading.results import Result
from autograder.intake.nbgrader_layout import submitted_in_course
from autograder.intake.sorter import collect
from autograder.intake.submissions import Submission
from autograder.pipeline.borrowing import borrow_from_class
from autograder.pipeline.class_results import ClassResults, protection_warnings
from autograder.pipeline.cluster import grade_on_cluster
from autograder.pipeline.decisions import Stale, decision_events, stale_after
from autograder.pipeline.jobs import Jobs
from autograder.pipeline.pool import Pool, pool_for
from autograder.pipeline.update import (
    Quiet,
    Watcher,
    only_run_in,
    publish,
    start_registration,
    stored_work,
    update_book,
)
from autograder.platforms.base import Origin
from autograder.platforms.people import Roster
from autograder.programs import quoted
from autograder.roster.matcher import Directory
from autograder.similarity.sources import earlier_files
from autograder.text import counted
from autograder.words import Vocabulary, name_key


@dataclass(frozen=True)
class Scope:
    """Which students a run grades. By default, it is all whose results are stale."""

    students: Sequence[str] = ()  # Only these, by id or name.
    force: bool = False  # Even if nothing has changed.
    use_source: bool = False  # With the tests in source/, in place of those that nbgrader recorded.
    new_rules: bool = False  # Even those who were graded by other rules.

    def includes(self, names: Iterable[str]) -> bool:
        """Whether a student who goes by these names and ids is to be graded."""
        return not self.students or not {*map(name_key, self.students)}.isdisjoint(map(name_key, filter(None, names)))


def grade_class(
    course: Course,
    id: str,
    paths: list[Path] | None,
    out: Path | None,
    watcher: Watcher,
    roster: Roster | None = None,
    scheduler: str | None = None,
    scope: Scope = Scope(),
) -> ClassResults:
    """Grades what is at `paths`, if anything, and brings the students who were graded into `out` earlier up to date.

    With None for `paths`, an nbgrader course's submitted/ is graded.
    """
    folder = output_folder(course, id, out)
    if scope.use_source:
        _switch_to_source(course, folder, paths, watcher, roster)
    assignment = course.assignment(id)
    download = _find_submissions(course, assignment, paths, folder, roster)
    download = _in_scope(download, scope, roster or folder.roster())
    with only_run_in(folder.root, watcher):
        stored = stored_work(course, assignment, folder, watcher, roster, new_rules=scope.new_rules)
        receive(download, folder, assignment, roster)
        book = Book(course, assignment, folder, stored)
        if paths != []:  # The marking site passes [] after a decision, and must not be held up.
            earlier_files(book)  # Refuses a wrong `compare_with` before the wait.
        return _grade_book(book, watcher, scheduler, scope)


def _grade_book(book: Book, watcher: Watcher, scheduler: str | None = None, scope: Scope = Scope()) -> ClassResults:
    assignment, folder = book.assignment, book.folder
    with closing(Jobs(assignment, folder)) as jobs:
        jobs.forget_searches()  # An interrupted run leaves its own behind.
        changed = _to_grade(book, jobs, scope)
        with pool_for(jobs, len(book.histories) + 1) as pool:
            if changed or scheduler:
                pool.open()
            names = [file.name for history in book.histories.values() for file in history.counted.files]
            grade_files = partial(_grade_files, jobs, pool, watcher, scheduler)
            warnings = assignment.warnings + preflight_warnings(
                assignment, folder.results / "trial.json", jobs.key, names, grade_files
            )
            watcher.warn(warnings)
            registration = start_registration(book, jobs, pool, tries_solution=True)
            unfinished = _grade_together(changed, book, jobs, pool, watcher, scheduler)
            if unfinished:
                registration.result()
                watcher.tell(f"Trying {counted(len(unfinished), 'submission')} that hit a time limit again, alone.")
            for submission in unfinished:
                (result,) = grade_files([folder.contents(submission.files)])
                book.keep(jobs.keep_second_try(submission, result))
            if not scheduler:  # Students' code must then run only on the cluster.
                borrow_from_class(book, _in_reach(book, scope), pool)
            results = publish(ClassResults(book, [], len(changed), warnings), jobs, pool, registration, watcher)
        write_whole(folder.graded_stamp, "")
    return results


def record_decision(
    book: Book, subject: str, word: str, value: str | None, undo: bool, watcher: Watcher
) -> ClassResults:
    """Adds a decision to an open book's journal, and rebuilds what it makes stale."""
    jobs = Jobs(book.assignment, book.folder)
    for submission in filter(jobs.needs_answers, book.handed_in()):  # A decision names the answers that it is for.
        book.keep(jobs.find_answers(submission))
    book.take_in_edits()
    book.catch_up()
    events = decision_events(book, subject, word, value, undo)
    book.folder.journal.add(events)
    if stale_after(events) >= Stale.CLASS:
        book = Book(book.course, book.assignment, book.folder, book.stored)
    return (_grade_book if stale_after(events) is Stale.RESULTS else update_book)(book, watcher)


def _switch_to_source(
    course: Course, folder: OutputFolder, paths: list[Path] | None, watcher: Watcher, roster: Roster | None
) -> None:
    """Changes the tests, once the gradebook's marks are in the journal: a removed cell loses its marks there."""
    if isinstance(folder, CourseFolder) and not folder.has_results:
        grade_class(course, folder.id, paths, None, Quiet(watcher), roster)
    with only_run_in(folder.root, watcher):
        use_source(course, folder)


def _in_scope(download: list[Submission], scope: Scope, roster: Roster | None) -> list[Submission]:
    if not scope.students:
        return download
    directory = Directory(roster, Vocabulary([])) if roster else None

    def names_of(origin: Origin) -> list[str]:
        people = directory.find(origin) if directory else []
        return [origin.student, origin.name, *origin.ids, *(each for one in people for each in (one.name, *one.ids))]

    return [submission for submission in download if scope.includes(names_of(submission.origin))]


def _to_grade(book: Book, jobs: Jobs, scope: Scope) -> list[StoredSubmission]:
    for student in scope.students:
        if not any(Scope([student]).includes(history.known_as) for history in book.histories.values()):
            raise UserError(f"No submission of {book.assignment.id} is from '{student}'.")
    return [each for each in _in_reach(book, scope) if scope.force or jobs.needs_grading(each)]


def _in_reach(book: Book, scope: Scope) -> list[StoredSubmission]:
    return [each for each in book.handed_in() if scope.includes(book.histories[each.student].known_as)]


def _find_submissions(
    course: Course, assignment: Assignment, paths: list[Path] | None, folder: OutputFolder, roster: Roster | None
) -> list[Submission]:
    nbgrader = course.nbgrader if assignment.format.layout else None
    submitted = nbgrader.layout.folder("submitted", ".") if nbgrader else ""
    if nbgrader and paths and all(path.resolve().is_relative_to(submitted) for path in paths):
        return _under_submitted(paths, submitted_in_course(nbgrader, assignment))
    if nbgrader and paths is None and (nbgrader.layout.submitted(assignment.id) or not folder.has_results):
        return submitted_in_course(nbgrader, assignment)
    if paths is None and not folder.has_results:
        raise UserError(f"Name the files, folders or zips to grade: autograder grade {quoted(assignment.id)} PATH")
    if any(path.resolve() == folder.root for path in paths or []):
        raise UserError(f"{folder.root} is both the download and the output folder. Choose another with --out.")
    return collect(paths or [], assignment.id, folder.root, folder_reader(assignment, roster or folder.roster()))


def _under_submitted(paths: list[Path], collected: list[Submission]) -> list[Submission]:
    """Returns the submissions that these paths name: all of submitted/, a student's folder, or a file in it."""
    chosen: dict[Path, Submission] = {}
    for path in map(Path.resolve, paths):
        found = [each for each in collected if each.download.is_relative_to(path) or path.is_relative_to(each.download)]
        if not found:
            raise UserError(f"{path} holds no submission of this assignment.")
        chosen |= {each.download: each for each in found}
    return list(chosen.values())


def _grade_files(jobs: Jobs, pool: Pool, watcher: Watcher, scheduler: str | None, work: list[Files]) -> list[Result]:
    if scheduler:
        results = dict(grade_on_cluster(scheduler, jobs.assignment, enumerate(work), watcher.tell))
        return [results[number] for number in range(len(work))]
    return [future.result() for future in [pool.start(Jobs.grade_files, files) for files in work]]


def _grade_together(
    changed: list[StoredSubmission], book: Book, jobs: Jobs, pool: Pool, watcher: Watcher, scheduler: str | None
) -> list[StoredSubmission]:
    """Grades on all cores at once, and returns those that hit a time limit, which the load may have caused."""
    graded: Iterable[tuple[StoredSubmission, bool]]
    if scheduler and changed:
        work = ((submission, jobs.folder.contents(submission.files)) for submission in changed)
        graded = starmap(jobs.keep_first_try, grade_on_cluster(scheduler, jobs.assignment, work, watcher.tell))
    else:
        graded = pool.each(Jobs.grade, [(submission,) for submission in changed])
    unfinished = []
    for submission, is_kept in watcher.progress(graded, len(changed)):
        if is_kept:
            book.keep(submission)
            watcher.warn(protection_warnings([submission.result] if submission.result else []))
        else:
            unfinished.append(submission)
    return unfinished
