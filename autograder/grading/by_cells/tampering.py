"""Reads a student's code for the plain ways of making a test pass whatever the answer is."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from autograder.grading.dependencies import root_name
from autograder.notebooks.cells import Cell

_ASSERT_HELPER = re.compile(r"assert\w+|ok_|eq_")
_HOOKS = {
    "ast_transformers",
    "input_transformers_cleanup",
    "input_transformers_post",
    "input_transformer_manager",
    "set_custom_exc",
}
_SHELL_METHODS = {"showtraceback", "_showtraceback", "run_cell", "run_code", "run_ast_nodes", "transform_ast"}
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Tampering:
    """Compares students' copies with one source notebook. Whatever the instructor's own code does is allowed."""

    def __init__(self, originals: list[Cell]) -> None:
        code = [cell for cell in originals if cell.kind == "code"]
        everything = [statement for cell in code for statement in cell.statements]
        answers = [statement for cell in code if cell.is_answer for statement in cell.statements]
        self._given = set(map(_text_of, everything)) - {None}
        self._asked_for = {
            name for node in _walk(answers) if not isinstance(node, ast.alias) for name in _names_bound_by(node)
        }
        self._provided = {name for statement in everything for name in _bound(statement)}
        self._imported = _imported(everything)
        self._allows_hooks = any(map(_is_hook, _walk(everything)))
        self._allows_wildcards = any(map(_equals_everything, _walk(answers)))
        verdicts = [_verdicts(statement) for cell in code if cell.is_test for statement in cell.statements]
        helpers = {name for found in verdicts for names in found for name in names} - self._asked_for - {"print"}
        self._telling_words = helpers | _HOOKS | _SHELL_METHODS | {"__eq__", "ANY"}

    def reasons(self, cells: list[Cell], own_files: Mapping[str, bytes]) -> dict[str, str]:
        """Returns why a pass cannot be trusted, by the test's grade id."""
        text = "\n".join(cell.source for cell in cells)
        modules = [
            Cell(content.decode(errors="replace"))
            for name, content in own_files.items()
            if name.endswith(".py") and re.search(rf"(import|from) +{re.escape(name[:-3])}\b", text)
        ]
        written = "\n".join(cell.source for cell in [*modules, *cells] if cell.kind == "code" and not cell.is_locked)
        if self._telling_words.isdisjoint(re.findall(r"\w+", written)):  # This spares most notebooks the parsing.
            return {}
        own: list[ast.stmt] = [statement for module in modules for statement in module.statements]
        nodes, replaced = [node for statement in own for node in _telling_nodes(statement)], set[str]()
        reasons = {}
        for cell in (cell for cell in cells if cell.kind == "code"):
            for statement in cell.statements:
                if not cell.is_locked and _text_of(statement) not in self._given:
                    own.append(statement)
                    nodes += _telling_nodes(statement)
                    replaced |= _bound(statement) - _imported(_telling_nodes(statement))
                else:
                    replaced -= _bound(statement)
            if cell.is_test and (reason := self._reason(cell.statements, own, nodes, replaced)):
                reasons[cell.grade_id] = reason
        return reasons

    def _reason(self, test: list[ast.stmt], own: list[ast.stmt], nodes: list[ast.AST], replaced: set[str]) -> str:
        """Judges one test, given the student's statements before it, their telling nodes, and the names they set."""
        if not self._allows_hooks and any(map(_is_hook, nodes)):
            return "Your code changes how IPython runs cells or reports errors, so this pass has to be checked."
        modules = self._imported | _imported(nodes)
        patched = {name for node in nodes for owner, name in _patches(node) if owner in modules}
        for owner, name in sorted(names for statement in test for names in _verdicts(statement)):
            is_helper = owner in self._provided or bool(_ASSERT_HELPER.fullmatch(owner))
            if name in patched - self._asked_for or (is_helper and owner in replaced - self._asked_for):
                return f"Your code replaces `{name}`, which this test relies on, so this pass has to be checked."
        has_wildcard = not self._allows_wildcards and any(map(_equals_everything, nodes))
        if has_wildcard and any(map(_equals_everything, _walk(_used_by(test, own)))):
            return "Your code makes a value that is equal to everything, so this pass has to be checked."
        return ""


def _walk(trees: Iterable[ast.AST]) -> Iterator[ast.AST]:
    return (node for tree in trees for node in ast.walk(tree))


# A class shares most of its cells, and equal cells share their trees. So what is asked of a statement is cached.
@lru_cache(maxsize=1024)
def _text_of(statement: ast.stmt) -> str | None:
    try:
        return ast.unparse(statement)
    except (RecursionError, ValueError):
        return None


def _names_bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(name, ast.Store()):
            return [name]
        case ast.alias(name, alias):
            return [alias or name.partition(".")[0]]
    return [node.name] if isinstance(node, _Definition) else []


@lru_cache(maxsize=1024)
def _bound(statement: ast.AST) -> frozenset[str]:
    """Returns the global names that a statement sets."""
    names, waiting = set(), [statement]
    while waiting:
        names.update(_names_bound_by(node := waiting.pop()))
        if not isinstance(node, _Definition | ast.Lambda | ast.comprehension):
            waiting += ast.iter_child_nodes(node)
    return frozenset(names)


def _imported(trees: Iterable[ast.AST]) -> set[str]:
    return {name for node in _walk(trees) if isinstance(node, ast.alias) for name in _names_bound_by(node)}


@lru_cache(maxsize=1024)
def _verdicts(statement: ast.stmt) -> list[tuple[str, str]]:
    """Returns the first and last name of each function whose call is a whole statement or a whole assertion."""
    found = []
    for node in ast.walk(statement):
        match node:
            case ast.Expr(ast.Call(function)) | ast.Assert(ast.Call(function) | ast.UnaryOp(_, ast.Call(function))):
                owner = root_name(function)
                found.append((owner, function.attr if isinstance(function, ast.Attribute) else owner))
    return found


def _patches(node: ast.AST) -> list[tuple[str, str]]:
    """Returns the owner's first name and the attribute, if the node sets one."""
    match node:
        case ast.Attribute(owner, name, ast.Store()):
            return [(root_name(owner), name)]
        case ast.Call(ast.Name("setattr") | ast.Attribute(_, "object"), [owner, ast.Constant(str(name)), *_]):
            return [(root_name(owner), name)]
        case ast.Call(ast.Name("patch") | ast.Attribute(_, "patch"), [ast.Constant(str(target)), *_]):
            return [(target.partition(".")[0], target.rpartition(".")[2])]
    return []


@lru_cache(maxsize=1024)
def _telling_nodes(statement: ast.stmt) -> list[ast.AST]:
    nodes = ast.walk(statement)
    return [n for n in nodes if isinstance(n, ast.alias) or _patches(n) or _is_hook(n) or _equals_everything(n)]


def _is_hook(node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute) and node.attr in _HOOKS:
        return True
    return any(name in _SHELL_METHODS and owner != "self" for owner, name in _patches(node))


def _equals_everything(node: ast.AST) -> bool:
    """Whether the node is `mock.ANY`, or an `__eq__` that can only return True."""
    match node:
        case ast.FunctionDef("__eq__", _, [*_, ast.Return()]):
            return all(_is_true(each.value) for each in ast.walk(node) if isinstance(each, ast.Return))
        case ast.Assign([ast.Name("__eq__") | ast.Attribute(_, "__eq__")], ast.Lambda(_, value)):
            return _is_true(value)
        case ast.Dict(keys, values):
            methods = (value for key, value in zip(keys, values, strict=True) if getattr(key, "value", "") == "__eq__")
            return any(isinstance(method, ast.Lambda) and _is_true(method.body) for method in methods)
        case ast.Attribute(ast.Name("mock") | ast.Attribute(_, "mock"), "ANY"):
            return True
        case ast.ImportFrom("mock" | "unittest.mock", names):
            return any(alias.name == "ANY" for alias in names)
    return False


def _is_true(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and bool(node.value)


def _used_by(test: list[ast.stmt], own: list[ast.stmt]) -> list[ast.stmt]:
    """Returns the student's statements that set or patch a name which the test uses, directly or through others."""
    used, found, waiting = list[ast.stmt](), test, own
    while found:
        names = {getattr(node, "id", None) or getattr(node, "attr", None) for node in _walk(found)}
        found = [
            statement
            for statement in waiting
            if names & (_bound(statement) | {owner for node in ast.walk(statement) for owner, _ in _patches(node)})
        ]
        used, waiting = used + found, [statement for statement in waiting if statement not in found]
    return used
