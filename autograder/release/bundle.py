"""Gathers the modules that a cell's code needs, so that the notebook needs no file beside it."""

import ast
import sys
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

import autograder
from autograder.errors import CourseError
from autograder.release.trimming import trimmed

PACKAGE = Path(autograder.__file__).parent
ASSIGNMENT = "autograder.assignment"
_AVAILABLE = sys.stdlib_module_names | {"IPython", "ipywidgets"}
_API = "autograder.checks"


class Bundle:
    """`sources` are this package's modules that `code` imports, and those of `folder` as autograder.assignment.

    Modules whose names start as in `left_out` are imported only where they are needed, which here is nowhere.
    """

    def __init__(self, code: str, title: str, folder: Path | None = None, left_out: Collection[str] = ()) -> None:
        self.sources: dict[str, str] = {}
        self.needs_widgets = False
        self._folder, self._left_out = folder, tuple(left_out)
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
        """The API's own module imports all that it offers. It ships with only what is asked of it."""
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
        # Compared by name, since on some systems Step would otherwise find step.py.
        exists = base.is_dir() or (path.is_file() and path in list(path.parent.iterdir()))
        if module in self.sources or not exists or module.startswith(self._left_out):
            return
        text = path.read_text(encoding="utf-8-sig") if parts and path.is_file() and module != _API else ""
        self.sources[module] = text if is_theirs else trimmed(text)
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
