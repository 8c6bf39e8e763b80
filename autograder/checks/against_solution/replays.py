"""Finds the cells that may be a student's answer to a question, and runs each after only the code that it needs."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from autograder.checks.against_solution.seals import seal
from autograder.checks.against_solution.spec import QuestionSpec
from autograder.checks.failures import Failure, NotAttempted, Unclear, Unconfirmed
from autograder.checks.harness.requests import ProbeRequest
from autograder.checks.harness.runs import Run
from autograder.checks.name_flow import needs
from autograder.checks.student import Student
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Statement, is_placeholder

_MOST_CELLS = 40
_UNWRITTEN = "This has not been written yet."
_ONLY_SHOWS = {"print", "display", "head", "tail", "info", "describe", "show", "check", "hint", "trace"}
_ON_THE_SOLUTION = "This was graded with correct answers to the questions above, so one mistake costs marks only once."

Judge = Callable[[ProbeRequest], Failure | None]


def cell_digest(source: str) -> str:
    return seal(source.split())


def changed_by(statement: Statement) -> set[str]:
    """Returns the names that a statement sets, or may change in place."""
    found = {name.partition(".")[0] for name in statement.binds}
    for node in () if statement.is_definition else ast.walk(statement.node):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                found |= _names_in(node.value)
            case ast.Call(function) if _is_procedure(node, statement.node) and _called(function) not in _ONLY_SHOWS:
                found |= _names_in(function if isinstance(function, ast.Attribute) else node)
    return found


def _is_procedure(call: ast.Call, statement: ast.stmt) -> bool:
    is_for_effect = any(isinstance(node, ast.Expr) and node.value is call for node in ast.walk(statement))
    return is_for_effect or _called(call.func) in ("pop", "popitem", "fit", "fit_transform", "next")


def _called(function: ast.expr) -> str:
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def _names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def setup_for(code: Code, cell: Cell, names: set[str]) -> list[Statement]:
    """Returns the statements above a cell that it, or one of these names, depends on."""
    body = _statements(code, cell)
    modules = {name for _, _, name in code.imports}
    found, wanted = [], needs(code, body) | (names - {name for each in body for name in each.binds})
    wanted |= code.reachable_from(wanted)
    above = [each for each in code.statements if each.cell.number < cell.number and not is_placeholder(each.node)]
    for statement in reversed(above):
        is_needed = statement.is_import or wanted & (changed_by(statement) - modules)
        if (is_needed or "seed" in statement.names) and not code.asks(statement):
            found.append(statement)
            wanted |= code.reachable_from(statement.names)
    later = (each for each in code.statements if each.cell.number > cell.number and code.is_history)
    return [*(each for each in later if each.is_import or each.is_definition), *found[::-1]]


def _statements(code: Code, cell: Cell) -> list[Statement]:
    return [each for each in code.statements if each.cell is cell and not is_placeholder(each.node)]


@dataclass
class Replayer:
    """`fits` says whether a cell's statements are about this question. `names` are the variables that are judged."""

    spec: QuestionSpec
    student: Student
    request: ProbeRequest
    fits: Callable[[list[Statement]], bool]
    names: set[str]

    def require(self, judge: Judge) -> None:
        """Passes if any of the ways to run any of the cells does. Otherwise it raises the likeliest cell's failure."""
        failures = []
        cells = self.cells()
        for cell in cells:
            failure = self.student.unreadable(cell) if cell.error else self._best_failure(cell, judge)
            failures.append((failure, cell))
            if failure is None:
                break
        if not failures:
            raise NotAttempted("Write your answer, run its cell, then check again." if self._is_live else _UNWRITTEN)
        failure, cell = min(failures, key=lambda each: (each[0] is not None, not isinstance(each[0], Unconfirmed)))
        self.student.graded_lines = [(cell.number, 1, cell.source.count("\n") + 1)]
        if failure and len(cells) > 3 and not (self.names or self._is_live or self._labelled()):
            raise Unclear("No cell gives the right answer, and it is not clear which cell is meant to.")
        if failure:
            raise failure

    @property
    def _is_live(self) -> bool:
        return self.student.code.is_history

    def _labelled(self) -> list[Cell]:
        return [cell for cell in self.student.code.cells if cell.grade_id in self.spec.answers]

    def cells(self) -> list[Cell]:
        """Returns the answer cell, then the student's own that follow it, or else all that fit, the latest first."""
        code, labelled = self.student.code, self._labelled()
        own = [cell for cell in code.cells if not cell.is_answer and not cell.is_locked]
        if labelled and not self._is_live and not self.names:
            others = (cell.number for cell in code.cells if cell.is_answer and cell.number > labelled[-1].number)
            end = min(others, default=len(code.cells) + 1)
            own = [cell for cell in own if labelled[0].number < cell.number < end]
        elif self._is_live and any(cell.id for cell in code.cells) and not self.names:
            own = [cell for cell in own if labelled and cell.number > labelled[-1].number][:3]
        fitting = [cell for cell in own[::-1] if self.fits(_statements(code, cell)) or self._is_broken_try(cell)]
        cells = (cell for cell in [*labelled[::-1], *fitting] if cell_digest(cell.source) not in self.spec.given)
        return [cell for cell in cells if cell.error or _statements(code, cell)][:_MOST_CELLS]

    def _is_broken_try(self, cell: Cell) -> bool:
        return bool(cell.error) and any(f"\n{name}=" in f"\n{cell.source}".replace(" ", "") for name in self.names)

    def from_scratch(self, cell: Cell) -> ProbeRequest:
        """Returns the request that runs a cell from scratch."""
        setup = [each.number for each in setup_for(self.student.code, cell, self.names)]
        return replace(self.request, setup=setup, body=[each.number for each in _statements(self.student.code, cell)])

    def _best_failure(self, cell: Cell, judge: Judge) -> Failure | None:
        fresh = self.from_scratch(cell)
        if (failure := judge(fresh)) is None:
            return None
        for request in self._second_tries(fresh, failure.run or Run()):
            other = judge(request)
            if other is None and request.prelude and _ON_THE_SOLUTION not in self.student.notes:
                self.student.notes.append(_ON_THE_SOLUTION)
            if other is None:
                return None
            if failure.run and failure.run.error == "NameError" and not (other.run and other.run.crashed):
                failure = other
        return failure

    def _second_tries(self, fresh: ProbeRequest, run: Run) -> Iterator[ProbeRequest]:
        if run.ending == "raised" and not fresh.inputs:  # The line that fails may come after the answer.
            yield replace(fresh, skips_errors=True)
        if run.error == "NameError" or (
            self._is_live and self.names and not run.crashed
        ):  # Cells were run out of order.
            yield replace(fresh, setup=None, body=[] if self.names and self._is_live else fresh.body)
        if self.spec.prelude and (run.finished or run.ending == "raised"):
            yield replace(fresh, prelude=self.spec.prelude)
