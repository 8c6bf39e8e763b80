"""Runs the solution on a question's trials, and fills in what each of them must give."""

import ast
import re
from dataclasses import replace
from typing import Any

from autograder.checks.against_solution.checks import replayer, request_for
from autograder.checks.against_solution.replays import setup_for, statements_of
from autograder.checks.against_solution.seals import Sealer
from autograder.checks.against_solution.spec import QuestionSpec, Trial
from autograder.checks.against_solution.trials import seen_in
from autograder.checks.harness.grids import Grid, grid_of
from autograder.checks.harness.probes import Seen
from autograder.checks.harness.requests import CallRequest, ProbeRequest, Request
from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import brief, encode, same
from autograder.checks.student import Student
from autograder.course.question_cells import plain_arguments
from autograder.grading.by_checks.expected_output import expect_output, literals_in, quoted_lines
from autograder.notebooks.cells import Cell

_TABLE_WORDS = {"a Series": "series", "a DataFrame": "data ?frame", "a dictionary": "dict|dictionary"}


class Untestable(Exception):
    """The question cannot be checked as it stands. The text says why, as a clause."""

    def __init__(self, reason: str, hit_a_limit: bool = False) -> None:
        super().__init__(reason)
        self.hit_a_limit = hit_a_limit


def is_plain(encoded: Any) -> bool:
    return "{'opaque'" not in repr(encoded)


def solve(spec: QuestionSpec, solution: Student, task: str) -> None:
    if not spec.trials and (spec.is_function or spec.marked_by == "values"):
        raise Untestable("it has nothing to try. Write a call of its function, or a variable, under Examples")
    if spec.trials and all(trial.is_hidden for trial in spec.trials):
        raise Untestable("check() would have nothing to try. Move a case up to Examples")
    spec.trials = spec.trials or [Trial()]
    others = [trial for trial in spec.trials if not _solved_as_a_call(spec, trial, solution)]
    runs = [_run(trial, request_in(spec, trial, solution), solution) for trial in others]
    tried = [(trial, run) for trial, run in zip(others, runs, strict=True) if not trial.raises]
    if spec.marked_by == "plot":
        for trial, run in tried:
            _expect_plot(spec, trial, Seen(**run.value))
    elif spec.marked_by == "values" or (tried and _shows_one_value(spec, solution, *tried[0])):
        for trial, run in tried:
            _expect_value(spec, trial, Grid(**_values_in(run)[-1]))
    else:
        if not expect_output(tried, literals_in(solution.code, _answers(spec, solution)), task):
            raise Untestable("it prints no number or word that could be compared")
        spec.quoted_lines = quoted_lines([run for _, run in tried], task)
    spec.is_kind_free = not any(_names_kind(task, trial.expected.get("kind", "")) for trial, _ in tried)
    spec.prelude, spec.is_solved = "" if spec.is_function else _prelude(spec, solution), True


def _names_kind(task: str, kind: str) -> bool:
    """Whether a task has the word for a kind of table, other than in code such as `pd.Series(`."""
    return kind in _TABLE_WORDS and bool(re.search(rf"(?i)\b({_TABLE_WORDS[kind]})\b(?!\()", task))


def request_in(spec: QuestionSpec, trial: Trial, solution: Student) -> ProbeRequest:
    if spec.is_function:
        return request_for(spec, trial)
    return replayer(spec, [trial], solution).from_scratch(statements_of(solution.code, _answers(spec, solution)[-1]))


def _answers(spec: QuestionSpec, solution: Student) -> list[Cell]:
    if cells := [
        cell for cell in solution.code.cells if cell.grade_id in spec.answers and statements_of(solution.code, cell)
    ]:
        return cells
    raise Untestable("its answer has no code that Python can read")


def _run(trial: Trial, request: Request, solution: Student) -> Run:
    run, again = (solution.run([replace(request, seed=seed)])[0] for seed in (0, 1))
    subject = f"`{trial.label}`" if trial.label else "its answer"
    if run.ending == "exited" and trial.typed:
        run.ending = "returned"
    if trial.raises and trial.raises not in (run.error, *run.error_parents):
        raise Untestable(f"{subject} raises no {trial.raises}")
    if run.ending == "waiting":
        raise Untestable(f'{subject} asks for more input. List the lines to type, as in ["3", "done"]')
    if run.ending != "returned" and not trial.raises:
        cause = f"stops with {run.error}: {run.error_text}" if run.ending == "raised" else "hits a limit"
        raise Untestable(f"{subject} {cause}".rstrip(": ."), hit_a_limit=run.ending != "raised")
    if len(run.typed) < len(trial.typed):
        raise Untestable(f"{subject} leaves `{trial.typed[len(run.typed)]}` untyped")
    if repr((run.encoded, run.screens)) != repr((again.encoded, again.screens)) or (run.draws and trial.source):
        raise Untestable("its answer is random")
    return run


def _solved_as_a_call(spec: QuestionSpec, trial: Trial, solution: Student) -> bool:
    arguments = plain_arguments(trial.code, spec.name) if spec.is_function and spec.marked_by == "values" else None
    if arguments is None or not is_plain(encode(arguments)):
        return False
    run = _run(trial, CallRequest(spec.name, encode(list(arguments))), solution)
    if not is_plain(run.encoded):
        return False
    if trial.stated and not same(ast.literal_eval(trial.stated), run.value, spec.tolerance):
        raise _disagreement(trial, brief(run.value))
    trial.call = encode([list(arguments), run.value])
    return True


def _values_in(run: Run) -> list[dict[str, Any]]:
    seen = seen_in(run)
    return seen.values or seen.stored


def _disagreement(trial: Trial, actual: str) -> Untestable:
    return Untestable(f"`{trial.source}` gives {actual}, and not {trial.stated}. Correct the answer or that line")


def _expect_value(spec: QuestionSpec, trial: Trial, grid: Grid) -> None:
    sealer = Sealer(spec.name, spec.tolerance)
    if trial.stated and sealer.difference("", sealer.sealed(grid_of(ast.literal_eval(trial.stated))), grid):
        raise _disagreement(trial, grid.text or grid.kind)
    if grid.kind == grid_of(None).kind and trial.setup and not trial.stated:
        return  # A method that is called for its effect.
    if grid.shape is None:
        raise Untestable(
            f"{f'`{trial.source}`' if trial.source else 'its result'} is {grid.kind}, which can't be compared"
        )
    trial.expected, trial.shown = vars(sealer.sealed(grid)), grid.text if spec.is_function else ""


def _expect_plot(spec: QuestionSpec, trial: Trial, seen: Seen) -> None:
    if not seen.plot:
        raise Untestable("it draws no bar chart, histogram, pie chart, line plot, scatter plot or image")
    spec.labels = {label: is_asked for label, is_asked in spec.labels.items() if label in seen.labels}
    sealer = Sealer(spec.name, spec.tolerance)
    grids = {name: vars(sealer.sealed(Grid(**grid))) for name, grid in [("plotted", seen.plotted), ("bars", seen.bars)]}
    trial.expected = {"plot": seen.plot, **grids}


def _shows_one_value(spec: QuestionSpec, solution: Student, trial: Trial, run: Run) -> bool:
    """Whether a cell's result is a value, which students may print or leave on its last line."""
    if trial.label or not _values_in(run):
        return False
    *others, last = _answers(spec, solution)[-1].statements
    match last:
        case ast.Expr(ast.Call(ast.Name("print" | "display"), [*labels, shown])):
            is_one = all(isinstance(each, ast.Constant) for each in labels) and not isinstance(shown, ast.JoinedStr)
            prints_before = any(getattr(node, "id", "") == "print" for each in others for node in ast.walk(each))
            return is_one and not prints_before and not isinstance(shown, ast.Constant)
    return not run.printed.strip()


def _prelude(spec: QuestionSpec, solution: Student) -> str:
    """Returns the given code and the other questions' answers that an answer builds on, unless it only imports."""
    names = replayer(spec, spec.trials, solution).names
    setup = setup_for(solution.code, statements_of(solution.code, _answers(spec, solution)[-1]), names)
    cells = {each.cell.grade_id for each in setup if not each.is_import}
    return "\n".join(ast.unparse(each.node) for each in setup) if cells and cells.isdisjoint(spec.answers) else ""
