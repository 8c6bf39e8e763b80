"""Grades plain nbgrader test cells by running them among the student's cells, as nbgrader would."""

import ast
from collections.abc import Callable
from contextlib import AbstractContextManager

from autograder.checks.harness.requests import CallRequest, View
from autograder.checks.harness.runner import Runner
from autograder.checks.harness.runs import Run
from autograder.checks.results import StepResult
from autograder.course.assignment import Part
from autograder.notebooks.alignment import StudentNotebook
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.tutor.crashes import explain_crash
from autograder.tutor.judge import failed

OpenSession = Callable[[Code], AbstractContextManager[Runner]]
_FIRST_TEST_CELL = 1_000_000


def judge_asserts(parts: list[Part], notebook: StudentNotebook, open_session: OpenSession) -> dict[str, StepResult]:
    """Each test runs in its place. One that fails there is tried again at the end, after any correction."""
    tests = {part.cell.grade_id: _as_one_statement(part, number) for number, part in enumerate(parts)}
    own, waiting = iter(notebook.code.cells), dict(tests)
    cells = []
    for cell in notebook.cells:
        if cell.grade_id in waiting:
            cells.append(waiting.pop(cell.grade_id))
        elif notebook.is_code(cell):
            cells.append(next(own))
    results = _run(parts, Code([*cells, *waiting.values()]), open_session)
    if any(result.status != "passed" for result in results.values()) and len(waiting) < len(tests):
        for step, again in _run(parts, Code([*notebook.code.cells, *tests.values()]), open_session).items():
            results[step] = max(results[step], again, key=lambda result: result.score)
    return results


def _as_one_statement(part: Part, number: int) -> Cell:
    """A test stops at its first error. If it gets to its end, it leaves a function that gives its last value."""
    body = list(Cell(part.cell.source).statements)
    last: ast.expr = ast.Constant(None)
    if body and isinstance(final := body[-1], ast.Expr):
        body, last = body[:-1], final.value
    body += ast.parse(f"_test_{number} = lambda value=({ast.unparse(last)}): value").body
    return Cell(ast.unparse(ast.If(ast.Constant(True), body, [])), number=_FIRST_TEST_CELL + number)


def _run(parts: list[Part], code: Code, open_session: OpenSession) -> dict[str, StepResult]:
    numbers = {statement.cell.number - _FIRST_TEST_CELL: statement.number for statement in code.statements}
    with open_session(code) as session:
        skipped = session.load().skipped
        runs = [
            skipped.get(numbers[n]) or session.run(View(), [CallRequest(f"_test_{n}")])[0] for n in range(len(parts))
        ]
    own = Code([cell for cell in code.cells if cell.number < _FIRST_TEST_CELL])
    return {part.step: _result(part, run, own) for part, run in zip(parts, runs, strict=True)}


def _result(part: Part, run: Run, own: Code) -> StepResult:
    if run.ending == "returned":
        value = run.value
        # As in nbgrader, a last value from 0 up is the score, and anything else means full marks.
        score = min(value, part.points) if type(value) in (int, float) and value >= 0 else part.points
        return StepResult("passed" if score == part.points else "failed", score, part.points)
    if run.error == "NotImplementedError":
        return StepResult("not_attempted", 0, part.points, message="This has not been written yet.")
    failure = explain_crash(run, own)
    # An error's text can quote the test, so only its kind is shown.
    failure.finding.error, failure.finding.transcript = run.error if run.ending == "raised" else "", []
    if run.ending == "raised" and not failure.finding.line:
        failure.finding.mistake = None
        failure.finding.message = "Your code did not pass your instructor's test. Try it on more inputs of your own."
    result = failed([failure], part.points)
    result.hit_clock = run.ending == "time"
    return result
