"""Starting other programs of this Python environment."""

import os
import sys
from pathlib import Path


def environment() -> dict[str, str]:
    """This process's variables, with the environment's programs on PATH even if it was never activated."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    return {**os.environ, "PATH": path}
