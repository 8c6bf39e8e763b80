"""Finds the program in a notebook of top-level code, among its drafts and practice, and plays it as a person would."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from autograder.checks.harness.requests import ScriptRequest
from autograder.checks.harness.runs import Run
from autograder.checks.student import Student
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Statement, is_placeholder

MOST_VERSIONS = 6
MOST_CELLS_JOINED = 3


@dataclass
class Script:
    """One reading of the notebook: `setup` runs first, skipping what fails, then `body`, then a call of `function`.

    Where several asking cells are joined, `lead` is the script without the last of them.
    """

    student: Student
    setup: list[Statement]
    body: list[Statement]
    function: str = ""
    lead: "Script | None" = field(default=None, repr=False)

    def play(self, games: Iterable[Iterable[object]], seed: int = 0, luck: float | None = None) -> list[Run]:
        """One run from scratch for each list of moves.

        With a `luck` from 0 to 1, every random draw lands that far along its range. A run's `numbers` are the
        numeric variables at the point where the moves ran out.
        """
        return self.student.run([self._request(moves, seed, luck) for moves in games])

    def start(self, seeds: Iterable[int]) -> list[Run]:
        """One run for each seed, as far as the first prompt."""
        return self.student.run([self._request([], seed, None) for seed in seeds])

    def _request(self, moves: Iterable[object], seed: int, luck: float | None) -> ScriptRequest:
        setup, body = ([statement.number for statement in part] for part in (self.setup, self.body))
        inputs = list(map(str, moves))
        return ScriptRequest(setup, body, self.function, inputs=inputs, as_player=True, seed=seed, luck=luck)

    @property
    def names(self) -> set[str]:
        """Every name that the body uses, itself or through functions."""
        return self.student.code.reachable_from({self.function}.union(*(statement.names for statement in self.body)))

    @property
    def statements(self) -> list[Statement]:
        """The body, and the definitions that it uses."""
        names = self.names
        return [statement for statement in self.setup if not names.isdisjoint(statement.callables)] + self.body

    @property
    def source(self) -> str:
        return "\n".join(ast.unparse(statement.node) for statement in self.statements)

    def report(self) -> None:
        """Say in the feedback that this is the reading which was graded, and show its cells."""
        played, before = _cells(self.statements), _cells(self.setup)
        before = [cell for cell in before if cell not in played]
        note = f"Graded {_named(played)}" + (f", by calling `{self.function}()`" if self.function else "")
        self.student.notes.append(note + (f", after running {_named(before)}." if before else "."))
        shown = sorted([*before[-4:], *played], key=lambda cell: cell.number)
        self.student.graded_lines = [(cell.number, 1, cell.source.count("\n") + 1) for cell in shown]


def _cells(statements: list[Statement]) -> list[Cell]:
    return list({statement.cell.number: statement.cell for statement in statements}.values())


def _named(cells: list[Cell]) -> str:
    if cells and cells[0].first_line:
        return "the code from line " + ", line ".join(str(cell.first_line) for cell in cells)
    return ("cells " if len(cells) > 1 else "cell ") + ", ".join(str(cell.number) for cell in cells)


def quiet_script(student: Student) -> Script:
    """All the statements that ask for no input."""
    return Script(student, [s for s in _real_statements(student.code) if not student.code.asks(s)], [])


def scripts(student: Student) -> Iterator[Script]:
    """Each way in which the notebook may hold a program that asks for input, the likeliest first.

    In a student's own kernel, only the asking cell that they ran last is the program.
    """
    seen = set()
    for script in _readings(student):
        key = (tuple(s.number for s in script.setup), tuple(s.number for s in script.body), script.function)
        if key not in seen:
            seen.add(key)
            yield script


def _real_statements(code: Code) -> list[Statement]:
    return [statement for statement in code.statements if not is_placeholder(statement.node)]


def _readings(student: Student) -> Iterator[Script]:
    code, statements = student.code, _real_statements(student.code)
    asking = [statement for statement in statements if code.asks(statement)]
    asking_cells = sorted({statement.cell.number for statement in asking})
    quiet = quiet_script(student).setup
    calm = [statement for statement in quiet if statement.cell.number not in asking_cells]

    def between(pool: list[Statement], first: int, last: int) -> list[Statement]:
        return [statement for statement in pool if first <= statement.cell.number <= last]

    for index in range(len(asking_cells))[::-1][: 1 if code.is_history else MOST_VERSIONS]:
        cell = asking_cells[index]
        body, before = between(statements, cell, cell), between(calm, 0, cell)
        if not code.is_history:  # There, a cell that was run later is usually a correction.
            yield Script(student, before, body)
        yield Script(student, calm, body)
        # A practice cell may be where the secret was drawn.
        yield Script(student, between(quiet, 0, cell - 1), body)
        for first in asking_cells[max(0, index - MOST_CELLS_JOINED + 1) : index][::-1]:
            setup = between(calm, 0, first)
            lead = Script(student, setup, between(statements, first, cell - 1))
            yield Script(student, setup, between(statements, first, cell), lead=lead)
        after = (asking_cells[index + 1 :] or [max(s.cell.number for s in statements) + 1])[0]
        yield Script(student, before, between(statements, cell, after - 1))
        # One cell, or a whole .py file, may hold a practice loop or an older version as well.
        own = between(asking, cell, cell)
        for dropped in range(1, min(len(own), MOST_VERSIONS)):
            numbers = {statement.number for statement in own[:dropped]}
            yield Script(student, before, [statement for statement in body if statement.number not in numbers])
    called = code.reachable_from(set().union(*(statement.names for statement in asking)))
    uncalled = [name for name in code.functions if name not in called and "input" in code.reachable_from({name})]
    for name in uncalled[::-1][:MOST_VERSIONS]:
        arguments = code.functions[name][-1][1].args
        if len(arguments.args) == len(arguments.defaults):
            yield Script(student, quiet, [], name)
