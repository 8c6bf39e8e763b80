"""Imports an assignment's Python files, and points to the line when they fail."""

import importlib
import itertools
import sys
import traceback
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

from autograder.checks.steps import Step, steps_in
from autograder.errors import CourseError

_serial = itertools.count()
_FIXES: dict[type[BaseException], str] = {
    SyntaxError: "Correct the Python on this line.",
    NameError: "Check the spelling, or define or import that name above this line.",
    ImportError: "Import the API from autograder.checks, and a file beside this one with `from .name import ...`.",
    AttributeError: "Check the spelling against the checks reference in docs/checks.md.",
    TypeError: "Compare this line with the checks reference in docs/checks.md.",
    Exception: "Correct this line. A check says that a student is wrong by raising Failure.",
}


def import_steps(folder: Path) -> dict[str, Step]:
    """Import checks.py and then hidden.py, afresh, as parts of a package of their own."""
    if not (folder / "checks.py").is_file():
        raise CourseError(f"{folder / 'checks.py'} is missing. It defines the assignment's steps.")
    name = f"_assignment_{next(_serial)}"
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[name] = module_from_spec(spec)
    # Bytecode is dated to the second, so it could hide an edit; it would also litter the course.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        importlib.invalidate_caches()
        checks = importlib.import_module(f"{name}.checks")
        steps = [step for step in vars(checks).values() if isinstance(step, Step)]
        public = [len(step.mistakes) for step in steps]
        if (folder / "hidden.py").is_file():
            importlib.import_module(f"{name}.hidden")
        for step, count in zip(steps, public, strict=True):
            for mistake in step.mistakes[count:]:
                mistake.is_hidden = True
    except Exception as error:
        raise CourseError(describe_fault(error, folder)) from None
    finally:
        sys.dont_write_bytecode = before
    try:
        return steps_in(checks)
    except ValueError as error:
        raise CourseError(f"{folder / 'checks.py'}: {error}. Add to the first, or give one another name.") from None


def describe_fault(error: Exception, folder: Path) -> str:
    """The file and line in `folder` at which an error arose, the error, and what to do."""
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno))
    file, line = next((frame for frame in reversed(frames) if Path(frame[0]).is_relative_to(folder)), frames[-1])
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    fix = next(fix for kind, fix in _FIXES.items() if isinstance(error, kind))
    return f"{file}, line {line}: {type(error).__name__}: {text.rstrip('.')}. {fix}".strip()
