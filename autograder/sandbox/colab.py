"""A stub of `google.colab`, for notebooks that were written in Colab."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from autograder.checks.harness.patches import IdleShell

_IMPORT = re.compile(r"(?m)^([ \t]*)(?:from|import) +google(?:\.| +import +)colab\b")
_IDLE = ("drive", "output", "auth", "userdata", "data_table", "runtime")


class _Files(IdleShell):
    def upload(self, *arguments: object, **options: object) -> dict[str, bytes]:
        """Returns the files that are in the working folder already, with data before modules."""
        paths = sorted(Path().iterdir(), key=lambda path: (path.suffix == ".py", path.name))
        return {path.name: path.read_bytes() for path in paths if path.is_file() and path.suffix != ".ipynb"}


def colab_modules() -> dict[str, ModuleType]:
    """Returns the stubs, by their names in `sys.modules`."""
    google, colab = ModuleType("google"), ModuleType("google.colab")
    vars(colab).update(dict.fromkeys(_IDLE, IdleShell()), files=_Files(), __path__=[])
    vars(google).update(colab=colab, __path__=[])
    return {"google": google, "google.colab": colab}


def needs_colab(source: str) -> bool:
    """Whether a cell imports `google.colab` outright. An import under `try` only asks whether this is Colab."""
    return "colab" in source and any(not indent or "try:" not in source for indent in _IMPORT.findall(source))


@contextmanager
def colab_for(source: str) -> Iterator[None]:
    """Installs the stubs while a cell that needs them runs, so that no other cell takes this for Colab."""
    stubs = colab_modules() if needs_colab(source) else {}
    if stubs and (real := sys.modules.get("google") or _installed_google()):
        vars(stubs["google"]).update(vars(real) | {"colab": stubs["google.colab"]})
    before = {name: sys.modules[name] for name in stubs if name in sys.modules}
    sys.modules.update(stubs)
    try:
        yield
    finally:
        for name in stubs:
            sys.modules.pop(name, None)
        sys.modules.update(before)


def _installed_google() -> ModuleType | None:
    """Returns the namespace package that protobuf and others live in, if there is one."""
    try:
        return __import__("google")
    except ImportError:
        return None
