"""Extracts plain data from a finished run: its error, its variables and its changed arguments."""

import linecache
import re
from contextlib import suppress
from types import FrameType
from typing import Any

from autograder.checks.harness.program import cell_of
from autograder.checks.harness.runs import Run
from autograder.checks.harness.snapshots import Names
from autograder.checks.harness.values import encode
from autograder.text import clean

_NAME = re.compile(r"[^\W\d]\w*")
_MOST_CALLERS, _MOST_VARIABLES, _MOST_ITEMS = 8, 12, 400


class Refused(TypeError):
    """Raised when the solution fails on the arguments that a stand-in was given. Its text is the call."""


def describe(error: BaseException, run: Run) -> None:
    """Stores the error's type, text, location and variables in the run."""
    if isinstance(error, SystemExit):
        run.ending = "exited"
    elif isinstance(error, Refused):
        run.ending, run.error, run.refused = "raised", "TypeError", str(error)
    else:
        run.ending = "memory" if isinstance(error, MemoryError) else "raised"
        run.error = type(error).__name__[:80]
        run.error_parents = [kind.__name__[:80] for kind in type(error).__mro__[1:-3][:8]]
        with suppress(BaseException):
            run.error_text = clean(str(error)[:300])
    places, frame, trace = [], None, error.__traceback__
    while trace:
        if (cell := cell_of(trace.tb_frame.f_code)) is not None:
            places.append((cell, trace.tb_lineno or 0))
            frame = trace.tb_frame
        trace = trace.tb_next
    if frame:
        (run.cell, run.line), run.callers = places[-1], places[-_MOST_CALLERS - 1 : -1]
        if isinstance(error, Exception) and run.ending == "raised":
            with suppress(Exception):
                run.variables = _variables_on(run.line, frame)


def _variables_on(line: int, frame: FrameType) -> dict[str, Any]:
    code = frame.f_code
    outside = {name: frame.f_globals[name] for name in code.co_names if name in frame.f_globals}
    known = outside | dict(frame.f_locals)
    names = [name for name in dict.fromkeys(_NAME.findall(linecache.getline(code.co_filename, line))) if name in known]
    return {name: encode(known[name], _MOST_ITEMS) for name in names[:_MOST_VARIABLES]}


def arguments_after(arguments: list[Any], encoded: Any) -> Any:
    """Returns the encoded arguments if the call changed them, and otherwise None."""
    try:
        now = encode(arguments)
    except Exception:
        return []
    return now if now != encoded and repr(now) != repr(encoded) else None  # NaN differs from itself.


def numbers_in(names: Names) -> dict[str, float]:
    """Returns the variables that hold a number, a list of one number, or a number as text."""
    numbers = {}
    for name, value in list(names.items())[:500]:
        if name == "_":
            continue
        if type(value) is list and len(value) == 1:
            value = value[0]
        if type(value) is str and value.isdecimal() and len(value) < 10:
            value = int(value)
        if type(value) in (int, float) or type(value).__module__ == "numpy":
            number = encode(value)
            if type(number) in (int, float) and abs(number) < 10**12:
                numbers[str(name)] = float(number)
    return numbers
