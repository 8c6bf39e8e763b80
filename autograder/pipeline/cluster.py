"""Grades on a Dask cluster. Each job carries its files, so the machines need no shared disk."""

import atexit
import itertools
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.course.assignment import Assignment, Spec, load_assignment
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.grader import Files, Grader
from autograder.grading.results import Result
from autograder.pipeline.jobs import Jobs, package_fingerprint

WAIT_SECONDS = 30
JOBS_IN_FLIGHT = 64

_loading = threading.Lock()
_assignments: dict[str, tuple[Assignment, tempfile.TemporaryDirectory[str]]] = {}
_graders: dict[tuple[str, int], Grader] = {}


def grade_on_cluster(address: str, jobs: Jobs, submissions: list[StoredSubmission]) -> Iterator[StoredSubmission]:
    """The cluster grades, and this machine keeps the results."""
    waiting = iter(submissions)
    with _connect(address) as client:
        from distributed import KilledWorker, as_completed

        assignment, running = jobs.assignment, as_completed(loop=client.loop)
        sent: dict[Any, StoredSubmission] = {}
        source = (package_fingerprint(), assignment.fingerprint, assignment.spec, assignment.files)
        while True:
            for submission in itertools.islice(waiting, JOBS_IN_FLIGHT - len(sent)):
                future = client.submit(grade_remotely, *source, jobs.folder.contents(submission), pure=False)
                sent[future] = submission
                running.add(future)
            if not sent:
                return
            future = next(running)
            try:
                result = future.result()
            except (KilledWorker, OSError, ImportError) as error:
                raise UserError(f"The cluster at {address} failed: {error}. Run the command again to go on.") from None
            yield jobs.keep_result(sent.pop(future), result)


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


def grade_remotely(package: str, key: str, spec: Spec, source: dict[str, bytes], files: Files) -> Result:
    """Runs on a Dask worker, each thread of which keeps a grader of its own."""
    if package != package_fingerprint():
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
    return _graders[mine].grade(files)
