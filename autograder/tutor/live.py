"""The student's running kernel: the cells that it has executed, and a harness on copies of its variables."""

import ast
import builtins
import copy
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from autograder.checks.harness.harness import Harness
from autograder.checks.harness.requests import View
from autograder.checks.harness.runs import TraceLine
from autograder.checks.harness.values import brief, decode, encode
from autograder.checks.student import Student
from autograder.limits import Limits
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Statement
from autograder.notebooks.generated import own_part
from autograder.tutor import crashes
from autograder.tutor.advice.scene import called_names
from autograder.tutor.traces import shown_trace


def start_history(shell: Any) -> None:
    """Starts recording the cells that run. IPython's history won't do: nbval and others turn it off."""
    if hasattr(shell, "course_history"):
        return
    shell.course_history = [("", source) for source in shell.history_manager.input_hist_raw]
    shell.course_deleted = set()

    def record(info: Any) -> None:
        # JupyterLab and Colab each say in their own way which cell is being run. Other front ends do not.
        about = (getattr(shell, "parent_header", None) or {}).get("metadata") or {}
        id = str(about.get("cellId") or about.get("colab", {}).get("cell_id") or "")
        shell.course_deleted.update(about.get("deletedCells") or ())
        shell.course_deleted.discard(id)
        shell.course_history.append((id, info.raw_cell))

    shell.events.register("pre_run_cell", record)


def history_cells(shell: Any, answers: Mapping[str, str]) -> list[Cell]:
    """Returns the latest version of each cell, in order of running. `answers` maps cell ids to grade ids."""
    latest: dict[str, Cell] = {}
    for number, (id, source) in enumerate(shell.course_history):
        source = own_part(source)
        label = {"solution": True, "grade_id": answers[id]} if id in answers else {}
        latest.pop(source, None)
        latest.pop(id, None)
        if source.strip() and id not in shell.course_deleted:
            latest[id or source] = Cell(source, id=id, label=label, number=number, is_run=True)
    return list(latest.values())


def _all_cells_run(shell: Any) -> list[Cell]:
    """Returns every cell that ran, including those since rewritten or deleted."""
    return [Cell(own_part(source), number=number) for number, (_, source) in enumerate(shell.course_history)]


class LiveNotebook:
    """A harness on the kernel's variables, with the latest definitions recompiled so that loops can be stopped."""

    def __init__(self, shell: Any, code: Code, limits: Limits, functions: Collection[str]) -> None:
        """`code` is the history, or an edit of it. Only the variables that these `functions` can reach are copied."""
        self.code = code
        # What a cell used to define is still in the kernel, but will not be in the file that is handed in.
        gone = Code(_all_cells_run(shell)).functions.keys() - {name for each in code.statements for name in each.binds}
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
        """Returns deep copies that keep aliasing. What can't be copied, such as an open file, is left out."""
        copied = {}
        for name in (name for name in names if name in variables):
            with suppress(Exception):
                copied[name] = copy.deepcopy(variables[name], self._copied)
        return copied

    def student(self) -> Student:
        return Student(self.code, lambda requests, edit: self.harness.run(View(edit=edit), requests), crashes)


def _is_run_again(statement: Statement) -> bool:
    """Whether a check reruns this statement: an import, a definition, or the start of a `global` counter."""
    match statement.node:
        case ast.Assign([ast.Name(name)], ast.Constant()):
            nodes = (node for other in statement.cell.statements for node in ast.walk(other))
            return any(isinstance(node, ast.Global) and name in node.names for node in nodes)
    return statement.is_import or statement.is_definition


def _hidden_builtins(variables: dict[str, Any], code: Code) -> set[str]:
    """Returns the built-ins that a function calls but a variable shadows. Grading forgives those too."""
    called = {name for versions in code.functions.values() for _, each in versions for name in called_names(each)}
    return {name for name in called & variables.keys() & vars(builtins).keys() if not callable(variables[name])}


def _is_lambda(value: object) -> bool:
    return getattr(value, "__name__", "") == "<lambda>"


def trace_call(
    notebook: LiveNotebook, name: str, arguments: tuple[Any, ...], named: dict[str, Any], inputs: Iterable[object]
) -> tuple[str, list[TraceLine], str]:
    """Traces a call on copies of its arguments. Returns the call as text, its trace, and how it ended."""
    given: dict[Any, Any] = {**dict(enumerate(arguments)), **named}
    texts = [("" if isinstance(key, int) else f"{key}=") + brief(decode(encode(value))) for key, value in given.items()]
    given |= notebook.copies(given, given)
    typed = list(map(str, inputs if isinstance(inputs, list | tuple) else [inputs]))
    positional = [given.pop(index) for index in range(len(arguments))]
    run = notebook.harness.trace(name, positional, given, typed, seed=os.urandom(1)[0])
    if run.ending == "returned":
        ending = f"It returns `{brief(run.value, 200)}`."
    elif run.ending == "waiting" or (not run.line and "input" in notebook.code.reachable_from({name})):
        ending = (
            'This function asks for input. Say what to type by adding, for example, `inputs=["12", "yes"]` to `trace`.'
        )
    else:
        finding = crashes.explain_crash(run, notebook.code).finding
        ending = f"`{finding.error}`. {finding.message}" if finding.error else finding.message
    return f"{name}({', '.join(texts)})", shown_trace(run, notebook.code), ending
