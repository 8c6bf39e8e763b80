"""Each guarantee of docs/safety.md, for root and for an ordinary user."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import psutil
import pydantic
import pytest

from tests.support import ROOT, filled, missing, results, run, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines workers")
PROBE = Path(__file__).with_name("probe.py")
NOBODY = 65534


def require_all_held(report):
    if report["left open"]:
        missing(f"this system lacks a protection: {report['left open']}")
    assert set(report["allowed"].values()) == {"done"}
    assert [name for name, outcome in report["refused"].items() if outcome in ("done", "died")] == []
    assert report["forks"] == {"one": "done", "many": "died"}
    assert (report["scratch left"], report["processes left"], report["untouched"]) == ([], [], True)


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_every_guarantee_holds_for_this_user(tmp_path, start):
    require_all_held(json.loads(run(sys.executable, PROBE, tmp_path, start).stdout))


@pytest.mark.skipif(os.name != "posix" or os.getuid() != 0, reason="the test above ran as an ordinary user")
def test_every_guarantee_holds_for_an_ordinary_user():
    """Root's Python may be out of other users' reach, so this uses the system's, on a copy of the packages."""
    python = f"/usr/bin/python3.{sys.version_info.minor}"
    if not os.path.exists(python):
        pytest.skip(f"{python} is not installed")
    with tempfile.TemporaryDirectory() as name:
        folder, installed = Path(name), Path(pydantic.__file__).parent.parent
        run(python, "-m", "venv", "--without-pip", folder / "env")
        packages = next(folder.glob("env/lib/*/site-packages"))
        needed = [
            "pydantic",
            "pydantic_core",
            "annotated_types",
            "typing_*",
            "py_landlock",
            "pyseccomp.py",
            psutil.__name__,
        ]
        for source in [ROOT / "autograder", *(path for pattern in needed for path in installed.glob(pattern))]:
            (shutil.copytree if source.is_dir() else shutil.copy)(source, packages / source.name)
        shutil.copy(PROBE, folder)
        (folder / "home").mkdir()
        run("chown", "-R", f"{NOBODY}:{NOBODY}", folder)
        as_nobody = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        report = json.loads(run(*as_nobody, folder / "env/bin/python", "probe.py", folder / "home", cwd=folder).stdout)
    assert report["uid"] == NOBODY
    require_all_held(report)


def test_without_fork_or_protections_grading_works_and_says_what_is_off(tmp_path):
    """As on Windows: this Python has no fork, and its workers find neither Landlock nor seccomp."""
    absent = "from autograder.sandbox import landlock as f, seccomp as s; f.prepare = s.prepare = lambda *_: None; "
    script = f"""
import os
del os.fork
from autograder.sandbox import launcher
usual = launcher.python_command
start = "from autograder"
launcher.python_command = lambda *call: [part.replace(start, {absent!r} + start) for part in usual(*call)]
if __name__ == "__main__":
    from autograder.commands.main import main
    main()
"""
    write_files(
        tmp_path,
        {"windows.py": script, "class/a.ipynb": filled(before=["import os; os._exit(0)"]), "class/b.ipynb": filled()},
    )
    said = run(sys.executable, "windows.py", "grade", "bulls_cows", "class", cwd=tmp_path).stderr
    assert [row["score"] for row in results(tmp_path / "grading").values()] == [22, 22]
    assert "A protection is off on this system: student code can read and change your files." in said
    assert "use the network" in said
