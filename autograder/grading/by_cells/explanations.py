"""Says why a test cell failed: with the assertion's message, or with the student's own line."""

import re
from dataclasses import dataclass

from autograder.checks.failures import Failure, Line, Unclear
from autograder.checks.harness.runs import Run
from autograder.grading.by_cells.assertions import kind_of_mismatch
from autograder.grading.by_cells.disclosure import ASSERTIONS, MASK, Disclosure
from autograder.grading.by_cells.flow import Flow
from autograder.grading.by_cells.runners import Execution
from autograder.grading.by_cells.scores import CellScore
from autograder.grading.imports import missing_module
from autograder.grading.misplaced import is_untouched
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.notebooks.safe_html import plain_text
from autograder.sandbox.shell_client import CellRun
from autograder.tutor.advice.errors import explain_error
from autograder.tutor.advice.scene import Scene
from autograder.tutor.advice.syntax_errors import explain_syntax_error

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
_ABOUT_NONE = " It met `None`, which is what a function gives if it prints its answer, or ends without a `return`."
_UNDEFINED = re.compile(r"^NameError: name '(\w+)'")
_MOST_LINES_SHOWN = 12
_LONGEST_ERROR = 1000


class MissingModule(Unclear):
    def __init__(self, module: str) -> None:
        super().__init__(
            f"Your code needs `{module}`, which is neither installed here nor in the folder where it looked."
        )
        self.module = module


@dataclass
class Explainer:
    """Explains the failures in one run of a notebook. Cells are given by their indexes."""

    execution: Execution
    flow: Flow
    disclosure: Disclosure

    def explain(self, test: int, score: CellScore, subjects: list[int]) -> list[Failure]:
        """Returns why a test failed, the most useful first. `subjects` are the student's cells that it is about."""
        failures = self._explain(test, score, subjects)
        is_refused = any(_REFUSED.search(_all_text(self.execution.runs.get(index))) for index in [*subjects, test])
        return [*failures, Unclear(_CONFINED)] if is_refused and not isinstance(failures[0], Unclear) else failures

    def first_cause(self, index: int) -> int:
        """Follows a NameError back to the cell that should have set the name but stopped, and returns that cell."""
        while name := _UNDEFINED.match(self.execution.error(index)):
            stopped = list(filter(self.execution.went_wrong, self.flow.setters(name[1], index)))
            if not stopped:
                break
            index = stopped[-1]
        return index

    def waits_for_input(self, index: int) -> bool:
        """Whether a cell asked for input, or lacked a variable because an earlier one did."""
        run = self.execution.runs.get(self.first_cause(index), CellRun())
        if run.is_fatal:  # It cannot tell. A loop that catches every error never gets past `input`.
            return any("input" in link.effect.reads for link in self.flow.failing(self.first_cause(index)))
        return run.asked_for_input

    def tests_built_on(self, test: int) -> list[int]:
        """Returns the earlier tests that did not set a variable on which this one failed, the likeliest first."""
        cells = self.execution.cells
        if name := _UNDEFINED.match(self.execution.error(test)):
            setters = self.flow.setters(name[1], test)
            is_students = any(cells[index].is_answer and not cells[index].is_manual for index in setters)
            found = [] if is_students else [self.first_cause(test), *reversed(setters)]
        else:  # The variable is there, with an older value.
            links = self.flow.upstream(self.flow.failing(test)) if self.execution.went_wrong(test) else []
            skipped = (link for link in links if not link.has_finished)
            found = [link.index for link in skipped if not (link.effect.is_import or link.effect.is_definition)]
        return [index for index in found if index != test and cells[index].is_test]

    def has_own_words(self, test: int) -> bool:
        """Whether a test's first failure has an assertion's message, or says why it lost points without an error."""
        if not self.execution.went_wrong(test):
            return True
        if self.disclosure.is_librarys_assertion(test):
            return bool(self.disclosure.instructors_message(test))
        kind, _, text = self.execution.error(test).partition(": ")
        return kind in ASSERTIONS and bool(text) and not self.execution.own_frame(test)

    def _explain(self, test: int, score: CellScore, subjects: list[int]) -> list[Failure]:
        execution, cells = self.execution, self.execution.cells
        if not execution.went_wrong(test):
            return [self._without_an_error(test, score)]
        if (cause := self.first_cause(test)) != test and not cells[cause].is_test:
            return [self._crash(cause)]
        # An answer that stopped half way may have left a wrong value behind, unless it had done what the test uses.
        links = self.flow.upstream(self.flow.failing(test))
        suspects = self.flow.students_cells([link for link in links if not link.has_finished])
        if not self.flow.students_cells(self.flow.of_test(test)):
            suspects = [index for index in subjects if cells[index].is_answer]
            if any(not is_untouched(cells[index]) for index in subjects):  # A stub beside the answer is harmless.
                suspects = [index for index in suspects if not is_untouched(cells[index])]
        causes = [self.first_cause(index) for index in suspects if execution.went_wrong(index)]
        return [self._in_test(test), *(self._crash(index) for index in causes[-1:] if not cells[index].is_test)]

    def _without_an_error(self, test: int, score: CellScore) -> Failure:
        if score.earned > score.most:
            return Unclear(f"The test gave {score.earned:g} points, which is more than it is worth.")
        written = "".join(output["text"] for output in score.outputs if output.get("name") == "stderr")
        if score.earned or not written:
            return Failure(
                f"This test gives partial credit, and it gave your answer {score.earned:g} of {score.most:g}."
            )
        failure = Failure("This was written to stderr during the test. That counts as a failure, even for a warning.")
        text = self.disclosure.stderr(test, plain_text(written))
        failure.finding.transcript = _transcript(re.sub(r"(?m)^\S+\.py:\d+: ", "", text))
        return failure

    def _in_test(self, test: int) -> Failure:
        execution = self.execution
        error, line = self.disclosure.error(test)[:_LONGEST_ERROR], self._visible_line(test)
        if self._asks_again(test):
            failure = self._asked_again(test)
        elif execution.own_frame(test) or execution.runs[test].ending != "finished" or _blocked(execution.error(test)):
            failure = self._crash(test)
        elif self.disclosure.is_librarys_assertion(test):
            own, kind = self.disclosure.instructors_message(test), kind_of_mismatch(execution.error(test))
            failure = _assertion(own, is_visible=False) if own else Failure(f"{kind} The test's values are hidden.")
        elif error.startswith(ASSERTIONS):
            failure = _assertion(error.partition(": ")[2], is_visible=bool(line))
        elif name := _UNDEFINED.match(error):
            failure = Failure(
                f"The test needs `{name[1]}`, which your notebook has not defined by then.", "undefined-name"
            )
        elif _UNDEFINED.match(execution.error(test)):
            failure = Failure("A name that the hidden test uses is not defined by then.")
        else:
            about_none = _ABOUT_NONE if "NoneType" in error else ""
            failure = Failure(f"The test stopped with an error as it used your answer.{about_none}")
            failure.finding.error = error
        failure.finding.call = "" if line.startswith("%%") else line  # A cell magic stands for all its lines.
        return failure

    def _asks_again(self, test: int) -> bool:
        """Whether the student's code called a test's stand-in for `input` after its answers had run out."""
        run, kind = self.execution.runs[test], self.execution.error(test).partition(":")[0]
        is_unanswered = bool(run.dialogue) and run.dialogue[-1][2] is None
        is_at_input = bool(re.search(r"\binput *\(", self.execution.own_line(test)))
        if kind in ("StopIteration", "EOFError"):
            return is_unanswered or is_at_input
        return is_unanswered and (
            run.ending == "interrupted" or (is_at_input and kind in ("IndexError", "RuntimeError"))
        )

    def _asked_again(self, test: int) -> Failure:
        message = "Your program asked for input again after the test had given all its answers."
        failure, lines = Failure(message, "asks-again"), []
        is_secret = self.disclosure.fails_in_secret(test)
        for printed, prompt, typed in self.execution.runs[test].dialogue:
            if is_secret:  # Whatever is not in the program word for word may repeat an answer.
                printed = "\n".join(filter(self.disclosure.is_public, printed.splitlines()))
                prompt = prompt if self.disclosure.is_public(prompt.strip()) else f"{MASK} "
                typed = typed if typed is None else "(hidden)"
            lines += [*_transcript(printed), Line(prompt.strip("\n")[-200:], typed, marked=typed is None)]
        failure.finding.transcript = lines if len(lines) <= 40 else [*lines[:10], Line(MASK), *lines[-29:]]
        return self._pointing(failure, test)

    def _crash(self, index: int) -> Failure:
        run, cell = self.execution.runs[index], self.execution.cells[index]
        error = self.disclosure.error(index)[:_LONGEST_ERROR]
        if run.ending != "finished":
            subject = "The test of your code" if cell.is_test else f"Cell {cell.number}"
            failure, error = Failure(f"{subject} {STOPPED[run.ending]}."), ""
        elif blocked := _blocked(self.execution.error(index)):
            failure = blocked
        elif error.startswith(("SyntaxError", "IndentationError", "TabError")):
            failure = Failure(
                explain_syntax_error(Cell("") if cell.is_locked else cell).finding.message, "syntax-error"
            )
        elif error.startswith("StdinNotImplementedError"):
            failure, error = Failure("This line asks for input, and nobody types during grading.", "asks-for-input"), ""
        else:
            kind, _, text = error.partition(": ")
            mistake, message = explain_error(Scene(Run("raised", error=kind, error_text=text), Code([])))
            failure = Failure(message, mistake)
        failure.finding.error = error
        return self._pointing(failure, index)

    def _pointing(self, failure: Failure, index: int) -> Failure:
        """Attaches the student's line at which a cell stopped, and returns the failure."""
        place, line = self.execution.own_frame(index) or (index, 0)
        if isinstance(place, str):
            failure.finding.where, failure.finding.code = "in the file", f"{place}, line {line}"
        elif line:
            failure.finding.point_at(self.execution.cells[place], line)
        return failure

    def _visible_line(self, test: int) -> str:
        cell = self.execution.cells[test]
        text = cell.text_at(self.execution.stop_line(test) or 0)
        return text if text in (line.strip()[:200] for line in cell.released.split("\n")) else ""


def _all_text(run: CellRun | None) -> str:
    return "".join(output.get("text", "") for output in run.outputs) if run else ""


def _transcript(text: str) -> list[Line]:
    return [Line(line[:300]) for line in text.splitlines() if line.strip()][:_MOST_LINES_SHOWN]


def _assertion(message: str, is_visible: bool) -> Failure:
    if not message:
        which = "This assertion" if is_visible else "An assertion in a hidden test"
        return Failure(f"{which} does not hold for your answer. It comes with no message.")
    lines = _transcript(message)
    if len(lines) <= 1:
        return Failure(f"The test says: {message}")
    failure = Failure(f"The test says: {lines[0].text}")
    failure.finding.transcript = lines
    return failure


def _blocked(error: str) -> Unclear | None:
    """The failure for an error that the grading machine may have caused, or None for any other."""
    kind, _, text = error.partition(": ")
    if module := missing_module(kind, text):
        return MissingModule(module)
    return Unclear(_CONFINED) if _BLOCKED.search(error) else None
