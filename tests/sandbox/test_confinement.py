"""Each guarantee of docs/safety.md, for root and for an ordinary user."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pydantic
import pytest

from autograder.sandbox.self_test import READS_SOLUTION
from tests.support import ROOT, filled, missing, plain, results, run, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines workers")
PROBE = Path(__file__).with_name("probe.py")
LACKING = PROBE.with_name("lacking.py")
NOBODY = 65534


def require_all_held(report):
    if report["left open"]:
        missing(f"this system lacks a protection: {report['left open']}")
    assert set(report["allowed"].values()) == {"done"}
    assert [name for name, outcome in report["refused"].items() if outcome in ("done", "died")] == []
    assert report["forks"] == {"one": "done", "many": "died"}
    assert report["scratch left"] == []
    assert report["processes left"] == []
    assert report["untouched"]


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_every_guarantee_holds_for_this_user(tmp_path, start):
    require_all_held(json.loads(run(sys.executable, PROBE, tmp_path, start).stdout))


@pytest.fixture(scope="module")
def public_python():
    """Root's Python may be out of other users' reach, so this is the system's, on a copy of the packages."""
    python = f"/usr/bin/python3.{sys.version_info.minor}"
    if os.getuid() != 0 or not os.path.exists(python):
        pytest.skip(f"it takes root, and {python}")
    with tempfile.TemporaryDirectory() as name:
        folder, installed = Path(name), Path(pydantic.__file__).parent.parent
        folder.chmod(0o755)
        run(python, "-m", "venv", "--without-pip", folder / "env")
        packages = next(folder.glob("env/lib/*/site-packages"))
        needed = ["pydantic", "pydantic_core", "annotated_types", "typing_*", "py_landlock", "pyseccomp.py", "psutil"]
        for source in [ROOT / "autograder", *(path for pattern in needed for path in installed.glob(pattern))]:
            (shutil.copytree if source.is_dir() else shutil.copy)(source, packages / source.name)
        for script in (PROBE, LACKING):
            shutil.copy(script, folder)
        yield folder / "env/bin/python"


@pytest.mark.parametrize("lacks", ["", "landlock"])
def test_every_guarantee_holds_for_an_ordinary_user(public_python, lacks):
    folder = public_python.parents[2]
    home = Path(tempfile.mkdtemp(dir=folder))
    os.chown(home, NOBODY, NOBODY)
    as_nobody = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    report = json.loads(run(*as_nobody, public_python, "lacking.py", lacks, "probe.py", home, cwd=folder).stdout)
    assert report["uid"] == NOBODY
    require_all_held(report)


def test_every_guarantee_holds_without_landlock(tmp_path):
    require_all_held(json.loads(run(sys.executable, LACKING, "landlock", PROBE, tmp_path).stdout))


PEEK = """
import json, sys
from contextlib import closing
from autograder.limits import Limits
from autograder.notebooks.cells import numbered
from autograder.notebooks.code import Code
from autograder.sandbox.harness_client import ConfinedHarness
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.plan import Plan

cells = ["import decimal; open('mine', 'w')", f"open('{sys.argv[1]}/quiz/quiz.ipynb').read()"]
with closing(Launcher(Plan(hidden=[sys.argv[1]]))) as launcher:
    with closing(ConfinedHarness(launcher, Code(numbered(cells)), Limits(), {})) as harness:
        print(json.dumps([[run.error for run in harness.load().skipped.values()], launcher.left_open]))
"""


@pytest.mark.parametrize("mode", [0o700, 0o755])
def test_root_in_a_container_uses_another_user_and_is_told_if_the_solution_shows(public_python, mode):
    folder = public_python.parents[2]
    write_files(folder, {"peek.py": PEEK, "solutions/quiz/quiz.ipynb": "{}"})
    (folder / "solutions").chmod(mode)
    said = run(public_python, "lacking.py", "landlock namespaces", "peek.py", folder / "solutions", cwd=folder).stdout
    refusals, left_open = json.loads(said)
    assert (refusals, READS_SOLUTION in left_open) == ((["PermissionError"], False) if mode == 0o700 else ([], True))
    assert "student code can change your files" not in left_open
    assert "student code can use the network" not in left_open


@pytest.mark.slow
def test_without_landlock_a_submission_cannot_run_the_solution(tmp_path):
    source = ROOT / "solutions" / "classic" / "classic.ipynb"
    thief = f"import json\nfor cell in json.load(open({str(source)!r}))['cells']:\n"
    thief += "    if cell['metadata'].get('nbgrader', {}).get('solution'):\n        exec(''.join(cell['source']))"
    write_files(tmp_path, {"class/thief.ipynb": plain(thief), "class/honest.ipynb": filled("classic")})
    said = run(
        sys.executable, LACKING, "landlock", "-m", "autograder", "grade", "classic", "class", cwd=tmp_path
    ).stderr
    scores = {name: row["score"] for name, row in results(tmp_path / "grading", "classic").items()}
    assert scores == {"thief": 0, "honest": 11}
    assert "protection is off" not in said


def test_without_fork_or_protections_grading_works_and_says_what_is_off(tmp_path):
    """As on Windows: this Python has no fork, and its workers find neither Landlock nor seccomp."""
    absent = "from autograder.sandbox import confinement as c, seccomp as s; c._prepare = s.prepare = lambda *_: None; "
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
    assert "A protection is off on this system: student code can change your files." in said
    assert "use the network" in said


NESTED = """
import sys
from contextlib import closing
from autograder.limits import Limits
from autograder.notebooks.cells import numbered
from autograder.notebooks.code import Code
from autograder.sandbox import namespaces
from autograder.sandbox.harness_client import ConfinedHarness
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.plan import Plan

if not namespaces.enter():
    sys.exit()
disk = f"{sys.argv[1]}/other disk"
namespaces.mount_empty(disk)
code = Code(numbered([f"import os; os.listdir({disk!r})", f"open('{disk}/new', 'w')"]))
with closing(Launcher(Plan(readable=[sys.argv[1]], without=["landlock"]))) as launcher:
    with closing(ConfinedHarness(launcher, code, Limits(), {})) as harness:
        print({number: run.error_text[:32] for number, run in harness.load().skipped.items()})
"""


def test_without_landlock_a_disk_inside_a_readable_folder_is_read_only_too(tmp_path):
    (tmp_path / "other disk").mkdir()
    said = run(sys.executable, "-c", NESTED, tmp_path).stdout.strip()
    if not said:
        missing("this system has no namespaces")
    assert said == "{2: '[Errno 30] Read-only file system'}"
