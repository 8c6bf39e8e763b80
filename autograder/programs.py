"""Starting other programs of this Python environment."""

import os
import sys
import sysconfig
from pathlib import Path


def program_folders() -> list[str]:
    """Returns the folders of Python and of the programs that pip installs. On Windows they differ, outside a venv."""
    return list(dict.fromkeys([str(Path(sys.executable).parent), sysconfig.get_path("scripts")]))


def environment() -> dict[str, str]:
    """This process's variables, with the environment's programs on PATH even if it was never activated."""
    path = os.pathsep.join([*program_folders(), os.environ.get("PATH", "")])
    return {**os.environ, "PATH": path}
