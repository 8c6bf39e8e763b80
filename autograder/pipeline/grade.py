"""From a download to an output folder that is up to date. `grade_class` lists the stages."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.course.course import Course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.gradebook import nbgrader_database
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.grades import grade_of
from autograder.gradebook.marks import Marks, marks_for
from autograder.gradebook.submissions import StoredSubmission, Submissions, enrol, handed_in, with_teammates
from autograder.intake.collecting import collect
from autograder.pipeline.class_results import ClassResults
from autograder.pipeline.cluster import grade_on_cluster
from autograder.pipeline.jobs import Jobs
from autograder.pipeline.pool import Pool, pool_for
from autograder.reports import tables
from autograder.reports.class_report import class_report
from autograder.roster.attendance import Attendance, take_attendance
from autograder.roster.lateness import Deadlines
from autograder.roster.people import Roster


@dataclass
class Watcher:
    """How a caller follows the work. `settled` is called once the grades are known, before the pages are written."""

    progress: Callable[[Iterable[StoredSubmission], int], Iterable[StoredSubmission]] = lambda graded, total: graded
    settled: Callable[[ClassResults], None] = lambda results: None
    tell: Callable[[str], None] = lambda text: None


def grade_class(
    course: Course,
    id: str,
    paths: list[Path],
    out: Path,
    watcher: Watcher,
    roster: Roster | None = None,
    scheduler: str | None = None,
) -> ClassResults:
    """Grade what is at `paths`, if anything, and bring the students who were graded into `out` earlier up to date."""
    assignment, folder = course.assignment(id), OutputFolder(out.resolve(), id)
    if any(path.resolve() == folder.root for path in paths):
        raise UserError(f"{out} is both the download and the output folder. Choose another with --out.")
    download = collect(paths, id, out)
    with _only_run_in(folder.root, watcher), closing(Jobs(assignment, folder)) as jobs:
        stored = folder.submissions()
        for submission in download:
            folder.receive(submission, stored)
        folder.remember(course.root, roster)
        marks = nbgrader_database.read_marks(folder.gradebook, id)
        with pool_for(jobs, len(stored) + 1) as pool:
            registration = pool.start(Jobs.register, course.settings)  # It is slow, so it runs beside the grading.
            graded = _grade_changed(stored, jobs, pool, watcher, scheduler)
            results = _work_out_grades(course, jobs, stored | graded, marks, len(graded))
            watcher.settled(results)
            _write_students_files(results, marks, jobs, pool)
            _write_class_files(results)
            registration.result()
        _update_nbgraders_gradebook(results, former_teammates=stored.keys() - results.submissions.keys())
    return results


def attendance_of(submissions: Submissions, roster: Roster | None, aliases: dict[str, str]) -> Attendance:
    if roster is None:
        return Attendance()
    own = handed_in(submissions).values()
    teams = {each.student: each.result.team if each.result else [] for each in own}
    return take_attendance([each.origin for each in own], teams, roster, aliases)


@contextmanager
def _only_run_in(root: Path, watcher: Watcher) -> Iterator[None]:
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


def _grade_changed(stored: Submissions, jobs: Jobs, pool: Pool, watcher: Watcher, scheduler: str | None) -> Submissions:
    changed = [submission for submission in handed_in(stored).values() if jobs.needs_grading(submission)]
    if scheduler and changed:
        graded = grade_on_cluster(scheduler, jobs, changed)
    else:
        graded = pool.each(Jobs.grade, [(submission,) for submission in changed])
    return {submission.student: submission for submission in watcher.progress(graded, len(changed))}


def _work_out_grades(
    course: Course, jobs: Jobs, stored: Submissions, marks: dict[str, Marks], graded_now: int
) -> ClassResults:
    assignment, folder = jobs.assignment, jobs.folder
    attendance = attendance_of(stored, folder.roster(), course.settings.aliases)
    submissions, deadlines = with_teammates(stored, attendance), Deadlines(course.settings, folder.id)
    grades = []
    for student in sorted(submissions, key=str.casefold):
        submission = submissions[student]
        enrol(submission, attendance, deadlines)
        grades.append(grade_of(assignment, submission, marks_for(submission.origin, marks)))
    return ClassResults(assignment, folder, submissions, grades, attendance, deadlines, graded_now)


def _write_students_files(results: ClassResults, marks: dict[str, Marks], jobs: Jobs, pool: Pool) -> None:
    calls = [(submission, marks_for(submission.origin, marks)) for submission in results.submissions.values()]
    list(pool.each(Jobs.write_files, [call for call in calls if jobs.needs_files(*call)]))


def _write_class_files(results: ClassResults) -> None:
    assignment, folder, grades = results.assignment, results.folder, results.grades
    missing, warnings = results.attendance.missing, results.warnings
    report = class_report(
        assignment,
        grades,
        missing,
        warnings,
        results.due,
        lambda student: folder.graded_notebook(results.submissions[student], assignment.cells),
    )
    write_whole(folder.results / "results.json", tables.results_json(folder.id, grades, missing, warnings))
    write_whole(folder.results / "grades.csv", tables.grades_csv(assignment, grades))
    write_whole(folder.results / "report.html", report)


def _update_nbgraders_gradebook(results: ClassResults, former_teammates: set[str]) -> None:
    folder = results.folder
    nbgrader_database.write_scores(
        folder.gradebook, results.assignment, results.grades, results.submissions, results.deadlines.due
    )
    for student in former_teammates:
        nbgrader_database.withdraw(folder.gradebook, folder.id, student)
        folder.forget(student)
