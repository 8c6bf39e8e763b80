"""Right answers that can lend their lines: how they are stored, chosen, and put into a student's names."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from autograder.checks.steps import Step
from autograder.course.answers import answer_cells, read_answers
from autograder.course.assignment import Assignment
from autograder.errors import CourseError
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Function
from autograder.notebooks.syntax import nodes_in, parse
from autograder.tutor.advice.scene import called_names, local_names
from autograder.tutor.repair.rows import CELL, as_function

Lenders = Mapping[str, Sequence[str]]  # Sources made by `anonymous`, by the name of their step or function.
MOST_LENDERS = 12
_LONGEST = 3000
_VARIABLE = re.compile(r"v\d+")
_MODULES = {"random", "math", "string", "collections", "itertools"}


def anonymous(function: Function) -> str:
    """Returns a function without its writer's comments, docstring and variable names, or "" if it is too long."""
    return _anonymous(ast.unparse(function))


@lru_cache(maxsize=1024)  # Many right answers are alike.
def _anonymous(source: str) -> str:
    plain = _parsed(source)
    _rename(plain, {name: f"v{number}" for number, name in enumerate(_variables(plain))})
    plain.body = plain.body[bool(ast.get_docstring(plain)) :] or [ast.Pass()]
    text = ast.unparse(plain)
    return text if len(text) < _LONGEST else ""


def nearest(own: str, sources: Iterable[str]) -> list[str]:
    """Returns the sources that are most like `own`. Their order does not depend on that of `sources`."""

    def distance(source: str) -> tuple[float, str]:
        ours, theirs = _phrases(own), _phrases(source)
        return len(ours ^ theirs) / len(ours | theirs), source

    return sorted(set(filter(None, sources)), key=distance)[:MOST_LENDERS]


@lru_cache(maxsize=8192)
def _phrases(source: str) -> frozenset[tuple[str, ...]]:
    tokens = _tokens(_VARIABLE.sub("v", source))
    return frozenset(zip(tokens, tokens[1:], tokens[2:], strict=False))


def _tokens(source: str) -> list[str]:
    return re.findall(r"\w+|\S", re.sub(r"'[^']* [^']*'", "text", source))


def in_names_of(own: Function, source: str) -> Function:
    """Returns the lender with each variable named as the student's that is used most like it."""
    lender = _parsed(source)
    names = {theirs.arg: ours.arg for theirs, ours in zip(lender.args.args, own.args.args, strict=False)}
    theirs, ours = _uses(lender), _uses(own)
    pairs = [((theirs[one] & ours[other]).total(), one, other) for one in theirs for other in ours]
    for shared, one, other in sorted(pairs, key=lambda pair: -pair[0]):
        if shared and one not in names and other not in names.values():
            names[one] = other
    spare = (name for number in range(1, 999) if (name := f"extra_{number}") not in ours)
    _rename(lender, {name: names.get(name) or next(spare) for name in theirs})
    lender.name = own.name
    return lender


def _parsed(source: str) -> Function:
    (function,) = parse(source)
    assert isinstance(function, Function)
    return function


def _variables(function: Function) -> list[str]:
    """Returns the function's own variables in order. Top-level code also has those that earlier cells set."""
    names = sorted(nodes_in(function, ast.Name), key=lambda node: (node.lineno, node.col_offset))
    others = called_names(function) | vars(builtins).keys() | _MODULES
    own = {node.id for node in names} - others if function.name == CELL else local_names(function)
    parameters = [node.arg for node in nodes_in(function, ast.arg)]
    return list(dict.fromkeys([*parameters, *(node.id for node in names if node.id in own)]))


def _uses(function: Function) -> dict[str, Counter[tuple[object, ...]]]:
    """Returns, for each variable, the tokens that stand around it."""
    found: dict[str, Counter[tuple[object, ...]]] = {name: Counter() for name in _variables(function)}
    for line in ast.unparse(function).split("\n"):
        tokens = ["", "", "", *_tokens(line), "", "", ""]
        blind = ["v" if token in found else token for token in tokens]
        for at in (at for at, token in enumerate(tokens) if token in found):
            spans = [(1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (0, 3)]
            found[tokens[at]].update((before, *blind[at - before : at + after + 1]) for before, after in spans)
    return found


def _rename(function: Function, names: Mapping[str, str]) -> None:
    for node in ast.walk(function):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg, node.annotation = names.get(node.arg, node.arg), None


def lendable(step: Step, code: Code) -> Function | None:
    """Returns the step's function or, for a step about top-level code, the longest cell that may hold its answer."""
    if step.function:
        return next(reversed(code.written(step.name)), None)
    cells = [each.cell for each in code.statements if each.cell.grade_id == step.name or code.asks(each)]
    own = [cell for cell in cells if cell.grade_id == step.name] or [cell for cell in cells if cell.is_answer] or cells
    return as_function(max(own, key=lambda cell: len(cell.python)).statements) if own else None


def listed_lenders(assignment: Assignment, step: Step) -> list[str]:
    """Returns the solution's answer to a step, and then those in answers.toml that pass it."""
    versions = [assignment.solution]
    with suppress(CourseError):  # The audit reports a fault in that file.
        for answer in read_answers(assignment).answer:
            if step.name not in [*answer.fails, *answer.needs_review] and (answer.cells or answer.edit):
                cells = answer_cells(assignment, answer).items()
                versions.append(Code([Cell(text, label={"solution": True, "grade_id": id}) for id, text in cells]))
    functions = filter(None, (lendable(step, code) for code in versions))
    return list(dict.fromkeys(filter(None, map(anonymous, functions))))
