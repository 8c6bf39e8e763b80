"""Notes that `check()` adds to its verdicts, about problems that a passed step would hide."""

import ast

from autograder.checks.harness.values import brief, decode, encode
from autograder.checks.steps import Step
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, is_placeholder
from autograder.notebooks.syntax import nodes_in
from autograder.tutor.live import LiveNotebook


def reminders(step: Step, notebook: LiveNotebook, mention_starter: bool) -> list[str]:
    """Returns warnings about the step's code: a leftover starter line, or a variable that shadows a function."""
    code = notebook.code
    if not step.function:
        is_about_all = mention_starter and step.name != "style"
        cells = [cell for cell in code.cells if is_about_all and _is_current(cell, code)]
        return [note for cell in cells for note in _starter_notes(cell)]
    notes = []
    for name in sorted(code.reachable_from({step.name}) & code.functions.keys()):
        notes += _starter_notes(code.functions[name][-1][0].cell) if mention_starter and code.written(name) else []
        if name in notebook.variables and not callable(value := notebook.variables[name]):
            setter = [statement for statement in code.statements if name in statement.binds][-1]
            shown = brief(decode(encode(value)), 30).replace("`", "'")
            place = "" if setter.is_definition else f" at {setter.quoted}"
            notes.append(
                f"The name `{name}` has been given the value `{shown}`{place}, so your own calls of the function will "
                "fail. Call that variable something else, and run the function's cell again."
            )
    for name in sorted(notebook.hiding & code.reachable_from({step.name})):
        problem = f"A variable called `{name}` hides Python's own `{name}()`, so your own calls will fail."
        notes.append(f"{problem} Call it something else, and run `del {name}` once.")
    return notes


def _is_current(cell: Cell, code: Code) -> bool:
    """Whether a cell is the latest version. Without ids, a later cell with its first statement replaces it."""
    start = [ast.dump(node) for node in cell.statements if not is_placeholder(node)][:1]
    later = (other for other in code.cells if other.number > cell.number)
    return bool(cell.id) or not any(start[0] in map(ast.dump, other.statements) for other in later if start)


def _starter_notes(cell: Cell) -> list[str]:
    if all(map(is_placeholder, cell.statements)):
        return []
    functions = [node for node in cell.statements if isinstance(node, ast.FunctionDef) and not is_placeholder(node)]
    statements = cell.statements + [node for function in functions for node in function.body]
    lines = [node.lineno for node in statements if nodes_in(node, ast.Raise) == [node] and is_placeholder(node)]
    return [
        f"The starter line `raise NotImplementedError()` is still at {cell.where(line)}. Delete it." for line in lines
    ]
