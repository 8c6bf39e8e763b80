"""From a download to an output folder that is up to date. `grade_class` lists the stages."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.gradebook import nbgrader_database
from autograder.gradebook.folder import OutputFolder, output_folder
from autograder.gradebook.grades import grade_of
from autograder.gradebook.marks import Marks, marks_for
from autograder.gradebook.nbgrader_course import open_gradebook
from autograder.gradebook.submissions import StoredSubmission, Submissions, enrol, handed_in, with_teammates
from autograder.grading.files import Files
from autograder.grading.results import Result
from autograder.intake.collecting import collect
from autograder.intake.nbgrader_layout import submitted_in_course
from autograder.intake.submissions import Submission
from autograder.pipeline.class_results import ClassResults
from autograder.pipeline.cluster import grade_on_cluster
from autograder.pipeline.jobs import Jobs
from autograder.pipeline.pool import Pool, pool_for
from autograder.pipeline.trial import trial_warnings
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
    warn: Callable[[list[str]], None] = lambda warnings: None
    tell: Callable[[str], None] = lambda text: None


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

    With None for `paths`, it is an nbgrader course's submitted/ that is graded.
    """
    assignment, folder = course.assignment(id), output_folder(course, id, out)
    download, nbgrader = _find_submissions(course, assignment, paths, folder), course.nbgrader_for(id)
    with _only_run_in(folder.root, watcher), closing(Jobs(assignment, folder)) as jobs:
        stored = folder.submissions()
        for submission in download:
            folder.receive(submission, stored)
        folder.remember(course.root, roster)
        with pool_for(jobs, len(stored) + 1) as pool:
            warnings = assignment.warnings + trial_warnings(jobs, stored, partial(_grade_files, jobs, pool, scheduler))
            watcher.warn(warnings)
            open_gradebook(folder, course)
            marks = nbgrader_database.read_marks(folder.gradebook, id)
            # It is slow, so it runs beside the grading.
            registration = pool.start(Jobs.register, course.settings, nbgrader.course_id if nbgrader else "")
            graded = _grade_changed(stored, jobs, pool, watcher, scheduler)
            results = _work_out_grades(course, jobs, stored | graded, marks)
            results.graded_now, results.course_warnings = len(graded), warnings
            watcher.settled(results)
            _write_students_files(results, jobs, pool)
            _write_class_files(results)
            registration.result()
        _update_nbgraders_gradebook(results, former_teammates=stored.keys() - results.submissions.keys())
    return results


def _find_submissions(
    course: Course, assignment: Assignment, paths: list[Path] | None, folder: OutputFolder
) -> list[Submission]:
    nbgrader = course.nbgrader_for(assignment.id)
    if nbgrader and (paths is None or [path.resolve() for path in paths] == [nbgrader.layout.folder("submitted", ".")]):
        return submitted_in_course(nbgrader, assignment)
    if paths is None:
        raise UserError(f"Name the files, folders or zips to grade: autograder grade {assignment.id} PATH")
    if any(path.resolve() == folder.root for path in paths):
        raise UserError(f"{folder.root} is both the download and the output folder. Choose another with --out.")
    return collect(paths, assignment.id, folder.root)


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


def _grade_files(jobs: Jobs, pool: Pool, scheduler: str | None, work: list[Files]) -> list[Result]:
    if scheduler:
        results = dict(grade_on_cluster(scheduler, jobs.assignment, enumerate(work)))
        return [results[number] for number in range(len(work))]
    return [future.result() for future in [pool.start(Jobs.grade_files, files) for files in work]]


def _grade_changed(stored: Submissions, jobs: Jobs, pool: Pool, watcher: Watcher, scheduler: str | None) -> Submissions:
    changed = [submission for submission in handed_in(stored).values() if jobs.needs_grading(submission)]
    graded: Iterable[StoredSubmission]
    if scheduler and changed:
        work = ((submission, jobs.folder.contents(submission)) for submission in changed)
        graded = starmap(jobs.keep_result, grade_on_cluster(scheduler, jobs.assignment, work))
    else:
        graded = pool.each(Jobs.grade, [(submission,) for submission in changed])
    return {submission.student: submission for submission in watcher.progress(graded, len(changed))}


def _work_out_grades(course: Course, jobs: Jobs, stored: Submissions, marks: dict[str, Marks]) -> ClassResults:
    assignment, folder = jobs.assignment, jobs.folder
    attendance = attendance_of(stored, folder.roster(), course.settings.aliases)
    submissions, deadlines = with_teammates(stored, attendance), Deadlines(course, folder.id)
    grades = []
    for student in sorted(submissions, key=str.casefold):
        submission = submissions[student]
        enrol(submission, attendance, deadlines)
        grades.append(grade_of(assignment, submission, marks_for(submission.origin, marks), deadlines))
    return ClassResults(assignment, folder, submissions, grades, attendance, deadlines)


def _write_students_files(results: ClassResults, jobs: Jobs, pool: Pool) -> None:
    calls = [(results.submissions[grade.student], grade) for grade in results.grades]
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
        lambda student: folder.graded_notebooks(results.submissions[student], assignment),
        lambda student, name: Path(
            os.path.relpath(folder.file("feedback", student, f"{name}.html"), folder.results)
        ).as_posix(),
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
