"""Sets up an environment in .venv, then runs the demo or the tests.

python quickstart.py demo
python quickstart.py test [pytest's options]
"""

import os
import shlex
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
COMMANDS = {"demo": ["-m", "autograder", "demo"], "test": ["-m", "pytest", "-n", "auto", "--dist", "worksteal"]}


def python(*arguments: str) -> int:
    path = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", "")])
    return subprocess.call([str(SCRIPTS / "python"), *arguments], cwd=ROOT, env={**os.environ, "PATH": path})


def activation() -> str:
    script = SCRIPTS / "activate"
    if os.name != "nt":
        return f"source {shlex.quote(str(script))}"
    # PowerShell and cmd have no common way to run a path with a space in it.
    return f"{script.relative_to(ROOT)}, in the folder {ROOT}"


def main() -> int | str:
    if sys.version_info < (3, 11):  # noqa: UP036
        return "This needs Python 3.11 or newer."
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        return str(__doc__)
    if not any(SCRIPTS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    print("Installing into .venv. The first time takes a minute or two.", flush=True)
    target = ".[test]" if sys.argv[1] == "test" else "."
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", "constraints.txt", "-e", target]
    status = python(*install) or python(*COMMANDS[sys.argv[1]], *sys.argv[2:])
    if not status and sys.argv[1] == "demo":
        print(f"To get that command, first type: {activation()}")
    return status


if __name__ == "__main__":
    sys.exit(main())
