"""Explains errors and runaway code in words that a beginner understands."""

import re
import sys

from autograder.checks.failures import Failure, Unclear
from autograder.checks.harness.runs import Run
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code

_STOPPED: dict[str, tuple[str | None, str]] = {
    "steps": ("never-ends", "This loop never ends. Something inside it has to change so that it can stop."),
    "output": ("never-ends", "Your code printed without end. Look for a loop that has no way to stop."),
    "time": (None, "Your code was still running when its time was up. Look for something endless or huge."),
    "memory": (None, "Your code ran out of memory. Look for a list or a string that grows far too large."),
    "died": (None, "Your code shut Python down before it could finish."),
    "exited": (None, "Your code ended the whole program with `exit()`. To leave a function, use `return`."),
    "waiting": ("asks-for-input", "Your code stopped to ask for input where there was nothing more to type."),
}

# The first pattern that fits "Type: text" explains it; {0} is the pattern's first group.
_ERRORS: list[tuple[str, str | None, str]] = [
    (
        r"^NotImplementedError",
        "starter-left-in",
        "The starter line `raise NotImplementedError()` is still there. Delete it.",
    ),
    (
        r"^NameError: name '(\w+)'",
        "undefined-name",
        "Python doesn't know the name `{0}` here. Check its spelling, and that you define or import it first.",
    ),
    (
        r"^UnboundLocalError.*'(\w+)'",
        "used-before-set",
        "`{0}` is used before this function has given it a value. "
        "Set it inside the function first; if it is also the name of a function, give the variable another name.",
    ),
    (r"^RecursionError", "never-ends", "A function keeps calling itself and never gets to an answer."),
    (
        r"^IndexError",
        "index-out-of-range",
        "This line asks for a position that doesn't exist. "
        "Positions run from 0 to the length minus 1, and `[-2]` needs at least two items.",
    ),
    (
        r"^TypeError: '[<>]=?' not supported .*'str'.*'int'|^TypeError: '[<>]=?' not supported .*'int'.*'str'",
        "text-versus-number",
        "This line compares text with a number. `input()` always gives text, and `int()` turns text into a number.",
    ),
    (
        r"^TypeError: unsupported operand type\(s\) for -: ('str' and 'int'|'int' and 'str')",
        "text-versus-number",
        "This line does arithmetic on text. `input()` always gives text, and `int()` turns text into a number.",
    ),
    (
        r"^TypeError: (can only concatenate str|sequence item \d+: expected str|unsupported operand.*\+.*'str')",
        "joins-text-and-other",
        "This line joins text to something that isn't text. Convert it with `str()`, or use an f-string.",
    ),
    (
        r"^TypeError: '(\w+)' object is not callable",
        "name-reused",
        "This line calls something that is a `{0}`, not a function. Is a variable using the name of a function?",
    ),
    (
        r"^TypeError: (\w+)\(\) (missing \d+ required|takes .* positional)",
        "wrong-parameters",
        "`{0}` was called with a different number of arguments than its `def` line lists.",
    ),
    (
        r"^(TypeError|AttributeError).*NoneType",
        None,
        "A value on this line is `None`. That is what a function gives when it ends without a `return`.",
    ),
    (r"^ValueError: invalid literal for int", None, "`int()` was given text that is not a whole number."),
    (r"^ZeroDivisionError", None, "This line divides by zero."),
]


def explain_crash(run: Run, code: Code) -> Failure:
    turn = len(run.typed) - 1 if run.typed else None
    shown = run if run.prompts else None
    error = f"{run.error}: {run.error_text}".rstrip(": ") if run.ending == "raised" else ""
    if package := _missing_package(run, code):
        failure: Failure = Unclear(f"Your code needs the package `{package}`, which is not installed here.")
    else:
        mistake, message = _STOPPED.get(run.ending) or explain_error(error)
        failure = Failure(message, mistake, shown, turn)
    failure.finding.error = error
    failure.finding.point_at(code.cell(run.cell), run.line)
    return failure


def explain_error(error: str) -> tuple[str | None, str]:
    """The mistake's id and the message, for an error given as "Type: text"."""
    for pattern, mistake, message in _ERRORS:
        if match := re.search(pattern, error):
            return mistake, message.format(*match.groups())
    return None, "Your code stopped with an error."


def _missing_package(run: Run, code: Code) -> str | None:
    quoted = re.search(r"'(\w+)", run.error_text)
    if quoted and run.error == "ModuleNotFoundError":
        return quoted[1]
    if quoted and run.error == "NameError":
        for statement, package, name in code.imports:
            if name == quoted[1] and statement.is_import and package not in sys.stdlib_module_names:
                return package
    return None


def explain_syntax_error(cell: Cell) -> Failure:
    advice = "Look for a missing colon, bracket or quote on this line or the one above."
    if isinstance(cell.error, IndentationError):
        advice = "The lines of a block must all start with the same number of spaces."
    failure = Failure(f"Python can't read this cell, so none of it ran. {advice}", "syntax-error")
    if cell.error:
        failure.finding.error = f"{type(cell.error).__name__}: {cell.error.msg}"
        failure.finding.point_at(cell, cell.error.lineno or 1)
    return failure
