"""Says whether edited code may reach outside Python, or hang it, in which case it must not be run on a guess."""

import ast
from collections.abc import Collection, Iterable

from autograder.notebooks.code import Code
from autograder.notebooks.syntax import names_in, nodes_in

_UNSAFE = {"open", "exec", "eval", "__import__", "get_ipython", "write", "save", "savetxt", "savefig"}
_UNSAFE |= {"to_csv", "to_excel", "to_json", "to_pickle", "to_parquet", "to_sql", "tofile"}
_PURE_MODULES = {"bisect", "collections", "copy", "fractions", "functools", "heapq", "itertools", "math", "operator"}
_PURE_MODULES |= {"random", "re", "statistics", "string", "sys", "time", "typing", "IPython"}
_ENDLESS = {"count", "cycle", "repeat"}
_DATA_MODULES = {"numpy", "pandas", "matplotlib", "scipy"}


def may_have_side_effects(code: Code, names: set[str], harmless: Collection[str] = ()) -> bool:
    """Whether these names lead to files, or to a module that is neither a plain one nor `harmless`."""
    foreign = {bound for _, package, bound in code.imports if package not in {*_PURE_MODULES, *harmless}}
    return "*" in foreign or bool(code.reachable_from(names) & (foreign | _UNSAFE))


def may_hang(code: Code, names: set[str]) -> bool:
    """Whether these names lead to an endless iterator in a student's own kernel.

    An edit such as `list(count())` would fill its memory inside one call into C, which no limit of ours can stop.
    """
    if not code.is_history:
        return False
    reached = code.reachable_from(names)
    calls = nodes_in([each.node for each in code.statements if each.names & reached], ast.Call)
    called = {ast.unparse(call.func) for call in calls if names_in(call.func) & reached}
    has_sentinel = any(ast.unparse(call.func) == "iter" and len(call.args) == 2 for call in calls)
    return (has_sentinel and "iter" in reached) or bool(called & _endless_iterators(code))


def _endless_iterators(code: Code) -> set[str]:
    """Returns the names by which the code can call itertools' endless iterators, such as `it.count`."""
    found = set()
    for statement, package, _ in code.imports:
        for alias in nodes_in(statement.node, ast.alias) if package == "itertools" else ():
            if alias.name in _ENDLESS:
                found.add(alias.asname or alias.name)
            elif alias.name == "itertools":
                found |= {f"{alias.asname or alias.name}.{name}" for name in _ENDLESS}
            elif alias.name == "*":
                found |= _ENDLESS
    return found


def may_run(edited: Code, cells: Iterable[int]) -> bool:
    """Whether a guess at these cells can be tried. Grading is confined, and a student's own kernel is not."""
    numbers = set(cells)
    names = set[str]().union(*(each.names for each in edited.statements if each.cell.number in numbers))
    return not (edited.is_history and may_have_side_effects(edited, names, _DATA_MODULES))
