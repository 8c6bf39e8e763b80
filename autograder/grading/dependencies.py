"""Finds the code above an answer that the answer depends on. The code is read, and never run."""

import ast
import re

from autograder.checks.name_flow import needs
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Statement

FILE_NAME = re.compile(r"[\w-]+\.[A-Za-z]\w{1,6}(?=[\"')>\s]|$)")
WRITES_A_FILE = re.compile(r"save|write|dump|\.to_|open\(")
_CHANGES_IN_PLACE = re.compile(r"(partial_)?fit|pop|add|set|train|step|update|remove|append|extend|insert|heap|next")
_READ_ONLY_CALLS = {
    "print",
    "display",
    "len",
    "type",
    "head",
    "tail",
    "describe",
    "info",
    "plot",
    "hist",
    "value_counts",
}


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
    # `fig, ax = plt.subplots()` gives two names for one figure.
    siblings = [each.binds for each in code.statements if "subplots" in each.names]
    wanted: set[str] = set()
    found = [cell.source for cell in writers]
    for cell in reversed(code.cells):
        statements = [statement for statement in code.statements if statement.cell is cell]
        is_wanted_whole = any(cell is each for each in own + writers)
        for statement in reversed(statements):
            if is_wanted_whole or _affects(statement, wanted, code):
                found.append(statement_code(statement))
                if isinstance(statement.node, ast.Assign) or statement.is_definition:
                    wanted -= statement.binds
                is_uncalled = statement.is_definition and is_wanted_whole
                wanted |= statement.names if is_uncalled else needs(code, [statement])
                wanted |= {name for names in siblings if names & wanted for name in names}
    return found


def _affects(statement: Statement, wanted: set[str], code: Code) -> bool:
    if not wanted.isdisjoint(name.partition(".")[0] for name in statement.binds):
        return True
    if statement.is_definition or not wanted:
        return False
    called = [node for name in code.reachable_from(statement.names) for _, node in code.functions.get(name, [])]
    modules = {name for _, _, name in code.imports}
    changed = _changed_in([statement.node, *called], modules)
    if any(argument.arg in _changed_in([function], modules) for function in called for argument in function.args.args):
        changed |= statement.names  # A function that changes its argument.
    return "*" in statement.binds or not wanted.isdisjoint(changed - code.functions.keys())


def _changed_in(trees: list[ast.AST], modules: set[str]) -> set[str]:
    """Like `changed_by` for whole trees, with calls such as `history = model.fit(x)`, which also give a value."""
    changed = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        changed.update(changed_by(node, modules))
        match node:
            case ast.Call(ast.Attribute(ast.Name(owner), "plot" | "hist")) if re.match("ax|fig", owner):
                changed.add(owner)
            case ast.Call(ast.Attribute(owner, name), arguments) if _CHANGES_IN_PLACE.match(name):
                changed.update(map(root_name, arguments[:1] if root_name(owner) in modules else [owner]))
    return changed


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
            return [] if name in _READ_ONLY_CALLS or is_stateless else list(map(root_name, changed))
    return []


def root_name(node: ast.AST) -> str:
    """Returns the `a` of `a.b[0]`, or ""."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def statement_code(statement: Statement) -> str:
    """Returns a statement's code without its comments and spacing."""
    try:
        return ast.unparse(statement.node)
    except RecursionError:
        return statement.cell.source
