"""From a download to an output folder that is up to date."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.gradebook import nbgrader_course
from autograder.gradebook import nbgrader_database as gradebook
from autograder.gradebook.folder import OutputFolder, Record
from autograder.gradebook.grades import Marks, Standing, marks_for, standing
from autograder.intake.collecting import collect
from autograder.pipeline.cluster import process_on_cluster
from autograder.pipeline.jobs import Desk, engine_fingerprint
from autograder.pipeline.pool import desks, process_all, register
from autograder.reports import tables
from autograder.reports.class_report import class_report
from autograder.roster.attendance import Attendance, place
from autograder.roster.lateness import Deadlines
from autograder.roster.origins import Submission
from autograder.roster.people import Roster


@dataclass
class ClassResults:
    assignment: Assignment
    folder: OutputFolder
    records: dict[str, Record]
    standings: list[Standing]
    attendance: Attendance
    due: str
    graded_now: int

    @property
    def warnings(self) -> list[str]:
        faults = {fault for record in self.records.values() if record.verdict for fault in record.verdict.faults}
        left_open = {what for record in self.records.values() if record.verdict for what in record.verdict.left_open}
        untimed = sum(not row.submitted_at for row in self.standings) if self.due else 0
        flagged = [row.label for row in self.standings if self.records[row.student].sender.flagged_late]
        return [
            *(f"A check has a fault: {fault}" for fault in sorted(faults)),
            *(f"A protection is off on this system: {what}." for what in sorted(left_open)),
            *self.attendance.problems,
            *[f"The download gives no time for {untimed} submissions, so they get no late penalty."] * bool(untimed),
            *[f"The platform marks these as late, without a time: {'; '.join(flagged)}."] * bool(flagged),
        ]


@dataclass
class Watcher:
    """How a caller follows the work. `settled` is called once the grades are known, before the gradebook is written."""

    progress: Callable[[Iterable[Record], int], Iterable[Record]] = lambda records, total: records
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
    submissions = collect(paths, id, out)
    with _only_run_in(folder.root, watcher):
        records = folder.records()
        for submission in submissions:
            _receive(folder, submission, records)
        folder.remember(course.root, roster)
        with closing(Desk(assignment, folder)) as desk:
            return _update(course, desk, records, watcher, scheduler)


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


def _receive(folder: OutputFolder, submission: Submission, records: dict[str, Record]) -> None:
    sender = submission.sender
    files = [folder.receive(sender.student, entry) for entry in submission.files]
    for entry in submission.kept:
        folder.receive(sender.student, entry)
    record = records.setdefault(sender.student, Record(sender, files))
    if "" < sender.submitted_at < record.sender.submitted_at:
        return
    if {file.copy for file in record.files} != {file.copy for file in files}:
        record.notes = ["This replaces an earlier submission. Any marks given by hand to that one still stand."]
    record.sender, record.files = sender, files


def _update(
    course: Course, desk: Desk, records: dict[str, Record], watcher: Watcher, scheduler: str | None
) -> ClassResults:
    assignment, folder = desk.assignment, desk.folder
    marks, roster = gradebook.read_marks(folder.gradebook, folder.id), folder.roster()
    deadlines, known = Deadlines(course.settings, folder.id), set(records)
    graded_now = sum(desk.needs_grading(record) for record in records.values() if not record.sender.teammate_of)
    key = f"{engine_fingerprint()} {assignment.fingerprint}"
    is_registered = nbgrader_course.is_registered(folder, key)
    with desks(desk, len(records) + (not is_registered)) as pool:
        # The pool forks on its first job, so it always gets one before this process starts a thread.
        registration = pool.submit(int) if is_registered else pool.submit(register, course.settings, key)
        # Teams are known only once the notebooks have been read, so teammates are added in a second round.
        for teammates_too in (False, True):
            attendance = place(records, roster, course.settings.aliases, deadlines, teammates_too)
            jobs = [
                (record, marks_for(record.sender, marks))
                for record in records.values()
                if teammates_too or not record.sender.teammate_of
            ]
            jobs = [job for job in jobs if not desk.is_done(*job)]
            finished = _process(desk, pool, jobs, scheduler)
            for record in finished if teammates_too else watcher.progress(finished, len(jobs)):
                records[record.sender.student] = record
        standings = [
            standing(assignment, records[student], marks_for(records[student].sender, marks))
            for student in sorted(records, key=str.casefold)
        ]
        results = ClassResults(assignment, folder, records, standings, attendance, str(deadlines), graded_now)
        watcher.settled(results)
        _write_tables(results, desk)
        registration.result()
    gradebook.write_scores(folder.gradebook, assignment, results.standings, records, deadlines.due)
    for student in known - records.keys():
        gradebook.withdraw(folder.gradebook, folder.id, student)
        folder.forget(student)
    return results


def _process(
    desk: Desk, pool: ProcessPoolExecutor, jobs: list[tuple[Record, Marks]], scheduler: str | None
) -> Iterable[Record]:
    if scheduler and any(desk.needs_grading(record) for record, _ in jobs):
        return process_on_cluster(scheduler, pool, desk, jobs)
    return [desk.process(*jobs[0])] if len(jobs) == 1 else process_all(pool, jobs)


def _write_tables(results: ClassResults, desk: Desk) -> None:
    assignment, folder, standings = results.assignment, results.folder, results.standings
    report = class_report(
        assignment,
        standings,
        results.attendance,
        results.warnings,
        results.due,
        lambda student: desk.work(results.records[student]),
    )
    write_whole(
        folder.results / "results.json",
        tables.results_json(folder.id, standings, results.attendance.missing, results.warnings),
    )
    write_whole(folder.results / "grades.csv", tables.grades_csv(assignment, standings))
    write_whole(folder.results / "report.html", report)
