"""Rebuilds all that is made from the journal: gradebook.db, the pages and the tables. It runs no student's code."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from filelock import FileLock, Timeout

from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.errors import UserError
from autograder.files import FileInUse, digest, write_whole
from autograder.gradebook.book import Book
from autograder.gradebook.changes import Change, start_tracking
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.migration import migrate
from autograder.gradebook.nbgrader import edits
from autograder.gradebook.nbgrader.cells import has_assignment
from autograder.gradebook.nbgrader.course import open_gradebook
from autograder.gradebook.nbgrader.reconciler import Reconciler, Store
from autograder.gradebook.submissions import Submissions, size_and_date
from autograder.pipeline.class_results import ClassResults
from autograder.pipeline.jobs import Jobs
from autograder.pipeline.pool import Pool, pool_for
from autograder.platforms.people import Roster
from autograder.reports import tables
from autograder.reports.class_report import MARKING_PORT, Addresses, class_report
from autograder.text import counted

Item = TypeVar("Item")
_MANY_PAGES = 200  # Enough to be waited for.


class Watcher:
    """Hears how a run is going. This one ignores it all, and the command line's prints it."""

    def progress(self, graded: Iterable[Item], total: int) -> Iterable[Item]:
        return graded

    def settled(self, results: ClassResults) -> None:
        """Called once the grades are known, before the pages are written."""

    def warn(self, warnings: list[str]) -> None:
        """Called with what the instructor should know. The same warning may come again."""

    def tell(self, text: str) -> None:
        """Called with news of a wait or a backup."""

    def list_changes(self, changes: list[Change]) -> bool:
        """Returns whether the instructor was shown the scores that changed. If not, a later run lists them."""
        return False


@dataclass
class Quiet(Watcher):
    """For a run that only prepares another. It passes on the news of waits and backups."""

    watcher: Watcher

    def tell(self, text: str) -> None:
        self.watcher.tell(text)


def update_class(course: Course, folder: OutputFolder, watcher: Watcher, trusted: Store | None = None) -> ClassResults:
    """Rebuilds the output folder. `trusted` says which store wins if the journal and gradebook.db disagree."""
    with open_book(course, folder, watcher, trusted=trusted) as book:
        return update_book(book, watcher)


@contextmanager
def open_book(
    course: Course, folder: OutputFolder, watcher: Watcher, roster: Roster | None = None, trusted: Store | None = None
) -> Iterator[Book]:
    """Holds the output folder's lock, and gives its book. A `roster` is used in place of the stored one."""
    assignment = course.assignment(folder.id)
    with only_run_in(folder.root, watcher):
        yield Book(course, assignment, folder, stored_work(course, assignment, folder, watcher, None, trusted), roster)


def update_book(book: Book, watcher: Watcher) -> ClassResults:
    """Like `update_class`, for a book that is open."""
    with closing(Jobs(book.assignment, book.folder)) as jobs, pool_for(jobs, len(book.histories) + 1) as pool:
        registration = start_registration(book, jobs, pool, tries_solution=False)
        return publish(ClassResults(book, [], 0, book.assignment.warnings), jobs, pool, registration, watcher)


def start_registration(book: Book, jobs: Jobs, pool: Pool, tries_solution: bool) -> Future[None]:
    """Starts entering the assignment in gradebook.db, which is slow. If it is there unchanged, the future is done."""
    if jobs.needs_registering():
        return pool.start(Jobs.register, book.course.settings, tries_solution)
    done: Future[None] = Future()
    done.set_result(None)
    return done


@contextmanager
def only_run_in(root: Path, watcher: Watcher) -> Iterator[None]:
    """Holds the output folder's lock, after waiting for any other run."""
    root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(root / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        watcher.tell(f"Another run is working in {root}. Waiting for it to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def stored_work(
    course: Course,
    assignment: Assignment,
    folder: OutputFolder,
    watcher: Watcher,
    roster: Roster | None,
    trusted: Store | None = None,
    new_rules: bool = False,
) -> Submissions:
    """Loads the records of earlier runs, after taking any edits in gradebook.db into the journal."""
    stored = folder.submissions()
    if not new_rules:
        _require_same_rules(assignment, folder, stored)
    if copy := open_gradebook(folder, course):
        watcher.tell(f"The gradebook as it was has been copied to {copy}.")
    Reconciler(folder, stored, partial(Book, course, assignment, folder, stored), watcher.tell, trusted).reconcile()
    start_tracking(folder, assignment)
    migrate(folder, assignment, stored, watcher.tell)
    if has_assignment(folder.gradebook, folder.id):
        with edits.editing(folder) as database:
            edits.take_in(database, folder.journal, {})
    folder.remember(course.root, roster)
    return stored


def _require_same_rules(assignment: Assignment, folder: OutputFolder, stored: Submissions) -> None:
    """Stops before work that was written for one game is graded as another."""
    today = assignment.edition.description
    if earlier := [each.inputs.rules for each in stored.values() if each.result and each.inputs.rules != today]:
        before, now = (rules or "the usual ones" for rules in (earlier[0], today))
        raise UserError(
            f"The rules of {assignment.id} have changed since {counted(len(earlier), 'submission')} got a grade.\n"
            f"Then: {before}.\nNow: {now}.\n"
            "No grade was changed. For a new class, choose another folder with --out. To keep those grades, put "
            "`rules` in course.toml back. To grade them all by the new rules, run: "
            f"{folder.command('grade')} --new-rules"
        )


def publish(
    results: ClassResults, jobs: Jobs, pool: Pool, registration: Future[None], watcher: Watcher
) -> ClassResults:
    """Works out the grades, and writes gradebook.db, the pages and the tables."""
    book = results.book
    for submission in pool.each(Jobs.find_answers, [(each,) for each in book.handed_in() if jobs.needs_answers(each)]):
        book.keep(submission)
    # Comparing may take a while, so it runs beside the rest.
    comparing = pool.start(Jobs.compare, results.comparison) if results.comparison.stored_pairs is None else None
    book.take_in_edits()
    results.grades = book.grades()
    watcher.settled(results)
    registration.result()
    if (grades := book.update_nbgraders_copy(results.grades)) is not results.grades:
        results = replace(results, grades=grades)
    calls = [(book.submission(grade.student), grade) for grade in results.grades]
    stale = [call for call in calls if jobs.needs_files(*call)]
    if len(stale) > _MANY_PAGES:
        watcher.tell(f"Writing the feedback of {len(stale)} students.")
    pages = pool.each(Jobs.write_files, stale)
    if comparing:
        results.similar = comparing.result()
    _write_grades_table(results, watcher)
    _write_class_files(results, jobs.key)
    list(pages)  # Waits for them.
    for student in book.stored.keys() - book.histories.keys():
        book.folder.forget(student)
    results.are_changes_listed = watcher.list_changes(results.changes.new)
    results.changes.mark_as_seen(results.are_changes_listed)
    if book.course.nbgrader:
        book.course.nbgrader.cache.save(book.folder.results)
    return results


def report_html(results: ClassResults, addresses: Addresses, tells_of_similar: bool = True) -> str:
    """Returns the class report, for the disk or for the marking site."""
    pairs, warnings = len(results.similar) if tells_of_similar else 0, results.other_warnings
    return class_report(results.book, results.grades, results.changes, warnings, results.doubts, addresses, pairs)


def _write_grades_table(results: ClassResults, watcher: Watcher) -> None:
    """Writes grades.csv. If Excel has it open, that is only a warning, so that all the rest is written."""
    folder = results.folder
    try:
        write_whole(folder.results / "grades.csv", tables.grades_csv(results.assignment, results.grades))
    except FileInUse as error:
        results.unwritten = (
            f"{error.filename} still has the earlier grades, since another program, such as Excel, has it open. "
            f"Close it, and run: {folder.command('decide')}"
        )
        watcher.warn([results.unwritten])


def _write_class_files(results: ClassResults, key: str) -> None:
    """Writes results.json and the report, unless they are there as they were written from the same inputs."""
    folder, grades, changes, warnings = results.folder, results.grades, results.changes, results.warnings
    rows = [(grade.digest, results.book.submission(grade.student).inputs.files) for grade in grades]
    shown = rows, results.book.missing, warnings, changes.new, changes.earlier, results.similar, results.due
    inputs, stamp = digest(key, folder, shown), folder.results / ".published"
    paths = [folder.results / "results.json", folder.results / "report.html"]
    if stamp.exists() and stamp.read_bytes() == digest(inputs, *map(size_and_date, paths)).encode():
        return

    @cache
    def page_of(student: str, notebook: str) -> str:
        pages = os.path.relpath(folder.layout.folder("feedback", folder.id, student), folder.results)
        return quote(f"{pages.replace(os.sep, '/')}/{notebook}.html")

    report = report_html(results, Addresses(page_of, f"http://127.0.0.1:{MARKING_PORT}/class/{quote(folder.id)}/"))
    as_json = tables.results_json(folder.id, grades, results.book.missing, warnings, changes.new, results.similar)
    write_whole(folder.results / "results.json", as_json)
    write_whole(folder.results / "report.html", report)
    write_whole(stamp, digest(inputs, *map(size_and_date, paths)))
