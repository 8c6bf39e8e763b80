"""The code in a student's kernel as a `Student`, on copies of their variables."""

import ast
import builtins
import copy
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from autograder.checks.harness.harness import Harness
from autograder.checks.harness.requests import View
from autograder.checks.student import Student
from autograder.limits import Limits
from autograder.notebooks.code import Code, Statement
from autograder.tutor import crashes
from autograder.tutor.history import all_that_ran, history_cells


class LiveNotebook:
    """The variables as they are now, with the latest definitions recompiled so that loops can be stopped."""

    def __init__(self, shell: Any, answers: Mapping[str, str], limits: Limits, functions: Collection[str]) -> None:
        """Only what these `functions` can reach is copied."""
        self.code = code = Code(history_cells(shell, answers), is_history=True)
        # What a cell used to define is still in the kernel, but will not be in the file that is handed in.
        gone = Code(all_that_ran(shell)).functions.keys() - {name for each in code.statements for name in each.binds}
        self.variables = {
            name: value
            for name, value in shell.user_ns.items()
            if not name.startswith("_") and name not in ("In", "Out", "input", *gone)
        }
        # A name that now holds a lambda is left as it is.
        lambdas = {name for name, value in self.variables.items() if callable(value) and _is_lambda(value)}
        self.defined = {
            name for name, value in self.variables.items() if callable(value) and name not in code.functions
        } | lambdas
        self._copied: dict[int, Any] = {}
        self.hiding = _hidden_builtins(self.variables, code)
        again = [s.number for s in code.statements if _is_run_again(s) and lambdas.isdisjoint(s.callables)]
        names = self.variables | self.copies(self.variables, code.reachable_from(set(functions)))
        self.harness = Harness(code.sources, limits)
        self.harness.load(again, {name: value for name, value in names.items() if name not in self.hiding})

    def copies(self, variables: dict[Any, Any], names: Collection[Any]) -> dict[Any, Any]:
        """Two names for one list stay so. What can't be copied, such as an open file, is left out."""
        copied = {}
        for name in (name for name in names if name in variables):
            with suppress(Exception):
                copied[name] = copy.deepcopy(variables[name], self._copied)
        return copied

    def student(self, edited: str = "") -> Student:
        return Student(self.code, lambda requests: self.harness.run(View(edited=edited), requests), crashes)


def _is_run_again(statement: Statement) -> bool:
    """A `global` counter beside its function is put back too, as in grading: trial calls may have moved it."""
    match statement.node:
        case ast.Assign([ast.Name(name)], ast.Constant()):
            nodes = (node for other in statement.cell.statements for node in ast.walk(other))
            return any(isinstance(node, ast.Global) and name in node.names for node in nodes)
    return statement.is_import or statement.is_definition


def _hidden_builtins(variables: dict[str, Any], code: Code) -> set[str]:
    """Those that a function calls, though a trial has given the name to a value. Grading forgives that too."""
    functions = [function for versions in code.functions.values() for _, function in versions]
    called = {
        getattr(node.func, "id", "") for each in functions for node in ast.walk(each) if isinstance(node, ast.Call)
    }
    return {name for name in called & variables.keys() & vars(builtins).keys() if not callable(variables[name])}


def _is_lambda(value: object) -> bool:
    return getattr(value, "__name__", "") == "<lambda>"
