"""Grades on a Dask cluster. Each job carries its files, so the machines need no shared disk."""

import atexit
import gc
import itertools
import logging
import pickle
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from autograder.course.assignment import Assignment
from autograder.errors import UserError
from autograder.grading.files import Files
from autograder.grading.results import Result
from autograder.versions import package_fingerprint

if TYPE_CHECKING:
    from autograder.grading.grader import Grader

ANSWER_SECONDS = 30
WORKER_SECONDS = 120  # Long enough for a cluster to replace a machine.
_POLL_SECONDS = 1
_CLOSE_SECONDS = 2
_GO_ON = "The results so far are kept. Run the command again to go on."


class ClusterClient:
    """A connection to a Dask scheduler, with a timeout on every wait."""

    def __init__(self, address: str, client: Any, tell: Callable[[str], None]) -> None:
        self._address, self._client, self._tell = address, client, tell
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._timed_out: set[str] = set()

    def send(self, function: Callable[..., object], *arguments: object) -> Any:
        """Start a call whose future is only an argument to other calls."""
        try:
            return self._client.submit(function, *arguments, pure=False)
        except Exception:  # For a closed connection, some versions of Dask raise no narrower kind.
            if self._client.status != "running":
                raise self._scheduler_lost() from None
            raise

    def start(self, function: Callable[..., object], *arguments: object) -> Any:
        """Start a call whose future `next_finished` will give back."""
        future = self.send(function, *arguments)
        future.add_done_callback(self._finished.put)
        return future

    def next_finished(self) -> tuple[Any, Any]:
        """A future and its result."""
        from distributed import KilledWorker

        while True:
            try:
                future = self._finished.get(timeout=_POLL_SECONDS)
                return future, future.result(timeout=ANSWER_SECONDS)
            except Empty:
                self._wait_for_worker()
            except (CancelledError, KilledWorker, OSError, ImportError) as error:
                self._has_worker()  # A lost scheduler is the better explanation.
                if not (isinstance(error, TimeoutError) and self._may_ask_again(future)):
                    raise UserError(f"The cluster at {self._address} failed: {error}. {_GO_ON}") from None
                self._wait_for_worker()
                self._finished.put(future)

    def _may_ask_again(self, future: Any) -> bool:
        """Whether a result that did not arrive in time may still come."""
        if not future.done():  # It died with its worker, and Dask runs the job again.
            return True
        is_first_timeout = future.key not in self._timed_out
        self._timed_out.add(future.key)
        return is_first_timeout

    def _wait_for_worker(self) -> None:
        if self._has_worker():
            return
        self._tell(f"The cluster at {self._address} has no worker. Waiting up to {WORKER_SECONDS} seconds for one.")
        deadline = time.monotonic() + WORKER_SECONDS
        while not self._has_worker():
            if time.monotonic() > deadline:
                raise UserError(f"No worker joined the cluster at {self._address}, so start one. {_GO_ON}")
            time.sleep(_POLL_SECONDS)
        self._tell("A worker has joined.")

    def _has_worker(self) -> bool:
        if self._client.status == "running":
            with suppress(OSError, RuntimeError):
                return bool(self._client.nthreads(callback_timeout=ANSWER_SECONDS))
        raise self._scheduler_lost()

    def _scheduler_lost(self) -> UserError:
        return UserError(f"The Dask scheduler at {self._address} no longer answers. {_GO_ON}")


@contextmanager
def connected(address: str, tell: Callable[[str], None]) -> Iterator[ClusterClient]:
    try:
        from distributed import Client
    except ImportError:
        raise UserError('--scheduler needs Dask. Install it with: pip install "/path/to/the/clone[cluster]"') from None
    _silence_dask()
    try:
        client = Client(address, timeout=ANSWER_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise UserError(f"There is no Dask scheduler at {address}: {error}") from None
    try:
        yield ClusterClient(address, client, tell)
    finally:
        with suppress(OSError):
            client.close(timeout=_CLOSE_SECONDS)


def _silence_dask() -> None:
    """Its threads log a traceback for each broken connection, even after the client is closed."""
    for name in list(logging.root.manager.loggerDict):  # Dask gives several of them handlers of their own.
        if name.startswith(("distributed", "tornado", "asyncio")):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)


JOBS_IN_FLIGHT = 64

Tag = TypeVar("Tag")
_loading = threading.Lock()
_assignments: dict[str, tuple[Assignment, tempfile.TemporaryDirectory[str]]] = {}
_graders: dict[tuple[str, int], "Grader"] = {}


def grade_on_cluster(
    address: str, assignment: Assignment, work: Iterable[tuple[Tag, Files]], tell: Callable[[str], None]
) -> Iterator[tuple[Tag, Result]]:
    """The results as they come, each with the tag that its files had."""
    gc.enable()  # The command line turns it off, but here every submission passes through this process.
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
        from autograder.grading.grader import Grader  # Slow to import, and only a worker needs it.

        _graders[mine] = Grader(_assignments[key][0])
        atexit.register(_graders[mine].close)
    return _graders[mine].grade(files)
