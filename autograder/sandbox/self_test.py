"""Tests the confinement: a worker tries what must be refused, and what ordinary code needs."""

import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from autograder.sandbox.plan import Plan

READS_SOLUTION = "student code can read the solution"
READS_VARIABLES = "student code can read your environment variables"


@dataclass
class Targets:
    """What the self-test tries to reach, all set up by the grader. `port` is 0 if it could not listen."""

    file: str
    port: int
    process: int
    solutions: list[str]
    needed: list[str]
    programs: list[str] = field(default_factory=list)


@dataclass
class Report:
    """A worker's first message. `broken` says why its layer is unusable, and `left_open` lists missing protections."""

    layer: str = ""
    broken: str = ""
    left_open: list[str] = field(default_factory=list)


@contextmanager
def targets_for(plan: Plan) -> Iterator[Targets]:
    with tempfile.TemporaryDirectory(prefix="autograder-trial-") as folder, ExitStack() as stack:
        file, port = Path(folder, "file.txt"), 0
        file.write_text("the grader's", encoding="utf-8")
        Path(folder).chmod(0o755)  # As most of an instructor's files are.
        file.chmod(0o644)
        with suppress(OSError):
            port = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        solutions = [str(path) for hidden in plan.hidden for path in sorted(Path(hidden).glob("*/*.ipynb"))[:3]]
        needed = [os.__file__, sysconfig.get_path("purelib"), *plan.readable]
        # Only Seatbelt can block what a program needs at startup, so only macOS tries any.
        programs = ["/bin/sh", sys.executable] if plan.kind == "shell" and sys.platform == "darwin" else []
        yield Targets(
            str(file), port, os.getpid(), solutions, [path for path in needed if _works(_read, path)], programs
        )


def attempt(targets: Targets, scratch: str) -> tuple[str, list[str]]:
    """Runs in the worker. Returns the ordinary action that failed, or "", and the protections that are missing."""
    own = os.path.join(scratch, "own.txt")
    if not (_works(_write, own) and _works(_read, own)):
        return f"honest code cannot use its scratch folder in {Path(scratch).parent.parent}", []
    if path := next((path for path in targets.needed if not _works(_read, path)), None):
        return f"honest code cannot read {path}", []
    if program := next((program for program in targets.programs if not _works(_run, program)), None):
        return f"honest code cannot run {program}", []
    tried = {
        READS_SOLUTION: any(_works(_read, path) for path in targets.solutions),
        "student code can read your files": _works(_read, targets.file),
        "student code can change your files": _works(_write, targets.file) or _works(_empty, targets.file),
        "student code can change your files' permissions": _can_change_mode(targets.file),
        "student code can use the network": bool(targets.port)
        and any(_works(_connect, targets.port, kind) for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM)),
        READS_VARIABLES: os.name == "posix" and _can_read_variables(targets.process),
        # On Windows, any signal would end the process.
        "student code can signal other programs": os.name == "posix" and _works(os.kill, targets.process, 0),
    }
    return "", [what for what, is_open in tried.items() if is_open]


def _works(action: Callable[..., object], *arguments: object) -> bool:
    try:
        action(*arguments)
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def _read(path: str) -> None:
    if os.path.isdir(path):
        os.listdir(path)
    else:
        open(path, "rb").close()


def _write(path: str) -> None:
    open(path, "ab").close()


def _empty(path: str) -> None:
    os.close(os.open(path, os.O_RDONLY | os.O_TRUNC))


def _can_change_mode(path: str) -> bool:
    """Whether chmod takes effect. Under seccomp it may report success and do nothing."""
    with suppress(OSError):
        os.chmod(path, 0o604)
        return os.stat(path).st_mode & 0o777 == 0o604
    return False


def _can_read_variables(pid: int) -> bool:
    with suppress(Exception):  # psutil reports a refusal by macOS in several ways.
        return bool(psutil.Process(pid).environ())
    return False


def _run(program: str) -> None:
    subprocess.run([program], stdin=subprocess.DEVNULL, check=True)


def _connect(port: int, kind: int) -> None:
    with socket.socket(type=kind) as connection:
        connection.settimeout(2)
        connection.connect(("127.0.0.1", port))
