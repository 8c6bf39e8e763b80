"""Workers that are started as on Windows: each in a new Python, with no signals from the grader and no CPU timer."""

import codecs
import math
import os
import site
from contextlib import closing
from unittest.mock import Mock

import psutil
import pytest

from autograder.limits import CELL_LIMITS, Limits
from autograder.notebooks.cells import numbered
from autograder.notebooks.code import Code
from autograder.sandbox import interpreters, shell_outputs, worker
from autograder.sandbox import launcher as launching
from autograder.sandbox.harness_client import ConfinedHarness
from autograder.sandbox.plan import Plan
from autograder.sandbox.scratch import WORKING_FOLDER
from autograder.sandbox.shell_client import ConfinedShell

AS_ON_WINDOWS = """
import signal, sys
from autograder.sandbox import confinement
vars(signal).pop("setitimer", None)
confinement.Confinement.choose_layer = lambda *_: None
"""


@pytest.fixture(scope="module")
def launch():
    """Makes a launcher without its self-test, which would only cost one more Python."""

    def command(*call):
        return [
            part.replace("from autograder", f"exec({AS_ON_WINDOWS!r}); from autograder")
            for part in interpreters.python_command(*call)
        ]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(launching, "can_fork", lambda: False)
        patch.setattr(launching, "python_command", command)
        patch.setattr(launching.Launcher, "_choose_working_layer", lambda self: None)
        yield lambda plan: closing(launching.Launcher(plan))


def shell_in(launcher):
    return ConfinedShell(launcher, launcher.new_scratch({f"{WORKING_FOLDER}/data": b""}), CELL_LIMITS, 0, math.inf)


@pytest.fixture(scope="module")
def shell(launch):
    with launch(Plan("shell")) as launcher:
        yield shell_in(launcher)


@pytest.mark.parametrize("endless", ["while True: pass", "!exec sleep 1000"])
def test_what_a_cell_defined_outlives_its_endless_end(shell, endless):
    stopped = shell.run(0, f"def name(): return {endless!r}\n{endless}", seconds=0.5)
    tested = shell.run(1, f"assert name() == {endless!r}", seconds=None)
    assert stopped.ending == "interrupted"
    assert tested.outputs == []


def test_the_kernel_would_not_start_objective_c_on_a_mac(shell):
    asked = shell.run(2, "get_ipython().kernel._darwin_app_nap", seconds=None)
    assert asked.outputs[0]["data"]["text/plain"] == "False"


def test_a_busy_shell_ends_when_its_grader_is_gone(launch):
    with launch(Plan("shell")) as launcher:
        handle = shell_in(launcher)._worker
        handle.writer.write(b'["cell", {"number": 0, "source": "while True: pass", "records_dialogue": false}]\n')
        handle.writer.close()
        status = psutil.Process(handle.pid).wait(timeout=60)
    assert status == 1


def test_a_statement_over_the_cpu_limit_is_skipped_without_a_timer(launch):
    slow = "for _ in iter(lambda: sum(range(10**5)) and time.process_time() > start + 0.3, True): pass"
    code = Code(numbered(["import time; start = time.process_time()", slow, "after = 1"]))
    with launch(Plan()) as launcher, closing(ConfinedHarness(launcher, code, Limits(cpu_seconds=0.2), {})) as harness:
        skipped = harness.load().skipped
    assert [run.ending for run in skipped.values()] == ["time"]


def test_on_windows_a_worker_gets_the_systems_variables_and_no_others(monkeypatch):
    system = {"SYSTEMROOT": r"D:\Win", "COMSPEC": "cmd.exe", "USERNAME": "ana", "PATHEXT": ".EXE"}
    monkeypatch.setattr(os, "environ", system | {"TOKEN": "private"})
    monkeypatch.setattr(interpreters, "sys", Mock(platform="win32", base_prefix="python"))
    variables = interpreters.bare_environment("shell")
    assert system.items() <= variables.items()
    assert r"D:\Win\System32" in variables["PATH"]
    assert variables["PYTHONUSERBASE"] == site.getuserbase()
    assert "TOKEN" not in variables


def test_on_windows_the_users_folders_are_the_scratch_folder(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(worker, "sys", Mock(platform="win32"))
    monkeypatch.setattr(worker, "tempfile", Mock())
    worker._make_home("scratch")
    assert {os.environ[name] for name in ("USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMP")} == {"scratch"}


def test_on_windows_output_is_read_as_utf_8_or_by_the_code_page(monkeypatch, request):
    def find_oem(name):
        return codecs.lookup("cp437") if name == "oem" else None

    codecs.register(find_oem)
    request.addfinalizer(lambda: codecs.unregister(find_oem))
    monkeypatch.setattr(shell_outputs, "sys", Mock(platform="win32"))
    text = shell_outputs.decode_output("café\r\n".encode("cp437") + "naïve\r\n".encode())
    assert text == "café\nnaïve\n"
