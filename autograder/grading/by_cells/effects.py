"""The global names that each top-level statement of a cell reads, sets and changes. A file counts as a name."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from autograder.grading.dependencies import FILE_NAME, WRITES_A_FILE, changed_by, root_name
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import DEFINITIONS

END = sys.maxsize  # A line number after every cell's last.
EVERY_NAME, _EVERY_LOCAL = "globals()", "locals()"
_LISTINGS = {"who", "whos", "who_ls", "Out", "_oh", "__main__"}
_MUTATORS = {"append", "extend", "insert", "add", "update", "pop", "remove", "sort", "reverse", "clear", "fit"}
_RUN_TEXT = {"eval", "exec", "run_line_magic", "run_cell_magic", "system", "getoutput"}
_SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ASSIGNED = re.compile(
    r"(?m)^ ?(?:(?:def|class|function|struct|import|for) +(\w+)|(?:from|import) .*\b(\w+) *$"
    r"|([\w., ]+?)(?:\([\w, ]*\))? *(?:<<?-|=(?!=)))"
)
Names = frozenset[str]


@dataclass(frozen=True)
class Effect:
    """What the lines from `first` to `last` do. A definition's names are those that calling it would use.

    `changes` are surely changed in place. `receivers` have a method called, and `passed` are handed to a procedure.
    """

    first: int
    last: int
    reads: Names = Names()
    sets: Names = Names()
    changes: Names = Names()
    receivers: Names = Names()
    passed: Names = Names()
    is_definition: bool = False
    is_import: bool = False


@lru_cache(maxsize=512)  # A class shares many cells.
def effects_of(source: str, modules: Names, is_python: bool) -> list[Effect]:
    """Returns one effect for each statement. A cell that cannot be parsed has one, which is guessed from its words."""
    cell = Cell(source)
    written = Names(FILE_NAME.findall(source) if WRITES_A_FILE.search(source) else ())
    if is_python and not cell.error and not source.lstrip().startswith("%%writefile"):
        try:
            return [_effect(statement, modules, written) for statement in cell.statements]
        except RecursionError:
            pass
    sets = _words(" ".join(map(" ".join, _ASSIGNED.findall(source))))
    code = re.sub(r"""#.*|".*?"|'.*?'""", "", source)
    local = _words(" ".join(re.findall(r"function *\w*\(.*?\)|for \(? *\w+|\w+ *(?:<-|=(?!=))", code)))
    listings = [EVERY_NAME] if re.search(r"\b(ls|ls\.str|varinfo)\(\)", code) else []
    return [Effect(1, END, (_words(code) - sets - local).union(FILE_NAME.findall(source), listings), sets, written)]


def _effect(statement: ast.stmt, modules: Names, written: Names) -> Effect:
    reads, sets = set[str](), set[str]()
    for name, is_set in _uses(statement):
        if is_set:
            sets.add(name)
        elif name not in sets:
            reads.add(EVERY_NAME if name == _EVERY_LOCAL or name in _LISTINGS else name)
    changes, receivers, passed = set[str](), set[str](), set[str]()
    for node in ast.walk(statement):
        changed = set(changed_by(node, set(modules))) - modules
        match node:
            case ast.Expr(ast.Call(ast.Attribute(_, name) | ast.Name(name) as function, _, keywords)):
                owner = changed & {root_name(function)}
                is_sure = name in _MUTATORS or any(keyword.arg == "inplace" for keyword in keywords)
                if "assert" not in name:
                    (changes if is_sure else receivers).update(owner & reads)
                    passed |= changed & reads
            case ast.Global():
                changes |= changed
            case _:
                changes |= changed & reads
    is_lambda = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Lambda)
    return Effect(
        statement.lineno,
        statement.end_lineno or statement.lineno,
        Names(reads),
        Names(sets),
        Names(changes | (written & reads)),
        Names(receivers),
        Names(passed),
        is_definition=is_lambda or isinstance(statement, DEFINITIONS),
        is_import=isinstance(statement, ast.Import | ast.ImportFrom),
    )


def _uses(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """Yields each name of the node's own scope, and whether it is being set, in the order of evaluation."""
    children: Iterable[ast.AST | None] = ast.iter_child_nodes(node)
    match node:
        case ast.Name(name, context):
            yield name, isinstance(context, ast.Store)
        case ast.arg(name) | ast.ExceptHandler(name=str(name)):
            yield name, True
        case ast.alias(name, alias):
            yield from [(f"{name}.py", False), (alias or name.partition(".")[0], True)]
        case ast.ImportFrom(str(module)):
            yield f"{module}.py", False
        case ast.AugAssign(target, _, value):
            yield root_name(target), False
        case ast.Assign(targets, value):
            children = [value, *targets]
        case ast.AnnAssign(target=target, value=given):
            children = [given, target]
        case ast.For(target, value, body, orelse):
            children = [value, target, *body, *orelse]
        case ast.Compare(ast.Constant(str(name)), [ast.In() | ast.NotIn()], [ast.Call(ast.Name(), [])]):
            yield name, False  # As in `"total" in globals()`, which lists nothing.
            children = []
        case ast.Subscript(ast.Call(ast.Name("globals"), []), ast.Constant(str(name))):
            yield name, False
            children = []
        case ast.Call(ast.Name("dir" | "vars" | "locals"), []):
            yield _EVERY_LOCAL, False
        case ast.Call(ast.Name("globals")) | ast.Attribute(_, "user_ns" | "user_global_ns"):
            yield EVERY_NAME, False
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments) if name in _RUN_TEXT:
            texts = (str(each.value) for each in arguments if isinstance(each, ast.Constant))
            yield from ((word, False) for word in _words(" ".join(texts)))
        case ast.Constant(str(text)):
            doctests = " ".join(re.findall(r">>> .*", text))
            yield from ((word, False) for word in (*FILE_NAME.findall(text[:200]), *_words(doctests)))
    inner = (use for child in children if child for use in _uses(child))
    yield from _outside(node, list(inner)) if isinstance(node, _SCOPES) else inner


def _outside(scope: ast.AST, uses: list[tuple[str, bool]]) -> Iterator[tuple[str, bool]]:
    """Yields those of a function's, class's or comprehension's `uses` that concern the scope around it."""
    local = {name for name, is_set in uses if is_set}
    if isinstance(scope, DEFINITIONS):
        local -= {name for node in ast.walk(scope) if isinstance(node, ast.Global) for name in node.names}
        local.add(_EVERY_LOCAL)
    yield from ((name, False) for name, _ in uses if name not in local)
    if isinstance(scope, DEFINITIONS):
        yield scope.name, True


def _words(text: str) -> Names:
    return Names(re.findall(r"[^\W\d]\w*", text))
