"""Says why a test cell failed: with the assertion's message, or with the student's own line."""

import re

from autograder.checks.failures import Failure, Line, Unclear
from autograder.checks.harness.runs import Run
from autograder.grading.by_cells.runners import Execution
from autograder.grading.by_cells.scores import CellScore
from autograder.grading.imports import missing_module
from autograder.grading.misplaced import is_untouched
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.notebooks.regions import has_hidden_part
from autograder.notebooks.safe_html import plain_text
from autograder.sandbox.shell_client import CellRun
from autograder.tutor.advice.errors import explain_error
from autograder.tutor.advice.scene import Scene

STOPPED = {
    "interrupted": "was still running when its time was up",
    "time": "was still running when its time was up, and could not be interrupted",
    "memory": "used more memory than is allowed",
    "processes": "started more processes than are allowed",
    "files": "wrote more files than are allowed",
    "died": "shut Python down",
}
_BLOCKED = re.compile(r"^(PermissionError|URLError|gaierror|Connect\w*Error)|Temporary failure in name resolution")
_REFUSED = re.compile(r"PermissionError|: (Permission denied|Operation not permitted)\s*$", re.MULTILINE)
_CONFINED = (
    "Your code did something that grading does not allow, such as using the network or a file outside its folder."
)
_UNDEFINED = re.compile(r"^NameError: name '(\w+)'")
_MOST_LINES_SHOWN = 12


class MissingModule(Unclear):
    def __init__(self, module: str) -> None:
        super().__init__(
            f"Your code needs `{module}`, which is neither installed here nor in the folder where it looked."
        )
        self.module = module


def error_of(run: CellRun) -> str:
    error = next((output for output in run.outputs if output["output_type"] == "error"), None)
    text = f"{error['ename']}: {plain_text(error['evalue']).strip()}" if error else ""
    return re.sub(r" \(\d+\.py, line \d+\)$", "", text).removesuffix(": ")[:1000]


def explain(execution: Execution, test: int, score: CellScore, section: list[int]) -> list[Failure]:
    """Why the cell at index `test` failed, the most useful first. `section` indexes the cells that lead up to it."""
    failures = _explain(execution, test, score, section)
    refused = (index for index in [*section, test] if _REFUSED.search(_all_text(execution.runs.get(index))))
    if next(refused, None) is not None and not isinstance(failures[0], Unclear):
        return [*failures, Unclear(_CONFINED)]
    return failures


def _all_text(run: CellRun | None) -> str:
    return "".join(output.get("text", "") for output in run.outputs) if run else ""


def _explain(execution: Execution, test: int, score: CellScore, section: list[int]) -> list[Failure]:
    run = execution.runs[test]
    if not _went_wrong(run):
        return [_without_an_error(score, has_hidden_part(execution.cells[test]))]
    cause = _first_cause(execution, test)
    if cause != test:
        return [_crash(execution, cause)]
    # An answer that stopped half way may have left a wrong value behind.
    stopped = [
        index for index in section if execution.cells[index].is_answer and _went_wrong(execution.runs.get(index))
    ]
    if any(not is_untouched(execution.cells[index]) for index in section):  # A stub beside the answer is harmless.
        stopped = [index for index in stopped if not is_untouched(execution.cells[index])]
    return [_in_test(execution, test), *(_crash(execution, _first_cause(execution, index)) for index in stopped[-1:])]


def _went_wrong(run: CellRun | None) -> bool:
    return run is not None and (run.ending != "finished" or bool(error_of(run)))


def _first_cause(execution: Execution, index: int) -> int:
    """Follows a NameError back to the cell that should have set the name but stopped, and returns its index."""
    while name := _UNDEFINED.match(error_of(execution.runs[index])):
        sets = re.compile(rf"(?m)^[^#\n]*\b(def|class|import|as|for)\b.*\b{name[1]}\b|^[^#\n]*\b{name[1]}\b.*=")
        earlier = [
            other
            for other in sorted(execution.runs)
            if other < index
            and not execution.cells[other].is_test
            and _went_wrong(execution.runs[other])
            and sets.search(execution.cells[other].source)
        ]
        if not earlier:
            break
        index = earlier[-1]
    return index


def _without_an_error(score: CellScore, is_hidden: bool) -> Failure:
    if score.earned > score.most:
        return Unclear(f"The test gave {score.earned:g} points, which is more than it is worth.")
    written = "".join(output["text"] for output in score.outputs if output.get("name") == "stderr")
    if score.earned or not written:
        return Failure(f"This test gives partial credit, and it gave your answer {score.earned:g} of {score.most:g}.")
    failure = Failure("This was written to stderr during the test. That counts as a failure, even for a warning.")
    lines = [line for line in plain_text(written).splitlines() if line.strip()]
    if is_hidden and any(line.lstrip().startswith(("Traceback", "File ", "Failed example")) for line in lines):
        lines = [line for line in lines if re.match(r"\w*Error\b", line)]  # A test runner's report quotes its tests.
    failure.finding.transcript = [Line(re.sub(r"^\S+\.py:\d+: ", "", line)[:300]) for line in lines[:_MOST_LINES_SHOWN]]
    return failure


def _in_test(execution: Execution, test: int) -> Failure:
    run, cell = execution.runs[test], execution.cells[test]
    error, line = error_of(run), _visible_line(cell, run, test)
    is_own = _own_frame(execution, run) is not None
    if is_own or run.ending != "finished" or _blocked(error):
        failure = _crash(execution, test)
    elif error.startswith(("AssertionError", "Failed")):
        failure = _assertion(error.partition(": ")[2], is_visible=bool(line))
    elif name := _UNDEFINED.match(error):
        failure = Failure(f"The test needs `{name[1]}`, which your notebook has not defined by then.", "undefined-name")
    else:
        failure = Failure("The test stopped with an error as it used your answer.")
        failure.finding.error = error
    failure.finding.call = "" if line.startswith("%%") else line  # A cell magic stands for all its lines.
    return failure


def _assertion(message: str, is_visible: bool) -> Failure:
    if not message:
        which = "This assertion" if is_visible else "An assertion in a hidden test"
        return Failure(f"{which} does not hold for your answer. It comes with no message.")
    lines = [line for line in message.splitlines() if line.strip()]
    if len(lines) == 1:
        return Failure(f"The test says: {message}")
    failure = Failure(f"The test says: {lines[0]}")
    failure.finding.transcript = [Line(line[:300]) for line in lines[:_MOST_LINES_SHOWN]]
    return failure


def _crash(execution: Execution, index: int) -> Failure:
    run, cell = execution.runs[index], execution.cells[index]
    error = error_of(run)
    if run.ending != "finished":
        subject = "The test of your code" if cell.is_test else f"Cell {cell.number}"
        failure, error = Failure(f"{subject} {STOPPED[run.ending]}."), ""
    elif blocked := _blocked(error):
        failure = blocked
    elif error.startswith(("SyntaxError", "IndentationError", "TabError")):
        failure = Failure("Python can't read this cell, so none of it ran.", "syntax-error")
    elif error.startswith("StdinNotImplementedError"):
        failure, error = Failure("This line asks for input, and nobody types during grading.", "asks-for-input"), ""
    else:
        kind, _, text = error.partition(": ")
        mistake, message = explain_error(Scene(Run("raised", error=kind, error_text=text), Code([])))
        failure = Failure(message, mistake)
    failure.finding.error = error
    place, line = _own_frame(execution, run) or (index, 0)
    if isinstance(place, str):
        failure.finding.where, failure.finding.code = "in the file", f"{place}, line {line}"
    elif line:
        failure.finding.point_at(execution.cells[place], _line_in(execution.cells[place], line))
    return failure


def _blocked(error: str) -> Unclear | None:
    """The failure for an error that the grading machine may have caused, or None for any other."""
    kind, _, text = error.partition(": ")
    if module := missing_module(kind, text):
        return MissingModule(module)
    return Unclear(_CONFINED) if _BLOCKED.search(error) else None


def _own_frame(execution: Execution, run: CellRun) -> tuple[int | str, int] | None:
    """The innermost line that the student wrote."""
    for place, line in reversed(run.frames):
        if isinstance(place, str) and place in execution.own_files:
            return place, line
        if isinstance(place, int) and 0 <= place < len(execution.cells) and not execution.cells[place].is_locked:
            return place, line
    return None


def _visible_line(cell: Cell, run: CellRun, index: int) -> str:
    lines = [line for place, line in run.frames if place == index]
    text = cell.text_at(_line_in(cell, lines[0])) if lines else ""
    return text if text in (line.strip()[:200] for line in cell.released.split("\n")) else ""


def _line_in(cell: Cell, line: int) -> int:
    """The line in the cell's source for a line in a traceback, which does not count leading blank lines."""
    return line + cell.source[: len(cell.source) - len(cell.source.lstrip())].count("\n")
