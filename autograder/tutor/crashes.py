"""Explains a run that did not finish, in words that a beginner understands."""

import ast
import difflib
import re
import sys
from collections.abc import Collection

from autograder.checks.failures import Failure, Unclear, transcript
from autograder.checks.harness.runs import Run
from autograder.notebooks.code import Code
from autograder.tutor.advice.endless import explain_runaway
from autograder.tutor.advice.errors import explain_error
from autograder.tutor.advice.lookup_errors import EVERYDAY_MODULES, setter_of
from autograder.tutor.advice.scene import Advice, Scene, enclosing
from autograder.tutor.advice.syntax_errors import explain_syntax_error

__all__ = ["explain_crash", "explain_syntax_error"]

_STOPPED: dict[str, Advice] = {
    "time": (None, "Your code was still running when its time was up. It is too slow, or else it never ends."),
    "memory": (None, "Your code ran out of memory. Look for a list or a string that grows far too large."),
    "died": (None, "Your code shut Python down before it could finish."),
    "exited": (None, "Your code ended the whole program with `exit()`. To leave a function, use `return`."),
    "waiting": ("asks-for-input", "Your code stopped to ask for input where there was nothing more to type."),
}


def explain_crash(run: Run, code: Code, trusted: Collection[str] = ()) -> Failure:
    """Returns the failure for a crash. One inside a `trusted` helper is shown at the line that calls it."""
    if package := _missing_package(run, code):
        failure: Failure = Unclear(f"Your code needs the package `{package}`, which is not installed here.")
        return _located(failure, run, code)
    if run.ending in ("steps", "output"):
        failure = explain_runaway(run, code)
    elif run.ending != "raised":
        mistake, message = _STOPPED.get(run.ending, (None, "Your code stopped here."))
        failure = _located(Failure(message, mistake), run, code)
    else:
        failure = _caused_by_grading(run, code) or _in_a_right_helper(run, code, trusted) or _error(run, code)
    if run.prompts:
        failure.finding.transcript = transcript(run, len(run.typed) - 1 if run.typed else None)
    return failure


def _located(failure: Failure, run: Run, code: Code) -> Failure:
    failure.finding.error = f"{run.error}: {run.error_text}".rstrip(": ") if run.ending == "raised" else ""
    return failure.at(code.cell(run.cell), run.line)


def _error(run: Run, code: Code) -> Failure:
    mistake, message = explain_error(Scene(run, code))
    return _located(Failure(message, mistake), run, code)


def _caused_by_grading(run: Run, code: Code) -> Failure | None:
    """Explains an error that arises only in a check: from a stand-in, or from a skipped `input()`."""
    name = re.match(r"name '(\w+)'", run.error_text) if run.error == "NameError" else None
    setter = setter_of(name[1], code) if name else None
    is_in_function = any(isinstance(node, ast.FunctionDef) for node in enclosing(code, run.cell, run.line))
    if run.refused:
        call = run.refused.replace("`", "'")
        failure = Failure(f"This line calls `{call}`, which is not what that function takes.", "wrong-arguments")
    elif name and setter and code.asks(setter) and is_in_function:
        message = f"This line needs `{name[1]}`, which gets its value from the keyboard at {setter.quoted}."
        failure = Failure(f"{message} That is outside the function, so a check doesn't run it.", "undefined-name")
    else:
        return None
    return failure.at(code.cell(run.cell), run.line)


def _in_a_right_helper(run: Run, code: Code, trusted: Collection[str]) -> Failure | None:
    places = [*run.callers, (run.cell, run.line)]
    for caller, place in zip(places, places[1:], strict=False):
        name = next((getattr(node, "name", "") for node in enclosing(code, *place)), "")
        if name in trusted and run.error != "RecursionError":
            message = f"`{name}` passes its own step, but it can't work with what this line gives it."
            return _located(Failure(message, "wrong-arguments"), run, code).at(code.cell(caller[0]), caller[1])
    return None


def _missing_package(run: Run, code: Code) -> str | None:
    quoted = re.search(r"'(\w+)", run.error_text)
    if quoted and run.error == "ModuleNotFoundError":
        is_misspelt = difflib.get_close_matches(quoted[1].lower(), EVERYDAY_MODULES, cutoff=0.8)
        return None if is_misspelt else quoted[1]
    if quoted and run.error == "NameError":
        for statement, package, name in code.imports:
            if name == quoted[1] and statement.is_import and package.lower() not in sys.stdlib_module_names:
                return package
    return None
