"""Packs Python modules into a notebook cell, so that the notebook needs no file beside it."""

import ast
import json
import re
import sys
from pathlib import Path

import autograder
from autograder.errors import CourseError
from autograder.notebooks.generated import GENERATED_END, GENERATED_START

PACKAGE = Path(autograder.__file__).parent
# Under another name, so that an installed copy of the package is left alone.
_OUR_IMPORT = re.compile(r"(?m)^(\s*from )autograder\b")
_AVAILABLE = sys.stdlib_module_names | {"IPython", "ipywidgets"}

_LOADER = """\
def _course_install(name, sources):
    import sys
    from importlib.util import spec_from_loader

    class Finder:
        course_package = name

        def find_spec(self, module, path=None, target=None):
            if module in sources:
                return spec_from_loader(module, self, is_package=True)

        def create_module(self, spec):
            return None

        def exec_module(self, module):
            module.__package__ = module.__name__.rpartition(".")[0]
            exec(compile(sources[module.__name__], module.__name__, "exec"), vars(module))

    for module in sources:
        sys.modules.pop(module, None)
    sys.meta_path[:] = [Finder(), *(f for f in sys.meta_path if getattr(f, "course_package", "") != name)]
"""


def generated_cell(title: str, package: str, code: str, folder: Path | None = None) -> str:
    """A cell that runs `code` with all that it imports from this package, and from `folder` as .assignment."""
    sources: dict[str, str] = {}
    _collect(code, "autograder.main", sources, folder, Path(title))
    renamed = {
        package + name.removeprefix("autograder"): _OUR_IMPORT.sub(rf"\1{package}", text)
        for name, text in sources.items()
    }
    table = "".join(
        f"    {json.dumps(name)}: {json.dumps(text, ensure_ascii=False)},\n" for name, text in sorted(renamed.items())
    )
    install = f'_course_install("{package}", {{\n{table}}})'
    return "\n".join(
        [f"#@title {title}", GENERATED_START, _LOADER, install, _OUR_IMPORT.sub(rf"\1{package}", code), GENERATED_END]
    )


def _collect(source: str, name: str, sources: dict[str, str], folder: Path | None, path: Path) -> None:
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        for module in _imported(node, name):
            top = module.partition(".")[0]
            if module == "autograder.assignment.hidden":
                raise CourseError(
                    f"{path}, line {node.lineno}: this file ships to students, so it must not import hidden.py."
                )
            if top == "autograder" and isinstance(node, ast.ImportFrom):
                _add(module, sources, folder)
            elif top not in _AVAILABLE:
                fix = "Use the standard library and `from autograder.checks import ...`, or move this to hidden.py."
                raise CourseError(f"{path}, line {node.lineno}: students would not have {module}. {fix}")


def _imported(node: ast.Import | ast.ImportFrom, importer: str) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    base = ".".join(filter(None, [importer.rpartition(".")[0] if node.level else "", node.module]))
    return [base, *(f"{base}.{alias.name}" for alias in node.names)]


def _add(module: str, sources: dict[str, str], folder: Path | None) -> None:
    parts = module.split(".")[1:]
    base = folder.joinpath(*parts[1:]) if folder and parts[:1] == ["assignment"] else PACKAGE.joinpath(*parts)
    path = base / "__init__.py" if base.is_dir() else base.with_name(f"{base.name}.py")
    # Compared by name, since on some systems Step would otherwise find step.py.
    if module in sources or not (base.is_dir() or (path.is_file() and path in list(path.parent.iterdir()))):
        return
    sources[module] = path.read_text(encoding="utf-8-sig") if parts and path.is_file() else ""
    if parts:
        _add(module.rpartition(".")[0], sources, folder)
    _collect(sources[module], module, sources, folder, path)
