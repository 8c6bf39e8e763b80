"""Finds the cells that may be a student's answer to a question, and runs each after only the code that it needs."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from autograder.checks.against_solution.seals import seal
from autograder.checks.against_solution.spec import QuestionSpec
from autograder.checks.failures import Failure, NotAttempted, Unclear, Unconfirmed
from autograder.checks.harness.requests import ProbeRequest
from autograder.checks.harness.runs import Run
from autograder.checks.name_flow import needs
from autograder.checks.student import Student
from autograder.checks.syntax import called
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Statement, is_placeholder
from autograder.notebooks.syntax import names_in, nodes_in

_MOST_ANSWERS = 60
_UNWRITTEN = "This has not been written yet."
_ONLY_SHOWS = {"print", "display", "head", "tail", "info", "describe", "show", "check", "hint", "trace"}
_ON_THE_SOLUTION = "This was graded with your instructor's code in place of the cells above it."

Judge = Callable[[ProbeRequest], Failure | None]


def cell_digest(source: str) -> str:
    return seal(source.split())


def changed_by(statement: Statement) -> set[str]:
    """Returns the names that a statement sets, or may change in place."""
    found = {name.partition(".")[0] for name in statement.binds}
    for node in () if statement.is_definition else ast.walk(statement.node):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                found |= names_in(node.value)
            case ast.Call(function) if _is_procedure(node, statement.node) and called(node) not in _ONLY_SHOWS:
                found |= names_in(function if isinstance(function, ast.Attribute) else node)
    return found


def _is_procedure(call: ast.Call, statement: ast.stmt) -> bool:
    is_for_effect = any(each.value is call for each in nodes_in(statement, ast.Expr))
    return is_for_effect or called(call) in ("pop", "popitem", "fit", "fit_transform", "next")


def setup_for(code: Code, body: list[Statement], names: set[str]) -> list[Statement]:
    """Returns the statements above a body that it, or one of these names, depends on."""
    modules = {name for _, _, name in code.imports}
    found, wanted = [], needs(code, body) | (names - {name for each in body for name in each.binds})
    wanted |= code.reachable_from(wanted)
    above = [each for each in code.statements[: body[0].number] if not is_placeholder(each.node)]
    for statement in reversed(above):
        is_needed = statement.is_import or wanted & (changed_by(statement) - modules)
        if (is_needed or "seed" in statement.names) and not code.asks(statement):
            found.append(statement)
            wanted |= code.reachable_from(statement.names)
    later = (each for each in code.statements if each.number > body[-1].number and code.is_history)
    return [*(each for each in later if each.is_import or each.is_definition), *found[::-1]]


def statements_of(code: Code, cell: Cell) -> list[Statement]:
    return [each for each in code.statements if each.cell is cell and not is_placeholder(each.node)]


def _passages(statements: list[Statement]) -> Iterator[list[Statement]]:
    """Yields the runs of up to three paragraphs, for a cell that holds several answers, as a .py file does."""
    paragraphs: list[list[Statement]] = []
    for statement in (each for each in statements if not each.is_definition):
        is_joined = paragraphs and statement.node.lineno <= (paragraphs[-1][-1].node.end_lineno or 0) + 1
        paragraphs += [] if is_joined else [[]]
        paragraphs[-1].append(statement)
    for size in (1, 2, 3):
        for start in range(len(paragraphs) - size, -1, -1):
            yield [each for paragraph in paragraphs[start : start + size] for each in paragraph]


@dataclass
class Replayer:
    """`fits` says whether a cell's statements are about this question. `names` are the variables that are judged."""

    spec: QuestionSpec
    student: Student
    request: ProbeRequest
    fits: Callable[[list[Statement]], bool]
    names: set[str]

    def require(self, judge: Judge) -> None:
        """Passes if any of the ways to run any of the answers does. Otherwise it raises the likeliest one's failure."""
        cells = self._live_cells() if self._is_live else self._submitted_cells()
        cells = [cell for cell in cells if cell_digest(cell.source) not in self.spec.given]
        failures: list[tuple[Failure | None, Cell]] = []
        for cell, body in islice(self._answers(cells), _MOST_ANSWERS):
            failures.append((self._best_failure(body, judge) if body else self.student.unreadable(cell), cell))
            if failures[-1][0] is None:
                break
        if not failures:
            raise NotAttempted("Write your answer, run its cell, then check again." if self._is_live else _UNWRITTEN)
        failure, cell = min(failures, key=lambda each: (each[0] is not None, not isinstance(each[0], Unconfirmed)))
        self.student.graded_lines = [(cell.number, 1, cell.source.count("\n") + 1)]
        if failure and len(failures) > 2 and not (self.names or self._is_live or self._labelled):
            raise Unclear("No code gives the right answer, and it is not clear which code is meant to.")
        if failure:
            raise failure

    @property
    def _is_live(self) -> bool:
        return self.student.code.is_history

    @property
    def _labelled(self) -> list[Cell]:
        """The question's own answer cells, the last first."""
        return [cell for cell in self.student.code.cells[::-1] if cell.grade_id in self.spec.answers]

    def _live_cells(self) -> list[Cell]:
        """Returns the answer cell and those run just after it. Where a kernel gets no ids, any cell may be it."""
        cells, labelled = self.student.code.cells, self._labelled
        own = [cell for cell in cells if not cell.is_answer]
        if any(cell.id for cell in cells) and not self.names:
            own = [cell for cell in own if labelled and cell.number > labelled[0].number][:3]
        return labelled + own[::-1]

    def _submitted_cells(self) -> list[Cell]:
        """Returns the answer cell and the student's own below it, or in a file that lacks it, all the cells."""
        cells, labelled = self.student.code.cells, self._labelled
        if not labelled:
            return cells[::-1]
        below = takewhile(lambda cell: not cell.is_answer, cells[cells.index(labelled[0]) + 1 :])
        return labelled + [cell for cell in (cells if self.names else below) if not cell.is_answer][::-1]

    def _answers(self, cells: list[Cell]) -> Iterator[tuple[Cell, list[Statement]]]:
        """Yields the statements that may be the answer, with their cell. A cell that cannot be read has none."""
        for cell in cells:
            statements, is_own = statements_of(self.student.code, cell), cell.grade_id in self.spec.answers
            sets_a_name = any(f"\n{name}=" in f"\n{cell.source}".replace(" ", "") for name in self.names)
            if (cell.error and (is_own or sets_a_name)) or (statements and is_own):
                yield cell, statements
            elif cell.first_line or cell.is_answer:
                singles = [[each] for each in statements[::-1] if self.names and not each.is_definition]
                yield from ((cell, body) for body in [*singles, *_passages(statements)] if self.fits(body))
            elif statements and self.fits(statements):
                yield cell, statements

    def from_scratch(self, body: list[Statement]) -> ProbeRequest:
        setup = setup_for(self.student.code, body, self.names)
        return replace(self.request, setup=[each.number for each in setup], body=[each.number for each in body])

    def _best_failure(self, body: list[Statement], judge: Judge) -> Failure | None:
        fresh = self.from_scratch(body)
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
        # Cells may have been run out of order.
        if run.error == "NameError" or (self._is_live and self.names and not run.crashed):
            yield replace(fresh, setup=None, body=[] if self.names and self._is_live else fresh.body)
        if self.spec.prelude and (run.finished or run.ending == "raised"):
            yield replace(fresh, prelude=self.spec.prelude)
