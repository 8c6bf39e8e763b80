"""The line where a run crashed with the values of its expressions, and helpers for syntax trees."""

import ast
import operator
from collections.abc import Iterator
from typing import Any

from autograder.checks.failures import UNSET
from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import Opaque, brief, decode
from autograder.notebooks.code import Code
from autograder.notebooks.syntax import Node, names_in, nodes_in, statements_by_line

Advice = tuple[str | None, str]  # The mistake's id, and the message.

OPERATORS: dict[type[ast.AST], Any] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv},
    **{ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod},
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
}
CHANGING_METHODS = {"append", "extend", "insert", "remove", "sort", "reverse", "clear", "add", "update", "shuffle"}
_HARMLESS = {"len": len, "str": str, "int": int, "list": list, "abs": abs, "sum": sum, "sorted": sorted}
_KINDS = {
    "bool": "True or False",
    "int": "a number",
    "float": "a number",
    "str": "a string",
    "list": "a list",
    "tuple": "a tuple",
    "dict": "a dictionary",
    "set": "a set",
    "NoneType": "`None`",
    "function": "a function",
    "builtin_function_or_method": "a function",
}


def kind_named(name: str) -> str:
    return _KINDS.get(name, f"a `{name}` object")


def type_name(value: Any) -> str:
    return value.kind if isinstance(value, Opaque) else type(value).__name__


def kind_of(value: Any) -> str:
    return kind_named(type_name(value))


def local_names(function: ast.AST) -> set[str]:
    return names_in(function, ast.Store) | {node.arg for node in nodes_in(function, ast.arg)}


def called_names(root: ast.AST) -> set[str]:
    return {call.func.id for call in nodes_in(root, ast.Call) if isinstance(call.func, ast.Name)}


def is_call(node: ast.AST | None, *names: str) -> bool:
    """Whether this calls a function or a method with one of these names."""
    return isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in names


def quoted(node: ast.AST) -> str:
    text = ast.unparse(node).replace("`", "'")
    return f"`{text}`" if len(text) <= 50 else f"`{text[:22]} … {text[-22:]}`"


def shown(value: Any) -> str:
    return "`" + brief(value, 40).replace("`", "'") + "`"


def enclosing(code: Code, cell: int, line: int) -> list[ast.stmt]:
    """Returns the statements that contain a line, outermost first."""
    found = code.cell(cell)
    nodes = [node for top in found.statements for node in nodes_in(top, ast.stmt)] if found else []
    return [node for node in nodes if node.lineno <= line <= (node.end_lineno or 0)]


class Scene:
    def __init__(self, run: Run, code: Code) -> None:
        self.run, self.code, self.text = run, code, run.error_text
        self.around = enclosing(code, run.cell, run.line)
        self.function = next((node for node in reversed(self.around) if isinstance(node, ast.FunctionDef)), None)
        cell = code.cell(run.cell)
        self.statement = statements_by_line(cell.statements).get(run.line) if cell else None
        self._variables = {name: decode(value) for name, value in run.variables.items()}
        if (run.cell, run.line) not in run.callers[-1:]:  # Newer Pythons forget a comprehension's own variables.
            for name in (name for each in self.parts(ast.comprehension) for name in nodes_in(each.target, ast.Name)):
                self._variables.pop(name.id, None)

    def parts(self, kind: type[Node]) -> list[Node]:
        """Returns the line's nodes of this type in evaluation order, with those that may be short-circuited last."""
        on_line = [node for node in self.around if self.statement and node.lineno == self.statement.lineno]
        nodes = [node for statement in on_line for node in _inside_out(statement)]
        branches = [part for node in nodes if isinstance(node, ast.IfExp) for part in (node.body, node.orelse)]
        branches += [part for node in nodes if isinstance(node, ast.BoolOp) for part in node.values[1:]]
        unsure = {node for branch in branches for node in ast.walk(branch)}
        return sorted((node for node in nodes if isinstance(node, kind)), key=unsure.__contains__)

    def sources(self, node: ast.AST) -> list[ast.expr]:
        """Returns every expression assigned to this name in the function, or outside one at the top level."""
        scope = [self.function] if self.function else [s.node for s in self.code.statements if not s.is_definition]
        assignments = [found for each in scope for found in nodes_in(each, ast.Assign)]
        name = getattr(node, "id", None)
        return [each.value for each in assignments if name and name in (getattr(t, "id", "") for t in each.targets)]

    def is_typed(self, node: ast.AST) -> bool:
        """Whether this expression is the unconverted result of `input()`."""
        return any(is_call(source, "input") for source in [node, *self.sources(node)])

    def value(self, node: ast.AST | None) -> Any:
        """Returns the expression's value at the crash, or UNSET if unknown. It runs none of the student's code."""
        try:
            return self._evaluate(node)
        except Exception:
            return UNSET

    def _evaluate(self, node: ast.AST | None) -> Any:
        evaluate = self._evaluate
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._variables[name]
            case ast.List(items):
                return list(map(evaluate, items))
            case ast.UnaryOp(ast.USub(), operand):
                return -evaluate(operand)
            case ast.Subscript(whole, ast.Slice(lower, upper, step)):
                return evaluate(whole)[slice(*(end and evaluate(end) for end in (lower, upper, step)))]
            case ast.Subscript(whole, index):
                return evaluate(whole)[evaluate(index)]
            case ast.BinOp(left, sign, right):
                return apply(sign, evaluate(left), evaluate(right))
            case ast.Call(ast.Name(name), [argument], []) if name not in {*self._variables, *self.code.functions}:
                return _HARMLESS[name](evaluate(argument))  # type: ignore[operator]
        raise LookupError


def apply(sign: ast.AST, left: Any, right: Any) -> Any:
    sizes = [
        abs(each) if isinstance(each, int) else len(each)
        for each in (left, right)
        if isinstance(each, int | str | list | tuple)
    ]
    is_format = isinstance(sign, ast.Mod) and isinstance(left, str)
    if is_format or (isinstance(sign, ast.Mult) and len(sizes) == 2 and sizes[0] * sizes[1] > 10_000):
        raise OverflowError  # The result could be huge.
    return OPERATORS[type(sign)](left, right)


def _inside_out(node: ast.AST) -> Iterator[ast.AST]:
    children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.stmt | ast.ExceptHandler)]
    for child in reversed(children) if isinstance(node, ast.Assign) else children:
        yield from _inside_out(child)
    yield node
