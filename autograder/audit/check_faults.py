"""Finds faults in an assignment's checks: slips in their code, and listed mistakes that get the wrong message."""

import ast
import re
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyflakes.checker import Checker
from pyflakes.messages import UndefinedName

from autograder.checks.harness.requests import CallRequest, Request
from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import decode, encode
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.course.assignment import Assignment
from autograder.course.rubric import stray_items
from autograder.notebooks.code import Code
from autograder.tutor import crashes
from autograder.tutor.judge import try_cases

_OUTCOMES = ("Failure", "Unclear", "Untested", "NotAttempted")


def slips(assignment: Assignment) -> list[str]:
    paths = sorted(assignment.folder.glob("*.py")) if assignment.steps else []
    return [
        *(slip for path in paths for slip in _in_python(path)),
        *_in_test_cells(assignment),
        *stray_items(assignment),
    ]


def _in_python(path: Path) -> list[str]:
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError:  # Loading would have failed if the checks used this file.
        return []
    found = [
        f"{path}, line {message.lineno}: `{message.message_args[0]}` is not defined. Check its spelling."
        for message in Checker(tree, str(path)).messages
        if isinstance(message, UndefinedName)
    ]
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Call(ast.Name(name))) if name in _OUTCOMES:
                found.append(f"{path}, line {node.lineno}: this {name} does nothing. Put `raise` before it.")
    return found


def _in_test_cells(assignment: Assignment) -> list[str]:
    """A message for each test cell that names another step, as one that was copied may."""
    found = []
    for part in assignment.parts_of_kind("check"):
        named = re.findall(r"""\b(?:check\(|hidden_score\([^,]*,)\s*["'](\w+)["']""", part.cell.source)
        if other := next((name for name in named if name != part.step), None):
            found.append(f"{assignment.source_path}: the cell '{part.cell.grade_id}' names {other}. Write {part.step}.")
    return found


def _student(program: Callable[..., Any]) -> Student:
    def call(request: Request) -> Run:
        assert isinstance(request, CallRequest)
        try:
            return Run(encoded=encode(program(*decode(request.arguments))))
        except Exception as error:
            return Run("raised", error=type(error).__name__)

    return Student(Code([]), lambda requests, edit: list(map(call, requests)), crashes)


def misdiagnoses(step: Step) -> list[str]:
    public = copy(step)
    public.groups, public.mistakes = {}, [replace(mistake, answers=[]) for mistake in step.mistakes]
    problems = []
    for mistake in step.mistakes:
        if mistake.program is None:
            continue
        name = f"{step.name}: the mistake '{mistake.id}' ({mistake.program.__name__})"
        _, failure = try_cases(step, _student(mistake.program))
        _, in_notebook = try_cases(public, _student(mistake.program))
        if failure is None:
            problems.append(f"{name} passes. Add a case that it gets wrong.")
        elif (failure.finding.mistake, failure.finding.message) != (mistake.id, mistake.message):
            problems.append(f"{name} is told the message of '{failure.finding.mistake}'. Add a case that parts them.")
        elif in_notebook and in_notebook.finding.mistake != mistake.id:
            problems.append(
                f"{name} looks like '{in_notebook.finding.mistake}' in check(). Add an example that parts them."
            )
    return problems
