"""Finds the code above an answer that the answer depends on. The code is read, and never run."""

import ast
import re

from autograder.checks.name_flow import needs
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Statement

FILE_NAME = re.compile(r"[\w-]+\.[A-Za-z]\w{1,6}(?=[\"')>\s]|$)")
WRITES_A_FILE = re.compile(r"save|write|dump|\.to_|open\(")
_ONLY_LOOK = {"print", "display", "len", "type", "head", "tail", "describe", "info", "plot", "hist", "value_counts"}


def upstream_code(answer: list[Cell], above: list[Cell], is_python: bool) -> list[str]:
    """Returns the source of all that can change what the `answer` cells show, from the cells `above` them.

    That is each statement which sets or changes a name that they need, and each cell that writes a file they name.
    """
    above = [cell for cell in above if cell.kind == "code"]
    own = [cell for cell in answer if cell.kind == "code"]
    if own and (not is_python or any(cell.error for cell in own)):
        return [cell.source for cell in above]
    code, text = Code(above + own), "\n".join(cell.source for cell in answer)
    files = {*FILE_NAME.findall(text), *(f"{package}.py" for _, package, _ in code.imports)}
    writers = [cell for cell in above if WRITES_A_FILE.search(cell.source) and any(map(cell.source.count, files))]
    wanted: set[str] = set()
    found = [cell.source for cell in writers]
    for cell in reversed(code.cells):
        statements = [statement for statement in code.statements if statement.cell is cell]
        is_wanted_whole = any(cell is each for each in own + writers)
        for statement in reversed(statements):
            if is_wanted_whole or _affects(statement, wanted, code):
                found.append(_source(statement))
                if isinstance(statement.node, ast.Assign) or statement.is_definition:
                    wanted -= statement.binds
                is_uncalled = statement.is_definition and is_wanted_whole
                wanted |= statement.names if is_uncalled else needs(code, [statement])
    return found


def _affects(statement: Statement, wanted: set[str], code: Code) -> bool:
    if not wanted.isdisjoint(name.partition(".")[0] for name in statement.binds):
        return True
    if statement.is_definition or not wanted:
        return False
    called = [node for name in code.reachable_from(statement.names) for _, node in code.functions.get(name, [])]
    modules = {name for _, _, name in code.imports}
    nodes = (node for tree in (statement.node, *called) for node in ast.walk(tree))
    return "*" in statement.binds or any(not wanted.isdisjoint(changed_by(node, modules)) for node in nodes)


def changed_by(node: ast.AST, modules: set[str]) -> list[str]:
    """Returns the names whose values a node may change in place, as `rows.sort()` and `table["a"] = 1` do."""
    match node:
        case ast.Global(names):
            return names
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
            return [root_name(node)]
        case ast.Expr(ast.Call(ast.Attribute(_, name) | ast.Name(name) as function, arguments)):
            # A module's function leaves other answers alone, as plt.plot does, unless it is about state.
            is_stateless = root_name(function) in modules and not re.match("seed|shuffle|set|use|update|rc", name)
            changed = [function, *arguments] if isinstance(function, ast.Attribute) else arguments
            return [] if name in _ONLY_LOOK or is_stateless else list(map(root_name, changed))
    return []


def root_name(node: ast.AST) -> str:
    """Returns the `a` of `a.b[0]`, or ""."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _source(statement: Statement) -> str:
    decorators = getattr(statement.node, "decorator_list", [])
    first = min(node.lineno for node in (statement.node, *decorators))
    return "\n".join(statement.cell.python.split("\n")[first - 1 : statement.node.end_lineno])
