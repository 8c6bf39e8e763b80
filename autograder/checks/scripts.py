"""Finds the candidate programs in a notebook of top-level code, among its drafts and practice, and plays them."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from autograder.checks.harness.requests import ScriptRequest
from autograder.checks.harness.runs import Run
from autograder.checks.name_flow import changes, needs, supplied
from autograder.checks.revisions import is_outdated
from autograder.checks.student import Student
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Statement, is_placeholder
from autograder.text import in_backticks

MOST_VERSIONS = 6
_PRACTICE_ANSWER = "19"

CellTest = Callable[[Cell], bool]


@dataclass
class Script:
    """A candidate program: `setup` runs first, skipping what fails, then `body`, then a call of `function`.

    If the body joins several cells that ask for input, `lead` is the same script without the last of them.
    """

    student: Student
    setup: list[Statement]
    body: list[Statement]
    function: str = ""
    lead: "Script | None" = field(default=None, repr=False)
    setup_answer: str = ""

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
        return ScriptRequest(
            setup, body, self.function, self.setup_answer, inputs=inputs, as_player=True, seed=seed, luck=luck
        )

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

    @property
    def cells(self) -> list[Cell]:
        """The cells that hold its `statements`."""
        return _cells(self.statements)

    def report(self) -> None:
        """Tells the student which cells were graded, and marks them for the feedback page."""
        played = self.cells or _cells(self.setup)
        before = [cell for cell in _cells(self.setup) if cell not in played]
        note = ("Played " if self.student.code.is_history else "Graded ") + self._named(played)
        note += f", by calling `{self.function}()`" if self.function else ""
        note += f", after running {self._named(before)}" if before else ""
        self.student.notes.append(note + (f" and typing {self.setup_answer} there." if self.setup_answer else "."))
        shown = sorted([*before[-4:], *played], key=lambda cell: cell.number)
        self.student.graded_lines = [(cell.number, 1, cell.source.count("\n") + 1) for cell in shown]

    def _named(self, cells: list[Cell]) -> str:
        code, run = self.student.code, {statement.number for statement in self.setup + self.body}
        partly = {s.cell.number for s in _real_statements(code) if s.number not in run}
        names = [_name(cell, code) + (" (in part)" if cell.number in partly else "") for cell in cells]
        if code.is_history:
            return ", ".join(names)
        if cells and cells[0].first_line:
            return "the code from line " + ", line ".join(names)
        return ("cells " if len(cells) > 1 else "cell ") + ", ".join(names)


def _cells(statements: list[Statement]) -> list[Cell]:
    return list({statement.cell.number: statement.cell for statement in statements}.values())


def _name(cell: Cell, code: Code) -> str:
    """Returns a cell's label. In a kernel it quotes a line too, since the cell's number changes with each run."""
    if not code.is_history:
        return str(cell.first_line or cell.number)
    lines = [line.strip() for line in cell.source.splitlines() if line.partition("#")[0].strip()]
    line = max(lines, key=lambda line: ("input(" in line, "import " not in line))
    return f"cell [{cell.number}] with {in_backticks(line, 50)}"


def quiet_script(student: Student, prepares: CellTest = lambda cell: True) -> Script:
    """Returns a script of the statements that ask for no input. `prepares` works as in `scripts`."""
    quiet = [s for s in _real_statements(student.code) if not student.code.asks(s)]
    wanted = {cell.number for cell in _cells(quiet) if prepares(cell)}
    return Script(student, supplied(student.code, _within(quiet, wanted), [], quiet), [])


def scripts(student: Student, prepares: CellTest = lambda cell: True) -> Iterator[Script]:
    """Yields each candidate program that asks for input, the likeliest first.

    Cells that fail `prepares` are run before the program only where it would otherwise lack a name.
    """
    seen = set()
    for script in _Readings(student, prepares):
        # Scripts that differ only in their setup's prints count as duplicates.
        setup = [s.number for s in script.setup if s.binds or "print" not in s.names]
        key = (tuple(setup), tuple(s.number for s in script.body), script.function)
        if key not in seen:
            seen.add(key)
            yield script


def _real_statements(code: Code) -> list[Statement]:
    return [statement for statement in code.statements if not is_placeholder(statement.node)]


def _within(statements: list[Statement], cells: Iterable[int]) -> list[Statement]:
    numbers = set(cells)
    return [statement for statement in statements if statement.cell.number in numbers]


class _Readings:
    """Generates the candidate scripts. Its methods refer to cells by number."""

    def __init__(self, student: Student, prepares: CellTest) -> None:
        self.student, self.code = student, student.code
        self.cells: dict[int, list[Statement]] = {}
        self.quiet: list[Statement] = []
        self.asking: list[Statement] = []
        for statement in _real_statements(self.code):
            self.cells.setdefault(statement.cell.number, []).append(statement)
            (self.asking if self.code.asks(statement) else self.quiet).append(statement)
        self.asking_cells = {statement.cell.number for statement in self.asking}
        self.preparing = {cell.number for cell in _cells(self.quiet) if prepares(cell)}

    def __iter__(self) -> Iterator[Script]:
        current = [cell for cell in _cells(self.asking)[::-1] if not is_outdated(self.code, cell)]
        current.sort(key=lambda cell: not cell.is_answer)
        # However many scratch cells follow it, the longest cell may be the program.
        longest = sorted(current[MOST_VERSIONS:], key=lambda cell: len(cell.source))[-1:]
        for cell in current[:MOST_VERSIONS] + longest:
            yield from self._around(cell.number)
        yield from self._uncalled()

    def _around(self, cell: int) -> Iterator[Script]:
        """Yields the scripts that play this cell, with different choices of setup and neighbours."""
        body, followers = self.cells[cell], self._followers([cell])
        others = [number for number in self.cells if number != cell and number not in followers]
        earlier = [number for number in others if number < cell or self.code.is_history]
        alone, joined = self._script(earlier, [cell]), list(self._joined(earlier, cell))
        lacking = needs(self.code, alone.setup + body)
        for script in joined:
            if script.lead and lacking & changes(script.lead.body):
                yield script
                # The earlier cell may be mere practice, which happens to leave the game a starting value.
                setup = sorted(script.setup + script.lead.body, key=lambda statement: statement.number)
                yield Script(self.student, setup, body, setup_answer=_PRACTICE_ANSWER)
        yield alone
        yield self._script(others, [cell])
        # A practice cell may be where the variables were set, and a later scratch cell may have changed them.
        spare = _within(self.quiet, earlier)
        for setup in (_within(spare, self.preparing), [s for s in spare if s.cell.is_answer]):
            yield Script(self.student, supplied(self.code, setup, body, spare), body)
        yield from joined
        yield self._script(earlier, [cell, *followers])
        # One cell, or a whole .py file, may hold a practice loop or an older version as well.
        own = [statement.number for statement in _within(self.asking, [cell])]
        for dropped in range(1, min(len(own), MOST_VERSIONS)):
            yield Script(self.student, alone.setup, [s for s in body if s.number not in own[:dropped]])

    def _script(self, before: list[int], played: list[int]) -> Script:
        spare = _within(self.quiet, set(before) - set(played))
        body = [statement for number in played for statement in self.cells[number]]
        setup = _within(spare, self.preparing - self.asking_cells)
        return Script(self.student, supplied(self.code, setup, body, spare), body)

    def _followers(self, played: list[int]) -> list[int]:
        """Returns the cells below these that use their variables, up to the next cell that asks for input."""
        found = []
        left = changes([statement for number in played for statement in self.cells[number]])
        for number in (number for number in self.cells if number > played[-1]):
            if number in self.asking_cells:
                break
            if left & needs(self.code, self.cells[number]):
                found.append(number)
                left |= changes(self.cells[number])
        return found

    def _joined(self, earlier: list[int], cell: int) -> Iterator[Script]:
        """Yields scripts that play the cell after one or two earlier input cells whose variables it uses."""
        leads: list[int] = []
        wanted = needs(self.code, self.cells[cell])
        for number in reversed(earlier):
            if len(leads) < 2 and wanted & changes(self.cells[number]):
                wanted |= needs(self.code, self.cells[number])
                if number in self.asking_cells:
                    leads.insert(0, number)
        for first in filter(None, (leads[1:], leads, leads[:1])):
            played = [n for lead in first for n in (lead, *self._followers([lead])) if n in earlier]
            script = self._script(earlier, [*played, cell])
            script.lead = Script(self.student, script.setup, _within(script.body, played))
            yield script

    def _uncalled(self) -> Iterator[Script]:
        """Yields a script for each function that asks for input but is never called."""
        code = self.code
        called = code.reachable_from(set().union(*(statement.names for statement in self.asking)))
        uncalled = [name for name in code.functions if name not in called and "input" in code.reachable_from({name})]
        for name in uncalled[::-1][:MOST_VERSIONS]:
            definition, function = code.functions[name][-1]
            if len(function.args.args) == len(function.args.defaults):
                call = Statement(-1, definition.cell, ast.parse(f"{name}()").body[0])
                setup = _within(self.quiet, self.preparing | {definition.cell.number})
                yield Script(self.student, supplied(code, setup, [call], self.quiet), [], name)
