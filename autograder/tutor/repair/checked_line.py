"""Tells the student on which line a change is known to work, and of what kind it is, but never the change."""

import ast
import difflib
from collections.abc import Callable

from autograder.checks.results import Repair, StepResult
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Function, Statement
from autograder.tutor.advice.scene import nodes_in
from autograder.tutor.judge import judge
from autograder.tutor.repair.edits import Editor
from autograder.tutor.repair.rows import Rows, rows_of, students_text
from autograder.tutor.repair.search import Abandoned, Search
from autograder.tutor.repair.statement_edits import Edit

FEWEST_CASES = 8  # With fewer, an edit may pass them all by luck.
_SAID_IN_FULL = ("return-outside-function", "starter-left-in")
_MOST_ROWS, _MOST_FUNCTIONS = 30, 2
_UNSAFE = {"open", "exec", "eval", "input", "__import__", "get_ipython", "write"}
_PURE_MODULES = {"bisect", "collections", "copy", "fractions", "functools", "heapq", "itertools", "math", "operator"}
_PURE_MODULES |= {"random", "re", "statistics", "string", "typing"}


def add_checked_line(
    result: StepResult,
    step: Step,
    student: Student,
    with_edit: Callable[[str], Student],
    solution: Code | None = None,
    statement: Statement | None = None,
) -> None:
    """Searches for a small edit that makes a failed step pass, and adds it to the result.

    `with_edit(source)` returns the student with that function replaced. `statement` is the graded definition.
    """
    written = {*_SAID_IN_FULL, *(mistake.id for mistake in step.mistakes)}
    if (
        (result.status != "failed" and not result.unconfirmed)
        or not result.findings
        or not result.findings[0].call
        or written.intersection(result.mistakes)
    ):
        return
    if (
        not step.cases
        or len(step.cases) + len(step.derived) < FEWEST_CASES
        or not _is_harmless(step.name, student.code)
    ):
        return
    for holder, function in _suspects(step, student, statement):
        lender = next(reversed(solution.written(function.name)), None) if solution else None
        if found := _search(step, student, with_edit, holder.cell, function, lender):
            result.repair, edits = found
            owner = "" if function.name == step.name else f" of `{function.name}`"
            result.findings[0].checked_line = _in_words(edits, (holder.cell.first_line or 1) - 1, owner)
            result.message += f" {result.findings[0].checked_line}"
            return


def _search(
    step: Step,
    student: Student,
    with_edit: Callable[[str], Student],
    cell: Cell,
    function: Function,
    lender: Function | None,
) -> tuple[Repair, list[Edit]] | None:
    def source(edited: Rows) -> str:
        return students_text(edited, rows, function, cell.python)

    rows = rows_of(function)
    if not 1 < len(rows) <= _MOST_ROWS:
        return None
    search = Search(step, student, lambda edited: _passes(step, with_edit, source(edited)))
    try:
        edits = search.repair(rows, Editor(function, lender), cell.number)
    except Abandoned:
        return None
    if not edits:
        return None
    repaired = source(edits[-1].rows)
    lines = difflib.ndiff(source(rows).split("\n"), repaired.split("\n"))
    change = "\n".join(line for line in lines if line[0] in "-+")
    return Repair(cell.position or cell.number, min(edit.line for edit in edits), repaired, change), edits


def _passes(step: Step, with_edit: Callable[[str], Student], source: str) -> bool:
    try:
        return judge(step, with_edit(source), 1).status == "passed"
    except Exception:  # The author's checks were not written with this edit in mind.
        return False


def _is_harmless(name: str, code: Code) -> bool:
    """Whether the function uses no files, input or impure modules, so that random edits are safe to run."""
    foreign = {bound for _, package, bound in code.imports if package not in _PURE_MODULES}
    return "*" not in foreign and code.reachable_from({name}).isdisjoint(foreign | _UNSAFE)


def _suspects(step: Step, student: Student, graded: Statement | None) -> list[tuple[Statement, Function]]:
    """Returns the functions to edit: the step's own, and then the student's helpers."""
    code = student.code
    own = [pair for pair in code.functions.get(step.name, []) if graded in (None, pair[0])][-1:]
    names = sorted(code.reachable_from({step.name}) & code.functions.keys() - {step.name, *step.uses, *student.trusted})
    found = own + [code.functions[name][-1] for name in names]
    return [(holder, node) for holder, node in found if not nodes_in(node, ast.Yield)][:_MOST_FUNCTIONS]


def _in_words(edits: list[Edit], offset: int, owner: str) -> str:
    first, *others = sorted(edits, key=lambda edit: edit.line)
    place = f"line {first.line + offset}{owner}"
    if not others:
        return f"One small change on {place} makes this work. It is about {first.kind}."
    (second,) = others
    if second.line == first.line:
        kinds = " and ".join(dict.fromkeys([first.kind, second.kind]))
        return f"Two small changes on {place} make this work. They are about {kinds}."
    changes = (
        f"The one on {place} is about {first.kind}, and the one on line {second.line + offset} about {second.kind}."
    )
    return f"Two small changes make this work. {changes}"
