"""Installs Windows's CPython and this package's dependencies under Wine, and runs commands there."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support import ROOT

PYTHON = "3.11"  # Newer ones crash in `_wmi` under Wine 8.
TOOLS = ["wine", "wineserver", "x86_64-w64-mingw32-ld", "micromamba", "uv"]
# numpy needs Microsoft's C runtime. Without mscoree and mshtml, Wine fetches neither Mono nor Gecko.
_OVERRIDES = "ucrtbase=n,b;mscoree,mshtml="
# Wheels written in Rust need this function, which Wine 8 lacks.
_FORWARDER = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    """All that it installs goes under `home`, and is used again by later runs."""

    def __init__(self, home):
        self._home = home
        self._base, self._venv = home / "python", home / "venv"
        self.python = windows_path(self._venv / "Scripts" / "python.exe")
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "LANG": "en_US.UTF-8",  # Which gives Windows the code page 1252.
            "LC_CTYPE": "C.UTF-8",
            "PYTHONPATH": windows_path(ROOT),
            "WINEPREFIX": str(home / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _OVERRIDES,
            "WINEPATH": windows_path(self._venv / "Scripts"),
        }

    @contextmanager
    def running(self):
        """Keeps one server for all commands, and ends it with whatever is still running."""
        if lacking := [tool for tool in TOOLS if not shutil.which(tool)]:
            sys.exit(f"These programs are needed, as docs/safety.md says: {', '.join(lacking)}")
        (self._home / "prefix").mkdir(parents=True, exist_ok=True)
        # Wine's services outlive their first command, and would keep its pipes open.
        quiet = {"env": self._environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["wineserver", "-p"], check=True, **quiet)
        try:
            # Wine 8 says that it is Windows 7, while its pipes act as later ones do. That hangs a process pool.
            subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **quiet)
            self._install()
            yield self
        finally:
            subprocess.run(["wineserver", "-k"], **quiet)

    def run(self, *command, cwd):
        """Runs a Windows program. All three streams are pipes, since Python cannot start on Wine's other handles."""
        arguments = [windows_path(each) if isinstance(each, Path) else each for each in command]
        return subprocess.run(
            ["wine", *arguments], cwd=cwd, env=self._environment, input=b"", capture_output=True, timeout=3000
        )

    def scratch_folders(self):
        return set(self._home.glob("prefix/drive_c/users/*/Temp/autograder-*"))

    def _install(self):
        if not self._base.exists():
            channel = ["--platform", "win-64", "--override-channels", "-c", "conda-forge"]
            subprocess.run(["micromamba", "create", "-qy", "-p", self._base, *channel, f"python={PYTHON}"], check=True)
        (definition := self._home / "forwarder.def").write_text(_FORWARDER, encoding="ascii")
        library = self._home / "prefix/drive_c/windows/system32/bcryptprimitives.dll"
        subprocess.run(["x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", library, definition], check=True)
        packages = self._venv / "Lib" / "site-packages"
        if not self._venv.exists():  # As in the README. A venv's python.exe only starts the real one.
            self.run(self._base / "python.exe", "-m", "venv", "--without-pip", self._venv, cwd=ROOT).check_returncode()
        wheels = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON, "--target", packages]
        wanted = ["-r", "pyproject.toml", "-c", "constraints.txt", "pytest", "hypothesis"]
        subprocess.run(
            ["uv", "pip", "install", "-q", "--python", sys.executable, *wheels, *wanted], cwd=ROOT, check=True
        )
        # Workers write no bytecode, and would compile these every time.
        warm = "from autograder.sandbox import harness_worker, shell_worker"
        self.run(self.python, "-c", warm, cwd=ROOT).check_returncode()
