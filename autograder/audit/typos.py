"""Finds undefined names in an assignment's Python files, in branches that no answer reaches too."""

import ast

from pyflakes.checker import Checker
from pyflakes.messages import UndefinedName

from autograder.course.assignment import Assignment


def undefined_names(assignment: Assignment) -> list[str]:
    problems = []
    for path in sorted(assignment.folder.glob("*.py")) if assignment.steps else []:
        try:
            messages = Checker(ast.parse(path.read_bytes()), str(path)).messages
        except SyntaxError:  # Loading would have failed if the checks used this file.
            continue
        problems += [
            f"{path}, line {message.lineno}: `{message.message_args[0]}` is not defined. Check its spelling."
            for message in messages
            if isinstance(message, UndefinedName)
        ]
    return problems
