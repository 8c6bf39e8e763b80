"""Grades on a Dask cluster. Each job carries its files, so the machines need no shared disk."""

import atexit
import itertools
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from autograder.course.assignment import Assignment, Spec, load_assignment
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.gradebook.folder import Record
from autograder.gradebook.grades import Marks
from autograder.grading.grader import Grader
from autograder.grading.results import Verdict
from autograder.pipeline.jobs import Desk, engine_fingerprint
from autograder.pipeline.pool import process_all

WAIT_SECONDS = 30
JOBS_IN_FLIGHT = 64

_loading = threading.Lock()
_assignments: dict[str, tuple[Assignment, tempfile.TemporaryDirectory[str]]] = {}
_graders: dict[tuple[str, int], Grader] = {}


def process_on_cluster(
    address: str, pool: ProcessPoolExecutor, desk: Desk, jobs: list[tuple[Record, Marks]]
) -> Iterator[Record]:
    """The cluster grades, and this machine writes the files."""
    yield from process_all(pool, [job for job in jobs if not desk.needs_grading(job[0])])
    waiting = (job for job in jobs if desk.needs_grading(job[0]))
    with _connect(address) as client:
        from distributed import KilledWorker, as_completed

        assignment, running = desk.assignment, as_completed(loop=client.loop)
        sent: dict[Any, tuple[Record, Marks]] = {}
        source = (engine_fingerprint(), assignment.fingerprint, assignment.spec, assignment.files)
        while True:
            for job in itertools.islice(waiting, JOBS_IN_FLIGHT - len(sent)):
                future = client.submit(grade_remotely, *source, desk.folder.contents(job[0]), pure=False)
                sent[future] = job
                running.add(future)
            if not sent:
                return
            record, marks = sent.pop(future := next(running))
            try:
                record.verdict, record.verdict_key = future.result(), desk.verdict_key(record)
            except (KilledWorker, OSError, ImportError) as error:
                raise UserError(f"The cluster at {address} failed: {error}. Run the command again to go on.") from None
            yield from process_all(pool, [(record, marks)])


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UserError('--scheduler needs Dask. Install it with: pip install "/path/to/the/clone[cluster]"') from None
    try:
        client = Client(address, timeout=WAIT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=WAIT_SECONDS)
    except (OSError, ValueError, RuntimeError) as error:
        raise UserError(f"There is no Dask scheduler with a worker at {address}: {error}") from None
    return client


def grade_remotely(
    engine: str, key: str, spec: Spec, source: dict[str, bytes], files: dict[str, bytes | str]
) -> Verdict:
    """Runs on a Dask worker, each thread of which keeps a grader of its own."""
    if engine != engine_fingerprint():
        raise UserError("A Dask worker has another version of autograder. Install the same one on every machine.")
    with _loading:
        if key not in _assignments:
            temporary = tempfile.TemporaryDirectory(prefix="autograder-course-")
            for name, content in source.items():
                write_whole(Path(temporary.name, spec.id, name), content)
            _assignments[key] = load_assignment(Path(temporary.name, spec.id), spec), temporary
    mine = key, threading.get_ident()
    if mine not in _graders:
        _graders[mine] = Grader(_assignments[key][0])
        atexit.register(_graders[mine].close)
    return _graders[mine].grade_files(files)[0]
