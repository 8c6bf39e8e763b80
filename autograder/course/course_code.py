"""Runs a course's own Python in this process: its checks, its custom_rules.py and its nbgrader_config.py."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path


@contextmanager
def running_course_code() -> Iterator[None]:
    """Sends prints to stderr, since they must not end up in --json, and writes no bytecode.

    Bytecode is dated to the second, so it could hide an edit. It would also litter the course.
    """
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.dont_write_bytecode = before


def located(error: BaseException, is_own: Callable[[Path], bool], otherwise: Path | None = None) -> str:
    """Returns the error after its last place in a file that `is_own`, or else after `otherwise` or its last of all."""
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno))
    own = [(file, line) for file, line in frames if is_own(Path(file))]
    place = otherwise if otherwise and not own else "{}, line {}".format(*(own or frames)[-1])
    return f"{place}: {type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
