"""Runs each listed mistake through the checks, with the hidden cases and without."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

from autograder.checks.harness.requests import CallRequest, Request
from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import decode, encode
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.notebooks.code import Code
from autograder.tutor import crashes
from autograder.tutor.cases import try_cases


def _student(program: Callable[..., Any]) -> Student:
    def call(request: Request) -> Run:
        assert isinstance(request, CallRequest)
        try:
            return Run(encoded=encode(program(*decode(request.arguments))))
        except Exception as error:
            return Run("raised", error=type(error).__name__)

    return Student(Code([]), lambda requests: list(map(call, requests)), crashes)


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
