"""Grades on a Dask cluster. Each job carries its files, so the machines need no shared disk."""

import atexit
import itertools
import pickle
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from autograder.course.assignment import Assignment
from autograder.errors import UserError
from autograder.gradebook.inputs import package_fingerprint
from autograder.grading.files import Files
from autograder.grading.grader import Grader
from autograder.grading.results import Result
from autograder.pipeline.cluster_client import connected

JOBS_IN_FLIGHT = 64

Tag = TypeVar("Tag")
_loading = threading.Lock()
_assignments: dict[str, tuple[Assignment, tempfile.TemporaryDirectory[str]]] = {}
_graders: dict[tuple[str, int], Grader] = {}


def grade_on_cluster(
    address: str, assignment: Assignment, work: Iterable[tuple[Tag, Files]], tell: Callable[[str], None]
) -> Iterator[tuple[Tag, Result]]:
    """The results as they come, each with the tag that its files had."""
    waiting, sent = iter(work), dict[Any, Tag]()
    with connected(address, tell) as client:
        # Its data may be large, so it is sent once.
        source = client.send(pickle.loads, pickle.dumps(assignment.format.picklable(assignment)))
        while True:
            for tag, files in itertools.islice(waiting, JOBS_IN_FLIGHT - len(sent)):
                sent[client.start(grade_remotely, package_fingerprint(), assignment.fingerprint, source, files)] = tag
            if not sent:
                return
            future, result = client.next_finished()
            yield sent.pop(future), result


def grade_remotely(package: str, key: str, source: Assignment, files: Files) -> Result:
    """Runs on a Dask worker, each thread of which keeps a grader of its own."""
    if package != package_fingerprint():
        raise UserError("A Dask worker has another version of autograder. Install the same one on every machine.")
    with _loading:
        if key not in _assignments:
            temporary = tempfile.TemporaryDirectory(prefix="autograder-course-")
            _assignments[key] = source.format.unpickled(source, Path(temporary.name)), temporary
    mine = key, threading.get_ident()
    if mine not in _graders:
        _graders[mine] = Grader(_assignments[key][0])
        atexit.register(_graders[mine].close)
    return _graders[mine].grade(files)
