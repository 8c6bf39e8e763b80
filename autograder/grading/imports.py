"""The packages that an assignment imports."""

import importlib.util
import re
import sys

from autograder.course.assignment import Assignment

_FROM = re.compile(r"(?m)^[ \t]*from +(\w[\w.]*) +import +\(?([\w, ]*)")
_IMPORT = re.compile(r"(?m)^[ \t]*import +(\w[\w., ]*)")
# A test may look at what the student has imported. IPython's precision holds for numpy only if that came early.
_SEES_IMPORTS = re.compile(r"sys\.modules|%precision|float_precision")
# These take long to import, and start no thread when they are, so a process that holds them can be forked.
_SAFE_TO_FORK = set("numpy pandas scipy matplotlib seaborn sklearn statsmodels sympy networkx PIL skimage".split())  # noqa: SIM905
_SAFE_TO_FORK |= {"unittest", "doctest", "pytest", "nose", "statistics"}


def imported_modules(assignment: Assignment) -> list[str]:
    """The modules that the notebooks and their support files import. `from x import y` gives both x and x.y."""
    sources = [cell.source for notebook in assignment.notebooks for cell in notebook.cells if cell.kind == "code"]
    sources += [
        text.decode(errors="replace") for name, text in assignment.support_files.items() if name.endswith(".py")
    ]
    text, modules = "\n".join(sources), []
    for names in _IMPORT.findall(text):
        modules += _first_words(names)
    for module, names in _FROM.findall(text):
        modules += [module, *(f"{module}.{name}" for name in _first_words(names))]
    modules += ["matplotlib.pyplot"] if "pandas" in modules and re.search(r"\.(plot|hist|boxplot)\b", text) else []
    local = {name.partition("/")[0].removesuffix(".py") for name in assignment.support_files}
    return [module for module in dict.fromkeys(modules) if _package(module) not in local]


def worth_preloading(assignment: Assignment) -> list[str]:
    if any(_SEES_IMPORTS.search(cell.source) for notebook in assignment.notebooks for cell in notebook.cells):
        return []
    return [module for module in imported_modules(assignment) if _package(module) in _SAFE_TO_FORK]


def missing_packages(assignment: Assignment) -> list[str]:
    packages = dict.fromkeys(map(_package, imported_modules(assignment)))
    return [name for name in packages if name not in sys.modules and importlib.util.find_spec(name) is None]


def missing_module(error: str, text: str) -> str | None:
    """The module that Python could not find, given an exception's class name and its message."""
    named = re.match(r"No module named '([\w.]+)'", text) if error == "ModuleNotFoundError" else None
    return named[1] if named else None


def _first_words(names: str) -> list[str]:
    return [name.split()[0] for name in names.split(",") if name.strip()]


def _package(module: str) -> str:
    return module.partition(".")[0]
