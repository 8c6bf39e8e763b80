"""From a download to an output folder that is up to date. `grade_class` lists the stages."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from itertools import starmap
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.gradebook.book import Book
from autograder.gradebook.folder import OutputFolder, output_folder
from autograder.gradebook.inbox import folder_reader, receive
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.files import Files
from autograder.grading.preflight import preflight_warnings
from autograder.grading.results import Result
from autograder.intake.nbgrader_layout import submitted_in_course
from autograder.intake.sorter import collect
from autograder.intake.submissions import Submission
from autograder.pipeline.class_results import ClassResults, protection_warnings
from autograder.pipeline.cluster import grade_on_cluster
from autograder.pipeline.decisions import Stale, decision_events, stale_after
from autograder.pipeline.jobs import Jobs
from autograder.pipeline.pool import Pool, pool_for
from autograder.pipeline.update import Watcher, only_run_in, publish, stored_work, update_class
from autograder.platforms.people import Roster


def grade_class(
    course: Course,
    id: str,
    paths: list[Path] | None,
    out: Path | None,
    watcher: Watcher,
    roster: Roster | None = None,
    scheduler: str | None = None,
) -> ClassResults:
    """Grade what is at `paths`, if anything, and bring the students who were graded into `out` earlier up to date.

    With None for `paths`, an nbgrader course's submitted/ is graded.
    """
    assignment, folder = course.assignment(id), output_folder(course, id, out)
    download = _find_submissions(course, assignment, paths, folder, roster)
    with only_run_in(folder.root, watcher), closing(Jobs(assignment, folder)) as jobs:
        stored = stored_work(course, assignment, folder, watcher, roster)
        receive(download, folder, assignment, roster)
        book = Book(course, assignment, folder, stored)
        with pool_for(jobs, len(book.histories) + 1) as pool:
            names = [file.name for history in book.histories.values() for file in history.counted.files]
            grade_files = partial(_grade_files, jobs, pool, watcher, scheduler)
            warnings = assignment.warnings + preflight_warnings(
                assignment, folder.results / "trial.json", jobs.key, names, grade_files
            )
            watcher.warn(warnings)
            registration = pool.start(Jobs.register, course.settings, True)  # It is slow, so it runs beside the rest.
            graded_now = _grade_changed(book, jobs, pool, watcher, scheduler)
            results = publish(ClassResults(book, [], graded_now, warnings), jobs, pool, registration, watcher)
        write_whole(folder.graded_stamp, "")
    return results


def record_decision(course: Course, book: Book, subject: str, word: str, value: str | None, undo: bool) -> ClassResults:
    """Adds a decision to the journal, and rebuilds what it makes stale."""
    events, folder = decision_events(book, subject, word, value, undo), book.folder
    folder.journal.add(events)
    if stale_after(events) is Stale.RESULTS:
        return grade_class(course, folder.id, [], folder.root, Watcher())
    return update_class(course, folder, Watcher())


def _find_submissions(
    course: Course, assignment: Assignment, paths: list[Path] | None, folder: OutputFolder, roster: Roster | None
) -> list[Submission]:
    nbgrader = course.nbgrader if assignment.format.layout else None
    if nbgrader and [path.resolve() for path in paths or []] == [nbgrader.layout.folder("submitted", ".")]:
        paths = None
    if nbgrader and paths is None and (nbgrader.layout.submitted(assignment.id) or not folder.has_results):
        return submitted_in_course(nbgrader, assignment)
    if paths is None and not folder.has_results:
        raise UserError(f"Name the files, folders or zips to grade: autograder grade {assignment.id} PATH")
    if any(path.resolve() == folder.root for path in paths or []):
        raise UserError(f"{folder.root} is both the download and the output folder. Choose another with --out.")
    return collect(paths or [], assignment.id, folder.root, folder_reader(assignment, roster or folder.roster()))


def _grade_files(jobs: Jobs, pool: Pool, watcher: Watcher, scheduler: str | None, work: list[Files]) -> list[Result]:
    if scheduler:
        results = dict(grade_on_cluster(scheduler, jobs.assignment, enumerate(work), watcher.tell))
        return [results[number] for number in range(len(work))]
    return [future.result() for future in [pool.start(Jobs.grade_files, files) for files in work]]


def _grade_changed(book: Book, jobs: Jobs, pool: Pool, watcher: Watcher, scheduler: str | None) -> int:
    changed = [submission for submission in book.handed_in() if jobs.needs_grading(submission)]
    graded: Iterable[StoredSubmission]
    if scheduler and changed:
        work = ((submission, jobs.folder.contents(submission.files)) for submission in changed)
        graded = starmap(jobs.keep_result, grade_on_cluster(scheduler, jobs.assignment, work, watcher.tell))
    else:
        graded = pool.each(Jobs.grade, [(submission,) for submission in changed])
    for submission in watcher.progress(graded, len(changed)):
        book.keep(submission)
        watcher.warn(protection_warnings([submission.result] if submission.result else []))
    return len(changed)
