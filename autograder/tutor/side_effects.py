"""Says whether edited code may reach outside Python, in which case it must not be run on a guess."""

from collections.abc import Collection, Iterable

from autograder.notebooks.code import Code

_UNSAFE = {"open", "exec", "eval", "__import__", "get_ipython", "write", "save", "savetxt", "savefig"}
_UNSAFE |= {"to_csv", "to_excel", "to_json", "to_pickle", "to_parquet", "to_sql", "tofile"}
_PURE_MODULES = {"bisect", "collections", "copy", "fractions", "functools", "heapq", "itertools", "math", "operator"}
_PURE_MODULES |= {"random", "re", "statistics", "string", "sys", "time", "typing", "IPython"}
_DATA_MODULES = {"numpy", "pandas", "matplotlib", "scipy"}


def may_have_side_effects(code: Code, names: set[str], harmless: Collection[str] = ()) -> bool:
    """Whether these names lead to files, or to a module that is neither a plain one nor `harmless`."""
    foreign = {bound for _, package, bound in code.imports if package not in {*_PURE_MODULES, *harmless}}
    return "*" in foreign or bool(code.reachable_from(names) & (foreign | _UNSAFE))


def may_run(edited: Code, cells: Iterable[int]) -> bool:
    """Whether a guess at these cells can be tried. Grading is confined, and a student's own kernel is not."""
    numbers = set(cells)
    names = set[str]().union(*(each.names for each in edited.statements if each.cell.number in numbers))
    return not (edited.is_history and may_have_side_effects(edited, names, _DATA_MODULES))
