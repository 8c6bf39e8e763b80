"""Caches what nbgrader's own code has said about a course, since importing that takes over a second.

A config is a program, and may read anything. So values are kept only for one that just gives constants to
nbgrader's usual classes, with a digest of it, of the files that it names and of the installed code.
"""

import ast
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

from autograder.files import digest, write_whole
from autograder.versions import installed_packages, package_fingerprint

Value = TypeVar("Value")
_PLAIN_CLASSES = """CourseDirectory Exchange IncludeHeaderFooter ClearSolutions ClearHiddenTests ClearMarkScheme
LockCells Execute ExecutePreprocessor IgnorePattern LimitOutput LateSubmissionPlugin""".split()  # noqa: SIM905


class NbgraderCache:
    """Each assignment that is graded in place has a file with the values that its last run used."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._inputs = folder, _inputs(folder)
        self._known: dict[str, bytes] = {}
        self._used: dict[str, bytes] = {}
        for path in folder.glob("results/*/.nbgrader-cache") if self._inputs else ():
            with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
                inputs, _, values = path.read_bytes().partition(b"\n")
                self._known |= pickle.loads(values) if inputs == digest(self._inputs, values).encode() else {}

    def get(self, question: object, ask: Callable[[], Value]) -> Value:
        if not self._inputs:
            return ask()
        key = digest(question)
        self._used[key] = self._known[key] = self._known.get(key) or pickle.dumps(ask())
        return cast(Value, pickle.loads(self._used[key]))

    def save(self, results: Path) -> None:
        """Stores the values in an assignment's `results` folder, if that is where the next run will look."""
        if self._inputs and results.parent.parent == self._folder and self._inputs == _inputs(self._folder):
            values = pickle.dumps(self._used)
            write_whole(results / ".nbgrader-cache", f"{digest(self._inputs, values)}\n".encode() + values)


def _inputs(folder: Path) -> str:
    """Returns a hash of all that nbgrader's values depend on, or "" if that cannot be known."""
    from jupyter_core.paths import jupyter_config_dir, jupyter_config_path

    places = [folder, Path(jupyter_config_dir()), *map(Path, jupyter_config_path())]
    names = [f"{program}_config.{kind}" for program in ("jupyter", "nbgrader") for kind in ("py", "json")]
    try:
        configs = {path: path.read_bytes() for place in places for name in names if (path := place / name).exists()}
        values = [_constant(statement) for text in configs.values() for statement in ast.parse(text).body]
        paths = [folder / value for value in values if isinstance(value, str)]  # A header, or the course's root.
        named = [path.read_bytes() if os.path.isfile(path) else b"%d" % os.path.isdir(path) for path in paths]
    except (OSError, SyntaxError, ValueError, TypeError):
        return ""
    runs_code = any(b"AUTOTEST" in content for content in named)
    return "" if runs_code else digest(folder, configs, named, package_fingerprint(), installed_packages())


def _constant(statement: ast.stmt) -> object:
    """Returns the value that a line of a config sets. Raises ValueError if the line could do anything else."""
    match statement:
        case ast.Assign([ast.Attribute(ast.Attribute(ast.Name("c"), name))], value) if name in _PLAIN_CLASSES:
            return ast.literal_eval(value)
        case ast.Assign([ast.Name("c")], ast.Call(ast.Name("get_config"), [], [])):
            return None
    raise ValueError
