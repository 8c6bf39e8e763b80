"""The pins, the choices that setup.sh makes, and the check that ends it."""

import shutil
import sys
import zipfile
from importlib.metadata import version

import pytest

from autograder.gradescope import check_build
from autograder.gradescope.pack import pins
from autograder.gradescope.run import gradescope_results
from autograder.grading.results import Result
from autograder.sandbox.self_test import READS_SOLUTION
from tests.support import ROOT, assignment, cli, run, write_files

# Stands in for each Python, for uv and for apt-get. It notes its calls, and fails those that match $FAILING.
STAND_IN = """#!/bin/bash
call="${0#$SOURCE/} $*"
echo "$call" >> "$SOURCE/calls"
[[ $call =~ $FAILING ]] && exit 1
[[ $call == *"python find"* ]] && echo "$SOURCE/python/bin/python"
exit 0
"""
PROGRAMS = ["apt-get", "python3", "python3.11", "python3.12", "python3.13", "python3.14"]


def test_pins_reach_dependencies_but_not_extras_or_what_is_missing():
    lines = pins(["IPython>=8", "not-installed-here"])
    assert {f"{name}=={version(name)}" for name in ("ipython", "jedi", "parso")} <= set(lines)
    assert not [line for line in lines if line.startswith(("pytest", "not-installed"))]


@pytest.mark.parametrize(
    "failing, python, warning",
    [
        ("nothing", "bin/python3.12", None),
        ("^bin/.*ensurepip", "python/bin/python", None),
        ("python3.12 |python install", "bin/python3", "this image's"),
        ("^bin/[^ ]* -c|python install", "bin/python3.11", "apt's is used"),
        ("constraints.txt", "bin/python3.12", "the newest that fit"),
    ],
)
def test_setup_falls_back_and_says_so(tmp_path, failing, python, warning):
    programs = [*(f"bin/{name}" for name in PROGRAMS), "uv/bin/uv", "python/bin/python", "env/bin/python"]
    write_files(tmp_path, dict.fromkeys(programs, STAND_IN) | {"python-version.txt": "3.12"})
    for name in programs:
        (tmp_path / name).chmod(0o755)
    script = shutil.copy(ROOT / "autograder/gradescope/setup.sh", tmp_path)
    settings = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "SOURCE": str(tmp_path), "FAILING": failing}
    log = run("bash", script, env=settings).stdout
    calls = (tmp_path / "calls").read_text("utf-8").splitlines()
    assert f"{python} -m venv --clear {tmp_path}/env" in calls
    assert "check_build" in calls[-1]
    assert warning in log if warning else "WARNING" not in log


@pytest.mark.slow
def test_the_build_fails_if_the_solution_does(tmp_path):
    cli("gradescope", "bulls_cows", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "bulls_cows-gradescope.zip") as archive:
        archive.extractall(tmp_path / "source")
    notebook = tmp_path / "source/course/solutions/bulls_cows/bulls_cows.ipynb"
    notebook.write_text(notebook.read_text("utf-8").replace("def count_cows", "def count_crows"), "utf-8")
    done = run(sys.executable, "-m", "autograder.gradescope.check_build", tmp_path / "source", cwd=ROOT, status=1)
    assert "The build failed" in done.stderr
    assert "count_cows" in done.stdout + done.stderr


def test_a_readable_solution_is_a_warning_in_the_builds_log(monkeypatch, capsys, tmp_path):
    results = gradescope_results(assignment(), Result("graded", {}, left_open=[READS_SOLUTION]))
    monkeypatch.setattr(check_build, "_solution_results", lambda source: results)
    check_build.main(tmp_path)
    assert f"WARNING: On this machine, {READS_SOLUTION}" in capsys.readouterr().out
