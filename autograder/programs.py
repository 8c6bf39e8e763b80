"""Starts other programs of this Python environment, and quotes commands for the user to run."""

import os
import re
import shlex
import sys
import sysconfig
from contextlib import suppress
from enum import Enum, auto
from functools import cache
from pathlib import Path


class Shell(Enum):
    POSIX = auto()
    POWERSHELL = auto()
    CMD = auto()


_SHELLS_ON_WINDOWS = {
    "powershell.exe": Shell.POWERSHELL,
    "pwsh.exe": Shell.POWERSHELL,
    "cmd.exe": Shell.CMD,
    "bash.exe": Shell.POSIX,
}


def program_folders() -> list[str]:
    """Returns the folders of Python and of the programs that pip installs. On Windows they differ, outside a venv."""
    return list(dict.fromkeys([str(Path(sys.executable).parent), sysconfig.get_path("scripts")]))


def environment() -> dict[str, str]:
    """This process's variables, with the environment's programs on PATH even if it was never activated."""
    path = os.pathsep.join([*program_folders(), os.environ.get("PATH", "")])
    return {**os.environ, "PATH": path}


def quoted(word: str) -> str:
    """Returns an argument as the user's shell needs it typed, so that a student's name stays text."""
    shell = users_shell()
    if shell is Shell.POSIX:
        suits_double_quotes = "'" in word and not re.search(r'["$`!\\]', word)  # Then they are easier to read.
        return f'"{word}"' if suits_double_quotes else shlex.quote(word)
    if re.fullmatch(r"\w[\w.@:/\\-]*", word):
        return word
    # Both shells take double quotes, so that most commands in a report work in either.
    word = re.sub(r'(\\+)("|\Z)', r"\1\1\2", word).replace('"', '""')
    escaped = word.replace("%", '"^%"') if shell is Shell.CMD else re.sub("[$`“”„]", r"`\g<0>", word)
    return f'"{escaped}"'


@cache
def users_shell() -> Shell:
    """Returns the shell that started this program. On Windows, PowerShell is the default."""
    if sys.platform != "win32":
        return Shell.POSIX
    import psutil  # Slow to import.

    with suppress(psutil.Error, OSError):
        for parent in psutil.Process().parents():
            if shell := _SHELLS_ON_WINDOWS.get(parent.name().lower()):
                return shell
    return Shell.POWERSHELL
