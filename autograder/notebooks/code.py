"""What can be told about a student's code without running it."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from autograder.notebooks.cells import Cell

Function = ast.FunctionDef | ast.AsyncFunctionDef
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_BLOCKS = ("body", "orelse", "finalbody", "handlers")


class _Survey:
    """What one walk through a statement finds. Equal cells share their tree, and so this."""

    def __init__(self, statement: ast.stmt) -> None:
        nodes = list(ast.walk(statement))
        mentions = [node for node in nodes if isinstance(node, ast.Name)]
        self.names = {node.id for node in mentions} | {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        self.definitions = [node for node in _outside_definitions(statement) if isinstance(node, DEFINITIONS)]
        self.imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        self.callables = [node.name for node in self.definitions]
        if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Lambda | ast.Name):
            self.callables = [target.id for target in statement.targets if isinstance(target, ast.Name)]
        self.binds = set(self.callables)
        if not isinstance(statement, DEFINITIONS):
            self.binds |= {alias.asname or alias.name for node in self.imports for alias in node.names}
            self.binds |= {node.id for node in mentions if not isinstance(node.ctx, ast.Load)}


_survey = lru_cache(maxsize=512)(_Survey)


@dataclass
class Statement:
    number: int
    cell: Cell
    node: ast.stmt

    @property
    def where(self) -> str:
        return self.cell.where(self.node.lineno)

    @property
    def quoted(self) -> str:
        return self.cell.quoted(self.node.lineno)

    @property
    def names(self) -> set[str]:
        """Every name and attribute that it mentions."""
        return _survey(self.node).names

    @property
    def callables(self) -> list[str]:
        """The functions and classes that it defines."""
        return _survey(self.node).callables

    @property
    def binds(self) -> set[str]:
        """The names that running it may give a new value."""
        return _survey(self.node).binds

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


class Code:
    """With `is_history`, the cells are those a kernel has run, so a later one replaces an earlier one."""

    def __init__(self, cells: list[Cell], is_history: bool = False) -> None:
        self.cells, self.is_history = cells, is_history
        pairs = [(cell, node) for cell in cells for node in cell.statements]
        self.statements = [Statement(number, *pair) for number, pair in enumerate(pairs)]

    @property
    def sources(self) -> list[tuple[int, str]]:
        return [(cell.number, cell.python) for cell in self.cells if cell.statements]

    def cell(self, number: int) -> Cell | None:
        return next((cell for cell in self.cells if cell.number == number), None)

    def edited(self, sources: Mapping[int, str]) -> "Code":
        """Returns a copy with other sources in the cells of these numbers."""
        cells = [replace(cell, source=sources[cell.number]) if cell.number in sources else cell for cell in self.cells]
        return Code(cells, self.is_history)

    @cached_property
    def functions(self) -> dict[str, list[tuple[Statement, Function]]]:
        """Each function's definitions, in order."""
        found: dict[str, list[tuple[Statement, Function]]] = {}
        for statement in self.statements:
            for node in _survey(statement.node).definitions:
                if isinstance(node, Function):
                    found[node.name] = [*([] if self.is_history else found.get(node.name, [])), (statement, node)]
        return found

    def written(self, name: str) -> list[Function]:
        """The definitions of this function that have more in them than the starter."""
        return [node for _, node in self.functions.get(name, []) if not is_stub(node)]

    def broken_cell(self, name: str) -> Cell | None:
        """The last cell that tries to define this function but does not parse."""
        pattern = re.compile(rf"(?m)^[ \t]*(Def |function )?{re.escape(name)} *\(.*:|\bdef +{re.escape(name)}\b")
        return next((cell for cell in reversed(self.cells) if cell.error and pattern.search(cell.source)), None)

    @cached_property
    def imports(self) -> list[tuple[Statement, str, str]]:
        """Each import as its statement, its top-level package and the name it binds."""
        found = []
        for statement in self.statements:
            for node in _survey(statement.node).imports:
                for alias in node.names:
                    module = getattr(node, "module", None) or alias.name
                    found.append((statement, module.split(".")[0], alias.asname or alias.name.split(".")[0]))
        return found

    def reachable_from(self, names: set[str]) -> set[str]:
        """These names, and all that the functions and classes among them mention, at any depth."""
        found, waiting = set(names), list(names)
        while waiting:
            for statement in self._definitions.get(waiting.pop(), ()):
                waiting += statement.names - found
                found |= statement.names
        return found

    @cached_property
    def _definitions(self) -> dict[str, list[Statement]]:
        found: dict[str, list[Statement]] = {}
        for statement in self.statements:
            for name in statement.callables:
                found.setdefault(name, []).append(statement)
        return found

    def asks(self, statement: Statement) -> bool:
        """Whether running this statement can wait for the keyboard."""
        if statement.is_definition or (statement.callables and isinstance(statement.node, ast.Assign)):
            return False
        return not self.reachable_from(statement.names).isdisjoint({"input", "raw_input", "stdin"})


def _outside_definitions(node: ast.AST) -> Iterator[ast.AST]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, DEFINITIONS):
            waiting += reversed([child for block in _BLOCKS for child in getattr(node, block, ())])


def is_placeholder(node: ast.stmt) -> bool:
    """Whether this statement only keeps a place for code to come."""
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
        case ast.While(ast.Constant(), body):
            return all(map(is_placeholder, body))
        case ast.FunctionDef(body=body):
            return all(map(is_placeholder, body))
    return False


def is_stub(function: Function) -> bool:
    return all(map(is_placeholder, function.body))
