"""Tells the student on which lines a change is known to work, and of what kind it is, but never the change."""

import ast
import difflib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

from autograder.checks.harness.requests import CodeEdit
from autograder.checks.results import Repair, StepResult
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Function, Statement
from autograder.notebooks.syntax import nodes_in
from autograder.tutor.advice.checked_advice import played_statements
from autograder.tutor.judge import judge
from autograder.tutor.repair.dialogue_search import DialogueSearch
from autograder.tutor.repair.edits import Editor
from autograder.tutor.repair.rows import CELL, Rows, as_function, rows_of, students_text
from autograder.tutor.repair.search import FEWEST_CASES, Abandoned, Search
from autograder.tutor.repair.statement_edits import Edit
from autograder.tutor.side_effects import may_hang, may_have_side_effects
from autograder.tutor.traces import explained_failures, find_run

_SAID_IN_FULL = ("return-outside-function", "starter-left-in")
_MAY_BE_RIGHT = "other-wording"  # An edit could match the solution's words by turning a right comparison round.
_MOST_ROWS, _MOST_DIALOGUE_ROWS, _MOST_SUSPECTS = 30, 60, 2
_MOST_PARTIAL_LINES = 2
_COUNTS = {2: "Two", 3: "Three"}


@dataclass
class Suspect:
    """A function or a cell that may hold the fault, with the search that can judge its edits."""

    cell: Cell
    function: Function
    rows: Rows = field(init=False)
    search: Search | DialogueSearch = field(init=False)

    def source(self, edited: Rows) -> str:
        return students_text(edited, self.rows, self.function, self.cell.python)

    def start_search(self) -> bool:
        """Whether the fault shows again in the unedited rows. Without that, no edit can be judged."""
        try:
            self.search.start(self.rows)
        except Abandoned:
            return False
        return True


@dataclass
class LineFinder:
    """Searches for small edits that make a failed step pass. `graded` is the definition that was judged.

    `regrade(code)` judges all the steps on a version of the notebook. Top-level code gets no line without it.
    """

    result: StepResult
    step: Step
    student: Student
    graded: Statement | None = None
    regrade: Callable[[Code], Mapping[str, StepResult]] | None = None

    def add_checked_line(self) -> None:
        for suspect in self.suspects():
            if edits := self.small_edits(suspect):
                return self.report(suspect, edits)

    def small_edits(self, suspect: Suspect, lender: Function | None = None) -> list[Edit]:
        """Returns the edits that mend a suspect, if any. `lender` is a right version of it, in the student's names."""
        if not suspect.start_search():
            return []
        # Steps about one program often fail by one fault.
        memory = {} if self.step.function else self.student.memory
        for_all = LineFinder, suspect.cell.number
        key = for_all if for_all in memory else (*for_all, self.result.findings[0].message)
        edits: list[Edit] | None = memory.get(key)
        with suppress(Abandoned):
            if edits is None or (edits and not suspect.search.credit(edits[-1].rows)):
                edits = memory[key] = suspect.search.repair(suspect.rows, Editor(suspect.function, lender))
            if edits and not self.step.function and suspect.search.credit(edits[-1].rows) == 1:
                memory[for_all] = edits  # They mend every step, whatever its finding.
            return edits
        return []

    def suspects(self) -> list[Suspect]:
        result, step = self.result, self.step
        written = {*_SAID_IN_FULL, _MAY_BE_RIGHT, *(mistake.id for mistake in step.mistakes)}
        if (result.status != "failed" and not result.unconfirmed) or written.intersection(result.mistakes):
            return []
        has_call = bool(step.cases and result.findings and result.findings[0].call)
        if not result.findings or (has_call and len(step.cases) + len(step.derived) < FEWEST_CASES):
            return []
        suspects = self._places()[:_MOST_SUSPECTS]
        for suspect in suspects:
            suspect.rows, suspect.search = rows_of(suspect.function), self._search(suspect, has_call)
        return [each for each in suspects if 1 < len(each.rows) <= (_MOST_ROWS if has_call else _MOST_DIALOGUE_ROWS)]

    def report(self, suspect: Suspect, edits: list[Edit]) -> None:
        cell, name = suspect.cell, suspect.function.name
        line = min(edit.line for edit in edits)
        self.result.repair = make_repair(cell, line, suspect.source(suspect.rows), suspect.source(edits[-1].rows))
        self.say(_in_words(edits, cell, "" if name in (self.step.name, CELL) else f" of `{name}`"))

    def say(self, sentence: str) -> None:
        self.result.findings[0].checked_line = sentence
        self.result.message += f" {sentence}"

    def _places(self) -> list[Suspect]:
        """Returns the step's function or the cells that were played, and then the student's helpers."""
        code, step = self.student.code, self.step
        runs = (find_run(failure, self.student) for failure in explained_failures(self.result, self.student))
        played = [] if step.function else played_statements(next(filter(None, runs), ([], None))[0], code)
        names = code.reachable_from({step.name}.union(*(each.names for each in played)))
        if may_have_side_effects(code, names) or may_hang(code, names):
            return []
        if not step.function:
            cells = {each.cell.number: each.cell for each in played}.values()
            by_size = sorted(cells, key=lambda cell: -len(cell.python))
            return [Suspect(cell, as_function(cell.statements)) for cell in by_size[:1]]
        own = [pair for pair in code.functions.get(step.name, []) if self.graded in (None, pair[0])][-1:]
        helpers = sorted(names & code.functions.keys() - {step.name, *step.uses, *self.student.trusted})
        found = own + [code.functions[name][-1] for name in helpers]
        return [Suspect(holder.cell, node) for holder, node in found if not nodes_in(node, ast.Yield)]

    def _search(self, suspect: Suspect, has_call: bool) -> Search | DialogueSearch:
        number, is_cell = suspect.cell.number, suspect.function.name == CELL

        def passes(rows: Rows) -> bool:
            try:
                return (
                    judge(self.step, self.student.edited(CodeEdit(suspect.source(rows), number)), 1).status == "passed"
                )
            except (LookupError, ValueError, TypeError, AttributeError, AssertionError):
                return False  # The author's checks were not written with this edit in mind.

        if has_call:
            return Search(self.step, self.student, number, passes)
        credit = partial(self._credit, suspect) if is_cell else passes
        return DialogueSearch(self.step, self.student, CodeEdit("", number, is_cell), self._suspicion(suspect), credit)

    def _credit(self, suspect: Suspect, rows: Rows) -> float:
        """Returns the share of all points that an edited cell earns, or 0 if this step fails or another loses."""
        if not self.regrade:
            return 0
        code = self.student.code
        source = suspect.source(rows)
        if (key := (Code, suspect.cell.number, source)) not in self.student.memory:
            self.student.memory[key] = self.regrade(code.edited({suspect.cell.number: source}))
        before, after = self.regrade(code), self.student.memory[key]
        if after[self.step.name].status != "passed" or any(after[each].score < before[each].score for each in before):
            return 0
        share = fmean(each.score / each.max_score if each.max_score else 1 for each in after.values())
        # While other steps fail, an edit may only dodge this one's checks. Then it is large, or the game still crashes.
        is_large = len({row.line for row in set(rows) ^ set(suspect.rows)}) > _MOST_PARTIAL_LINES
        crashes = any(finding.error for each in after.values() for finding in each.findings)
        return 0 if share < 1 and (is_large or crashes) else share

    def _suspicion(self, suspect: Suspect) -> dict[int, float]:
        """Scores the lines that the findings point at, and those that the failing dialogue ran last."""
        cell, findings = suspect.cell, self.result.findings
        ran = [line.line - (cell.first_line or 1) + 1 for line in findings[0].trace if line.cell == cell.number]
        suspicion = dict.fromkeys(ran, 0.3) | dict.fromkeys(ran[-8:], 0.6)
        return suspicion | {each.line: 1.6 for each in findings if each.cell == cell.number}


def make_repair(cell: Cell, line: int, old: str, new: str) -> Repair:
    change = (each for each in difflib.ndiff(old.split("\n"), new.split("\n")) if each[0] in "-+")
    return Repair(cell.position or cell.number, line, new, "\n".join(change))


def line_in_words(cell: Cell, line: int) -> str:
    return f"One small change on line {shown_number(cell, line)} makes this work."


def shown_number(cell: Cell, line: int) -> int:
    return line + (cell.first_line or 1) - 1


def quoted_line(cell: Cell, line: int) -> str:
    """Returns a sentence that quotes the line, since a cell does not show its line numbers."""
    return f"Line {shown_number(cell, line)} is {cell.excerpt(line)}."


def _in_words(edits: list[Edit], cell: Cell, owner: str) -> str:
    kinds: dict[int, dict[str, None]] = {}
    for edit in sorted(edits, key=lambda edit: edit.line):
        kinds.setdefault(edit.line, {})[edit.kind] = None
    first, *others = [(f"line {shown_number(cell, line)}{owner}", " and ".join(each)) for line, each in kinds.items()]
    if len(edits) == 1:
        words = f"One small change on {first[0]} makes this work. It is about {first[1]}."
    elif not others:
        words = f"{_COUNTS[len(edits)]} small changes on {first[0]} make this work. They are about {first[1]}."
    else:
        words = f"{_COUNTS[len(edits)]} small changes make this work. On {first[0]} it is about {first[1]}"
        words += "".join(f", and on {place} about {kind}" for place, kind in others) + "."
    return " ".join([words, *(quoted_line(cell, line) for line in kinds)])
