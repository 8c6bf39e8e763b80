"""The logic around what only macOS, Windows or WSL can really do, with stand-ins for those systems."""

import ctypes
import os
import re
import sys
import sysconfig
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

from autograder.gradescope.run import gradescope_results
from autograder.grading.results import Result
from autograder.limits import Limits
from autograder.notebooks.cells import numbered
from autograder.notebooks.code import Code
from autograder.sandbox import interpreters, job_object, usage
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.harness_client import ConfinedHarness
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.plan import Plan, Reach, reach_of
from autograder.sandbox.seatbelt import Seatbelt
from autograder.sandbox.self_test import READS_SOLUTION, READS_VARIABLES, Targets, attempt
from tests.support import assignment

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it stands in for other systems on Linux")


def skipped_by(launcher, *cells, limits=Limits()):  # noqa: B008
    with closing(ConfinedHarness(launcher, Code(numbered(list(cells))), limits, {})) as harness:
        return [run.ending for run in harness.load().skipped.values()]


def in_the_server(monkeypatch, code):
    usual = interpreters.python_command
    monkeypatch.setattr(
        interpreters,
        "python_command",
        lambda *call: [part.replace("from autograder", f"exec({code!r}); from autograder") for part in usual(*call)],
    )


def test_the_seatbelt_profile_denies_all_but_what_is_listed():
    seatbelt = Seatbelt(None, runs_programs=False)
    reach = Reach([], [Path('/py "3"'), Path("/course/data")], [Path("/course")])
    seatbelt.restrict_server(reach, Path("/scratch"), [])
    rules = seatbelt.profile("/scratch/one").split("\n")
    rules.remove('(allow file-read* (literal "/"))')
    rules = [rule for rule in rules if "sysctl" not in rule and rule != "(deny process-info*)"]
    assert rules[1] == "(deny default)"
    assert '(subpath "/py \\"3\\"")' in rules[4]
    assert rules[5:7] == ['(deny file-read* (subpath "/course"))', '(allow file-read* (subpath "/course/data"))']
    assert [rule for rule in rules if "write" in rule] == [rules[7]]
    assert "/scratch/one" in rules[7]
    assert not any(word in rule for rule in rules for word in ("network", "process-exec", "process-fork"))


def test_the_seatbelt_profile_hides_other_processes():
    seatbelt = Seatbelt(None, runs_programs=True)
    seatbelt.restrict_server(Reach([], [], []), Path("/scratch"), [])
    rules = seatbelt.profile("/scratch/one").split("\n")
    (sysctls,) = (rule for rule in rules if "sysctl" in rule)
    allowed = re.findall(r'"(.+?)"', sysctls)
    assert "hw." in allowed
    assert not "kern.procargs2".startswith(tuple(allowed))
    assert [rule for rule in rules if "process-info" in rule] == [
        "(deny process-info*)",
        "(allow signal process-info* (target same-sandbox))",
    ]


@pytest.mark.parametrize(("framework", "is_readable"), [("Python", True), ("", False)])
def test_all_of_a_framework_is_readable(monkeypatch, tmp_path, framework, is_readable):
    monkeypatch.setitem(sysconfig.get_config_vars(), "PYTHONFRAMEWORK", framework)
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    reach = reach_of(Plan("shell"))
    assert (tmp_path.resolve() in reach.trees) == is_readable


def test_on_a_mac_workers_do_not_ask_the_system_for_proxies(monkeypatch):
    monkeypatch.setattr(interpreters, "sys", Mock(platform="darwin"))
    variables = interpreters.bare_environment("harness")
    assert variables["no_proxy"] == "*"


@on_linux
def test_the_self_test_notices_that_the_graders_variables_can_be_read(tmp_path):
    _, left_open = attempt(Targets(str(tmp_path / "file"), 0, os.getpid(), [], []), str(tmp_path))
    assert READS_VARIABLES in left_open


@on_linux
@pytest.mark.parametrize("failure", ["return 1", "__import__('os').abort()"])
def test_a_mac_that_refuses_the_profile_or_crashes_on_it_still_grades_with_a_warning(monkeypatch, failure):
    code = f"""
from types import SimpleNamespace
from autograder.sandbox import confinement, seatbelt
def sandbox_init(*arguments): {failure}
confinement.sys = SimpleNamespace(platform="darwin")
seatbelt.prepare = lambda runs_programs: seatbelt.Seatbelt(SimpleNamespace(sandbox_init=sandbox_init), runs_programs)
"""
    in_the_server(monkeypatch, code)
    monkeypatch.setattr("autograder.sandbox.confinement.sys", Mock(platform="darwin"))
    monkeypatch.setattr(usage, "HAS_PROC", False)
    with closing(Launcher(Plan())) as launcher:
        hog = "import threading; herd = [1] * 40_000_000; threading.Event().wait(5)"
        skipped = skipped_by(launcher, "import decimal", f"if True: {hog}", limits=Limits(memory_mb=100))
        assert skipped == ["memory"]
        assert {"student code can read your files", "student code can use the network"} < set(launcher.left_open)
        assert launcher.left_open[-1].startswith("confinement by Seatbelt is not used")


@on_linux
def test_a_layer_that_breaks_honest_code_gives_way_and_the_way_out_is_named(monkeypatch):
    """As Landlock does where Python lies on a Windows disk."""
    code = """
from autograder.sandbox import landlock, namespaces, other_user
landlock._without = lambda tree, hidden: []
namespaces.prepare = other_user.prepare = lambda: None
"""
    in_the_server(monkeypatch, code)
    with closing(Launcher(Plan())) as launcher:
        skipped = skipped_by(launcher, "import decimal")
        assert skipped == []
        assert "honest code cannot read" in launcher.left_open[-1]
        assert "/mnt/c" in launcher.left_open[-1]


def test_the_job_object_is_given_the_limits():
    kernel32 = Mock(**{"CreateJobObjectW.return_value": 7, "GetCurrentProcess.return_value": 1})
    job_object.limit_this_process(Limits(total_seconds=3, memory_mb=72, processes=2), kernel32)
    _, kind, pointer, size = kernel32.SetInformationJobObject.call_args.args
    given = pointer._obj
    assert given.job_time == 30_000_000
    assert given.job_memory == 200 * 2**20
    assert given.active_processes == 3
    assert kind == 9
    assert given.flags == 0x260C
    assert size == 144 or ctypes.sizeof(ctypes.c_void_p) != 8


@pytest.mark.parametrize(("assigned", "warnings"), [(1, 0), (0, 1)])
def test_a_refused_job_object_is_only_a_warning(monkeypatch, tmp_path, assigned, warnings):
    answers = {"CreateJobObjectW": 7, "GetCurrentProcess": 1, "AssignProcessToJobObject": assigned}
    kernel32 = Mock(**{f"{name}.return_value": value for name, value in answers.items()})
    monkeypatch.setattr("autograder.sandbox.confinement.sys", Mock(platform="win32"))
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: kernel32, raising=False)
    unlimited = Confinement("harness", tmp_path).restrict_worker(str(tmp_path), Limits())
    assert len(unlimited) == warnings


def test_on_gradescope_only_the_instructor_reads_that_the_solution_shows():
    results = gradescope_results(assignment(), Result("graded", {}, left_open=[READS_SOLUTION]))
    assert [test["visibility"] for test in results["tests"]] == ["hidden"]
    assert READS_SOLUTION not in results["output"]


@on_linux
def test_a_python_without_o_path_is_confined_like_any_other(monkeypatch):
    with closing(Launcher(Plan("harness", [], [str(assignment().folder.parent)], []))) as usual:
        left_open = usual.left_open
    in_the_server(monkeypatch, "import os; del os.O_PATH")
    with closing(Launcher(Plan("harness", [], [str(assignment().folder.parent)], []))) as launcher:
        skipped = skipped_by(launcher, "x = 1")
        assert launcher.left_open == left_open
        assert skipped == []


@on_linux
def test_without_seccomp_the_warning_names_what_landlock_leaves_open(monkeypatch):
    in_the_server(monkeypatch, "from autograder.sandbox import seccomp; seccomp.prepare = lambda *_: None")
    with closing(Launcher(Plan(without=["namespaces", "other_user"]))) as launcher:
        wanted = {"student code can use the network", "student code can change your files' permissions"}
        assert wanted <= set(launcher.left_open)


@on_linux
@pytest.mark.parametrize(("program", "broken"), [("/bin/sh", ""), ("/bin/false", "honest code cannot run /bin/false")])
def test_a_profile_under_which_no_program_starts_is_broken(tmp_path, program, broken):
    targets = Targets(str(tmp_path / "file"), 0, os.getpid(), [], [], [program])
    problem, _ = attempt(targets, str(tmp_path))
    assert problem == broken
