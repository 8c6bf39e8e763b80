"""Light copies of the notebook-only modules that beginners import."""

import importlib
import sys
from types import ModuleType, SimpleNamespace

from autograder.checks.harness.notebook_names import IdleShell, display, nothing


class ScratchShell(IdleShell):
    """A worker has a folder of its own, so there a cell may write a module and import it."""

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name == "writefile":
            with open(line.split()[-1], "a" if "-a" in line.split() else "w", encoding="utf-8") as file:
                file.write(body)
            importlib.invalidate_caches()


def _shown(data: object = "", *arguments: object, **options: object) -> SimpleNamespace:
    return SimpleNamespace(data=data)


def _module(name: str, **contents: object) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(contents, __path__=[])
    return module


def install_stubs() -> None:
    rich_types = dict.fromkeys(["HTML", "Markdown", "Latex", "Image", "Audio", "Javascript"], _shown)
    shown = _module("IPython.display", display=display, clear_output=nothing, **rich_types)
    _module("IPython", display=shown, get_ipython=IdleShell, version_info=(9, 0, 0, ""))  # matplotlib asks.
    colab = _module("google.colab", **dict.fromkeys(["drive", "files", "output", "auth", "userdata"], IdleShell()))
    _module("google", colab=colab)
