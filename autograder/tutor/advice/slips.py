"""Recognises common slips in the syntax tree, such as `=+` for `+=`, or a helper named without its brackets."""

import ast
import builtins
import re
from collections.abc import Iterator

from autograder.checks.failures import Failure, Unclear
from autograder.checks.harness.runs import Run
from autograder.checks.steps import Step
from autograder.notebooks.code import Code, Function, Statement
from autograder.tutor.advice.lookup_errors import setter_of, shrinks
from autograder.tutor.advice.scene import (
    CHANGING_METHODS,
    called_names,
    is_call,
    local_names,
    names_in,
    nodes_in,
    quoted,
)

Slip = tuple[int, str, str]  # The line, the mistake's id and the message.
_GIVE_A_COPY = ("lower", "upper", "strip", "replace", "split", "title", "capitalize", "sorted", "str", "int", "join")
_TAKE_A_FUNCTION = ("map", "filter", "iter")


def find_slip(name: str, code: Code, traced: Run) -> Failure | None:
    """Returns the first slip whose line ran in the traced call, if any."""
    ran = {(line.cell, line.line) for line in traced.trace}
    for statement, function in code.functions.get(name, []):
        for line, mistake, message in [
            *_in_lines(function, statement, traced),
            *_in_loops(function),
            *_shared_state(function, code),
        ]:
            if (statement.cell.number, line) in ran:
                return Failure(message, mistake).at(statement.cell, line)
    return None


def unreached(name: str, code: Code, traced: Run) -> str:
    """Returns a sentence if no line that adds to a result inside a loop ran, or else ""."""
    ran = {(line.cell, line.line) for line in traced.trace}
    for statement, function in code.functions.get(name, []):
        cell, loops = statement.cell, [*nodes_in(function, ast.For), *nodes_in(function, ast.While)]
        lines = {node.lineno for loop in loops for node in nodes_in(loop, ast.stmt) if _changed_by(node)}
        is_whole = (cell.number, function.lineno) in ran and not traced.trace_gap
        if is_whole and lines and not any((cell.number, line) in ran for line in lines):
            return f" In this call, line {min(lines) + (cell.first_line or 1) - 1} is never reached."
    return ""


def _changed_by(statement: ast.stmt) -> str:
    """Returns the variable that this statement updates or mutates, or ""."""
    match statement:
        case ast.AugAssign(ast.Name(name) | ast.Subscript(ast.Name(name))) | ast.Assign(
            [ast.Subscript(ast.Name(name))]
        ):
            return name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))) if method in CHANGING_METHODS:
            return name
        case ast.Assign([ast.Name(name)], ast.BinOp() as value) if name in names_in(value):
            return name
    return ""


def _shared_state(function: Function, code: Code) -> Iterator[Slip]:
    own = local_names(function) - {name for node in nodes_in(function, ast.Global) for name in node.names}
    restarted = {getattr(node.targets[0], "id", "") for node in nodes_in(function, ast.Assign) if not _changed_by(node)}
    # A dictionary that the function returns values from is a deliberate cache.
    returned = (node.value for node in nodes_in(function, ast.Return))
    restarted |= {getattr(value.value, "id", "") for value in returned if isinstance(value, ast.Subscript)}
    defaults = zip(reversed(function.args.args), reversed(function.args.defaults), strict=False)
    shared = {each.arg for each, value in defaults if isinstance(value, ast.List | ast.Dict | ast.Set)}
    for node in nodes_in(function, ast.stmt):
        name = _changed_by(node)
        if name in shared - restarted and not isinstance(node, ast.Assign):
            message = f"The default of `{name}` is made only once, so it keeps what earlier calls have put into it."
            yield node.lineno, "remembers-earlier-calls", f"{message} Start it afresh inside the function."
        if name and name not in own | restarted and (setter := setter_of(name, code)) and not setter.is_import:
            message = f"`{name}` is made outside the function, so it keeps what earlier calls have put into it."
            yield node.lineno, "remembers-earlier-calls", f"{message} Start it afresh inside the function."


def _in_lines(function: Function, statement: Statement, traced: Run) -> Iterator[Slip]:
    tried = {line for block in nodes_in(function, ast.Try) for line in block.body}  # These may only be tests.
    looped = {node for loop in ast.walk(function) if isinstance(loop, ast.For | ast.While) for node in ast.walk(loop)}
    for node in ast.walk(function):
        match node:
            case ast.Assign([target], value) if sign := re.search(
                r"= ?(\+)|=(-) ", statement.cell.text_at(node.lineno)
            ):
                if ast.unparse(value).startswith(written := sign[1] or sign[2]) and node in looped:
                    message = f"`={written}` replaces {quoted(target)} with a new value, and forgets the old one."
                    yield node.lineno, "equals-plus", f"{message} It is `{written}=` that builds on it."
            case ast.Expr(ast.Compare(_, [ast.Eq()])):
                message = "`==` only compares, so this line changes nothing. One `=` stores."
                yield node.lineno, "result-not-kept", message
            case ast.Assign(_, ast.Call(ast.Attribute(_, name))) | ast.Return(ast.Call(ast.Attribute(_, name))):
                if name in CHANGING_METHODS and node.lineno in traced.none_lines:
                    message = f"`.{name}()` makes its change in place and gives back `None`, which this line uses."
                    yield node.lineno, "keeps-result-of-method", message
            case ast.Expr() if node in tried:
                continue
            case ast.Expr(value) if isinstance(value, ast.BinOp | ast.Compare) or is_call(value, *_GIVE_A_COPY):
                message = f"{quoted(value)} works out a value, but changes nothing, and the value is not kept."
                yield node.lineno, "result-not-kept", message
            case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(str(value) | int(value)) as last]) if value:
                message = f"After `or`, {quoted(last)} stands alone, and that always counts as true."
                yield node.lineno, "or-without-comparison", f"{message} Each side needs a comparison of its own."
            case ast.If(ast.Attribute(_, name)) | ast.Compare(ast.Attribute(_, name)) if hasattr(str, name):
                yield node.lineno, "function-not-called", f"`.{name}` is called only if brackets follow it."


def _in_loops(function: Function) -> Iterator[Slip]:
    for loop in nodes_in(function, ast.For):
        blocks = [getattr(node, part, []) for node in nodes_in(loop, ast.stmt) for part in ("body", "orelse")]
        leaving = {each.lineno for block in blocks for each in block if isinstance(block[-1], ast.Break | ast.Return)}
        for line in set(shrinks(loop, loop.iter)) - leaving if isinstance(loop.iter, ast.Name) else ():
            message = f"This line takes an item out of {quoted(loop.iter)} while the loop is going through it."
            yield line, "changes-what-it-loops-over", f"{message} The rest move up, so the loop skips the next one."


def return_outside(name: str, code: Code) -> Failure | None:
    """Returns a failure if an unindented `return` follows the function."""
    if name not in code.functions:
        return None
    statement, _ = code.functions[name][-1]
    for later in code.statements[statement.number + 1 :]:
        if later.cell is not statement.cell or later.is_definition:
            break
        if stray := nodes_in(later.node, ast.Return):
            message = f"This `return` is not part of `{name}`, which ends at the first line that is not indented."
            return Failure(
                f"{message} Indent all the lines that belong to the function.", "return-outside-function"
            ).at(later.cell, stray[0].lineno)
    return None


def uncalled_helper(step: Step, code: Code, failure: Failure) -> Failure | None:
    """Returns a failure if a helper is named without brackets, which would be the cause of `failure`."""
    if step.name not in code.functions or isinstance(failure, Unclear):
        return None
    statement, function = code.functions[step.name][-1]
    variables = names_in(function, ast.Store) | {argument.arg for argument in function.args.args}
    helpers = {*step.uses, "input"} - variables
    if failure.finding.mistake:  # Override a named mistake only if the helper is never called.
        helpers -= called_names(function)
    used = _used_as_functions(function, step)
    for node in nodes_in(function, ast.Name):
        if node.id in helpers and node not in used:
            message = f"`{node.id}` without brackets is the function itself, not its result."
            message += " To call it, put brackets after its name."
            return Failure(message, "function-not-called").at(statement.cell, node.lineno)
    return None


def _used_as_functions(function: Function, step: Step) -> list[ast.expr]:
    """Returns the expressions that may rightly be functions: defaults, callees, aliases and callbacks."""
    used = [*function.args.defaults, *filter(None, function.args.kw_defaults)]
    for call in nodes_in(function, ast.Call):
        used += [call.func, *(keyword.value for keyword in call.keywords)]
        name = getattr(call.func, "id", "")
        if name in _TAKE_A_FUNCTION:
            used += call.args[:1]
        elif name and name not in step.uses and name not in vars(builtins):
            used += call.args
    called = called_names(function)
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and any(names_in(target) & called for target in node.targets):
            used += nodes_in(node.value, ast.expr)
        elif isinstance(node, ast.For | ast.comprehension) and names_in(node.target) & called:
            used += nodes_in(node.iter, ast.expr)
    return used
