"""From a download to an output folder that is up to date."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.intake.submissions import Submission, collect
from autograder.release.prepare import prepare
from autograder.reports import gradebook, nbgrader_course, tables
from autograder.reports.folder import OutputFolder, Record
from autograder.reports.standing import Standing, standing
from autograder.workflows.desk import Desk
from autograder.workflows.pool import desks, process_all


@dataclass
class ClassResults:
    assignment: Assignment
    folder: OutputFolder
    standings: list[Standing]
    warnings: list[str]
    graded_now: int


@dataclass
class Watcher:
    """How a caller follows the work. `settled` is called once the grades are known, before the gradebook is written."""

    progress: Callable[[Iterable[Record], int], Iterable[Record]] = lambda records, total: records
    settled: Callable[[ClassResults], None] = lambda results: None


def grade_class(course: Course, id: str, paths: list[Path], out: Path, watcher: Watcher) -> ClassResults:
    """Grade what is at `paths`. Students graded into `out` earlier stay in the results."""
    assignment, folder = course.assignment(id), OutputFolder(out.resolve(), id)
    if any(path.resolve() == folder.root for path in paths):
        raise UserError(f"{out} is both the download and the output folder. Choose another with --out.")
    submissions = collect(paths, leave_out=out)
    with _only_run_in(folder.root):
        records = folder.records()
        for submission in submissions:
            student = submission.sender.student
            records[student] = _receive(folder, submission, records.get(student))
        return _update(course, assignment, folder, records, watcher)


@contextmanager
def _only_run_in(root: Path) -> Iterator[None]:
    root.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(root / ".lock", blocking=False):
            yield
    except Timeout:
        raise UserError(f"Another run is working in {root}. Wait for it to finish, then try again.") from None


def _receive(folder: OutputFolder, submission: Submission, earlier: Record | None) -> Record:
    files = [folder.receive(submission.sender.student, entry) for entry in submission.files]
    if earlier is None:
        return Record(submission.sender, files)
    if {file.copy for file in earlier.files} != {file.copy for file in files}:
        earlier.notes = ["This replaces an earlier submission. Any marks given by hand to that one still stand."]
    earlier.sender, earlier.files = submission.sender, files
    return earlier


def _update(
    course: Course, assignment: Assignment, folder: OutputFolder, records: dict[str, Record], watcher: Watcher
) -> ClassResults:
    desk = Desk(assignment, prepare(assignment, course.settings), folder)
    marks = gradebook.read_marks(folder.gradebook, folder.id)
    jobs = [(record, marks.get(student, {})) for student, record in records.items()]
    jobs = [job for job in jobs if not desk.is_done(*job)]
    graded_now = sum(desk.needs_grading(record) for record, _ in jobs)
    nbgrader_course.write_sources(folder, assignment, desk.prepared)
    is_registered = nbgrader_course.is_registered(folder, desk.prepared)
    with desks(desk, len(jobs) + (not is_registered)) as pool:
        registration = (
            None
            if is_registered
            else pool.submit(nbgrader_course.register, folder, desk.prepared, assignment.source_path)
        )
        for record in watcher.progress(process_all(pool, jobs), len(jobs)):
            records[record.sender.student] = record
        standings = [
            standing(assignment, record.sender, record.verdict, marks.get(student, {}), record.notes)
            for student, record in sorted(records.items(), key=lambda item: item[0].casefold())
            if record.verdict
        ]
        faults = {fault for record in records.values() if record.verdict for fault in record.verdict.faults}
        results = ClassResults(
            assignment, folder, standings, [f"A check has a fault: {fault}" for fault in sorted(faults)], graded_now
        )
        watcher.settled(results)
        write_whole(folder.results / "results.json", tables.results_json(folder.id, standings))
        write_whole(folder.results / "grades.csv", tables.grades_csv(assignment, standings))
        if registration:
            registration.result()
    gradebook.write_scores(folder.gradebook, assignment, records.values())
    return results
