"""Gathers the modules that a cell's code needs, so that the notebook needs no file beside it."""

import ast
import os
import re
import sys
from collections.abc import Collection, Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path

import autograder
from autograder.course.assignment import Assignment
from autograder.errors import CourseError

PACKAGE = Path(autograder.__file__).parent
ASSIGNMENT = "autograder.assignment"
_AVAILABLE = sys.stdlib_module_names | {"IPython", "ipywidgets"}
_API = "autograder.checks"
_WITH_HELP = ("check", "hint", "trace")
_REMARK = re.compile(r"\s*(#|$)")


class Bundle:
    """`sources` are this package's modules that `code` imports, and the assignment's as autograder.assignment.

    Modules whose names start as in `left_out` are imported only where they are needed, which here is nowhere.
    """

    def __init__(
        self, code: str, title: str, assignment: Assignment | None = None, left_out: Collection[str] = ()
    ) -> None:
        self.sources: dict[str, str] = {}
        self.needs_widgets = False
        self._folder, self._left_out = assignment.folder if assignment else None, tuple(left_out)
        self._replaced = assignment.edition.modules if assignment else {}
        self._api_lines: set[str] = set()
        self._collect(code, "autograder.main", Path(title))
        if _API in self.sources:
            self.sources[_API] = "".join(sorted(self._api_lines))

    def _collect(self, source: str, name: str, path: Path) -> None:
        for node in _imports_of(source):
            if isinstance(node, ast.ImportFrom) and node.module == _API:
                self._add_from_api({alias.name for alias in node.names})
            elif _API in _imported(node, name):
                self._add_from_api({"*"})
            for module in _imported(node, name):
                top = module.partition(".")[0]
                self.needs_widgets |= top == "ipywidgets"
                if module == f"{ASSIGNMENT}.hidden":
                    problem = "this file ships to students, so it must not import hidden.py."
                    raise CourseError(f"{path}, line {node.lineno}: {problem}")
                if top == "autograder" and isinstance(node, ast.ImportFrom):
                    self._add(module)
                elif top not in _AVAILABLE:
                    fix = "Use the standard library and `from autograder.checks import ...`, or move this to hidden.py."
                    raise CourseError(f"{path}, line {node.lineno}: students would not have {module}. {fix}")

    def _add_from_api(self, names: set[str]) -> None:
        """Adds only these names of autograder.checks and their modules, since the whole API is large."""
        for node in _imports_of((PACKAGE / "checks" / "__init__.py").read_text(encoding="utf-8")):
            assert isinstance(node, ast.ImportFrom) and node.module
            for alias in (alias for alias in node.names if names & {alias.name, "*"}):
                self._api_lines.add(f"from {node.module} import {alias.name}\n")
                for module in (node.module, f"{node.module}.{alias.name}"):
                    self._add(module)

    def _add(self, module: str) -> None:
        parts = module.split(".")[1:]
        is_theirs = self._folder is not None and parts[:1] == ["assignment"]
        base = self._folder.joinpath(*parts[1:]) if self._folder and is_theirs else PACKAGE.joinpath(*parts)
        path = base / "__init__.py" if base.is_dir() else base.with_name(f"{base.name}.py")
        # Compared as text, since Windows and macOS would otherwise find step.py for the class Step.
        found = base if base.is_dir() else path
        exists = found.exists() and found.name in os.listdir(found.parent)
        if module in self.sources or not exists or module.startswith(self._left_out):
            return
        text = path.read_text(encoding="utf-8-sig") if parts and path.is_file() and module != _API else ""
        text = self._replaced.get(path.name, text) if is_theirs else text
        self.sources[module] = text if is_theirs else _trimmed(text)
        if parts:
            self._add(module.rpartition(".")[0])
        self._collect(text, module, path)


@cache
def _imports_of(source: str) -> list[ast.Import | ast.ImportFrom]:
    return list(_imports_in(ast.parse(source)))


def _imports_in(node: ast.AST) -> Iterator[ast.Import | ast.ImportFrom]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imports_in(child)


def _imported(node: ast.Import | ast.ImportFrom, importer: str) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    base = ".".join(filter(None, [importer.rpartition(".")[0] if node.level else "", node.module]))
    return [base, *(f"{base}.{alias.name}" for alias in node.names)]


@cache
def _trimmed(source: str) -> str:
    """One of our modules without comments, docstrings and signature types, so that a lesson's file stays small.

    The text is cut and not regenerated, since `ast.unparse` may use syntax that a student's older Python lacks.
    """
    return _without_remarks(_without_signature_types(source))


def _without_signature_types(source: str) -> str:
    data, cuts = source.encode(), []  # Columns count bytes.
    starts = [0, 0, *accumulate(map(len, data.splitlines(keepends=True)))]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.arg | ast.FunctionDef):
            kind, sign = (node.annotation, b":") if isinstance(node, ast.arg) else (node.returns, b" ->")
            if kind and kind.end_lineno and kind.end_col_offset:
                start = data.rindex(sign, 0, starts[kind.lineno] + kind.col_offset)
                cuts.append((start, starts[kind.end_lineno] + kind.end_col_offset))
    for start, end in sorted(cuts, reverse=True):
        data = data[:start] + data[end:]
    return data.decode()


def _without_remarks(source: str) -> str:
    dropped, in_strings = set[int](), set[int]()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant | ast.JoinedStr):
            in_strings.update(range(node.lineno + 1, (node.end_lineno or 0) + 1))
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and _has_spare_docstring(node):
            dropped.update(range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1))
    lines = enumerate(source.splitlines(keepends=True), 1)
    return "".join(line for n, line in lines if n not in dropped and (n in in_strings or not _REMARK.match(line)))


def _has_spare_docstring(node: ast.Module | ast.ClassDef | ast.FunctionDef) -> bool:
    """A decorated function's docstring may be the title of a check."""
    is_read = isinstance(node, ast.FunctionDef) and (bool(node.decorator_list) or node.name in _WITH_HELP)
    return bool(ast.get_docstring(node)) and not is_read and (len(node.body) > 1 or isinstance(node, ast.Module))
