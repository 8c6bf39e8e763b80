"""Judges the steps in a student's kernel, each function by its best definition, as grading does."""

import ast
from collections.abc import Callable
from dataclasses import replace

from autograder.checks.results import StepResult
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.notebooks.code import Code, Function, Statement, is_stub
from autograder.notebooks.syntax import names_in
from autograder.tutor.absent import judge_absent
from autograder.tutor.advice.guesses import spliced
from autograder.tutor.judge import judge
from autograder.tutor.live import LiveNotebook

_MOST_DEFINITIONS = 6


class LiveVersion:
    """Judges each step when it is first asked for. `notes` say which definition counted, or which to mend first."""

    def __init__(self, code: Code, steps: dict[str, Step], open_notebook: Callable[[Code], LiveNotebook]) -> None:
        self.code, self._steps, self._open = code, steps, open_notebook
        self.notebook = open_notebook(code)
        self.results: dict[str, StepResult] = {}
        self.notes: dict[str, str] = {}
        self._students: dict[str, Student] = {}
        self._shared = self.notebook.student()

    def completed(self) -> "LiveVersion":
        for name in self._steps:
            self.verdict(name)
        self.results = {name: self.results[name] for name in self._steps}
        return self

    def student_of(self, step: str) -> Student:
        return self._students[step]

    def helpers(self, name: str) -> list[str]:
        """The earlier steps that this one calls, directly or not."""
        uses = self._steps[name].uses
        allowed = [*uses, *(each for used in uses for each in self.helpers(used))]
        return [each for each in dict.fromkeys(allowed) if each in self.code.reachable_from({name})]

    def verdict(self, name: str) -> StepResult:
        if name not in self.results:
            for helper in self.helpers(name):
                self.verdict(helper)
            step = self._steps[name]
            self._students[name] = self.notebook.student() if step.function else self._shared
            self._shared.graded_lines = []
            self.results[name] = self._judge(step, self.notebook, self._students[name])
            if step.function:
                self._try_other_definitions(step)
            elif self.results[name].status == "failed":
                self._note_failing_function(name)
        return self.results[name]

    def _note_failing_function(self, name: str) -> None:
        """Points from a cell that has just failed to a function that it calls, if that fails its own step."""
        cells = {number for number, _, _ in self._shared.graded_lines}
        used = names_in((each.node for each in self.code.statements if each.cell.number in cells), ast.Load)
        for function in (each for each, step in self._steps.items() if step.function and each in used):
            if self.verdict(function).status == "failed":
                self.notes[name] = f'This uses `{function}`, which isn\'t right yet. Start with `check("{function}")`.'
                return

    def _judge(self, step: Step, notebook: LiveNotebook, student: Student) -> StepResult:
        student.trusted = self.helpers(step.name)
        is_defined = step.name in notebook.defined
        absent = judge_absent(step, student.code, is_defined, self._steps, 1) if step.function else None
        result = absent or judge(step, student, 1)
        # Whatever the instructor will rule, it is safest to do as the examples do.
        return replace(result, status="failed") if result.unconfirmed else result

    def _try_other_definitions(self, step: Step) -> None:
        """Takes an earlier definition if it does better, and says so if the answer cell's is not the one that works."""
        name = step.name
        if not (definitions := _definitions(name, self.code)):
            return
        *earlier, last = definitions
        if self.results[name].status == "passed":
            for cell in (cell for cell in self.code.cells if cell.grade_id == name and cell is not last.cell):
                own = next((each for each in earlier if each.cell is cell), None)
                if not own or self._with_only(own, step)[0].status != "passed":
                    place = f"cell [{last.cell.number}], and not the one in your answer cell [{cell.number}]"
                    self.notes[name] = f"The `{name}` that works is the one in {place}. Copy it there."
            return
        for other in reversed(earlier[-_MOST_DEFINITIONS:]):
            result, notebook, student = self._with_only(other, step)
            later = last.cell.number
            if not other.cell.id and result.status == "passed":  # It may be an old text of the same cell.
                self.notes[name] = (
                    f"This is the `{name}` of cell [{later}]. The one run earlier, as [{other.cell.number}], passes."
                )
                return
            if other.cell.id and result.score > self.results[name].score:
                self.code, self.notebook, self.results[name], self._students[name] = (
                    notebook.code,
                    notebook,
                    result,
                    student,
                )
                self.notes[name] = (
                    f"This is the `{name}` of cell [{other.cell.number}], which grading counts too. Cell [{later}] "
                    "replaces it with one that does not work as well: delete that one, and run the other again."
                )

    def _with_only(self, kept: Statement, step: Step) -> tuple[StepResult, LiveNotebook, Student]:
        sources: dict[int, str] = {}
        for each in reversed(_definitions(step.name, self.code, with_stubs=True)):
            if (each.cell.number, each.node.lineno) != (kept.cell.number, kept.node.lineno):
                sources[each.cell.number] = spliced(sources.get(each.cell.number, each.cell.python), each.node, "pass")
        notebook = self._open(self.code.edited(sources))
        student = notebook.student()
        return self._judge(step, notebook, student), notebook, student


def _definitions(name: str, code: Code, with_stubs: bool = False) -> list[Statement]:
    """Returns the top-level definitions of a function, in the order in which they ran."""
    found = [each for each in code.statements if isinstance(each.node, Function) and each.node.name == name]
    written = [each for each in found if isinstance(each.node, Function) and not is_stub(each.node)]
    return found if with_stubs else [*written, *found[-1:]] if found[-1:] != written[-1:] else written
