"""Slips that hide a function: a near name, or a body that is not indented."""

import ast
import difflib
from collections.abc import Collection

from autograder.notebooks.code import Code
from autograder.notebooks.syntax import nodes_in
from autograder.tutor.advice.guesses import Guess, renamed


def misnamed(name: str, code: Code, steps: Collection[str]) -> Guess | None:
    """Returns the guess that a function which belongs to none of the steps is meant for `name`."""
    spare = {found.lower(): found for found in code.functions if found not in steps and code.written(found)}
    longer = [each for each in spare if set(name.lower().split("_")) < set(each.split("_"))]
    for close in difflib.get_close_matches(name.lower(), spare, cutoff=0.75) + longer:
        # A name that is nearer to another step's belongs to that step.
        if difflib.get_close_matches(close, steps, n=1, cutoff=0) == [name] and "test" not in close:
            advice = f"Your function is called `{spare[close]}`, but the task asks for `{name}`, spelled exactly so."
            statement, node = code.functions[spare[close]][-1]
            sources = {
                each.number: renamed(each, spare[close], name) for each in code.cells if spare[close] in each.source
            }
            return Guess(sources, statement.cell.number, node.lineno, "misnamed-function", advice, is_slip=True)
    return None


def return_outside(name: str, code: Code) -> Guess | None:
    """Returns the guess that the lines from the function's end to a `return` at the top level belong to it."""
    if name not in code.functions:
        return None
    statement, function = code.functions[name][-1]
    cell = statement.cell
    for later in code.statements[statement.number + 1 :]:
        if later.cell is not cell or later.is_definition:
            break
        if stray := nodes_in(later.node, ast.Return):
            advice = f"This `return` is not part of `{name}`, which ends at the first line that is not indented."
            advice += " Indent all the lines that belong to the function."
            lines = cell.python.split("\n")
            indent, outside = (
                lines[function.body[0].lineno - 1][: function.body[0].col_offset],
                slice(function.end_lineno, later.node.end_lineno),
            )
            lines[outside] = [indent + line for line in lines[outside]]
            return Guess(
                {cell.number: "\n".join(lines)}, cell.number, stray[0].lineno, "return-outside-function", advice, True
            )
    return None
