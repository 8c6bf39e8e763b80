"""The time that a worker waits for a core, and names that its folder cannot have."""

import os
import subprocess
import sys
import time

import pytest

from autograder.sandbox import scratch, usage

ON_ONE_CORE = "import os, threading\nos.sched_setaffinity(0, {{{core}}})\ndef spin():\n    while True: pass\n"


@pytest.mark.skipif(not os.path.exists("/proc/self/schedstat"), reason="Only Linux reports the waits.")
def test_a_threads_wait_for_a_core_is_counted():
    start = ON_ONE_CORE.format(core=min(os.sched_getaffinity(0))) + "threading.Thread(target=spin).start()\nprint()"
    command = [sys.executable, "-uc", start]
    rivals = [subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) for _ in range(2)]
    try:
        for rival in rivals:
            rival.stdout.readline()
        queue = usage.QueueTime(rivals[0].pid)
        queue.sample()
        time.sleep(0.6)
        waited = queue.sample()
    finally:
        for rival in rivals:
            rival.kill()
            rival.communicate()
    assert waited > 0.15


def test_windows_device_names_are_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "_IS_WINDOWS", True)
    folder = scratch.Scratch(str(tmp_path), dict.fromkeys(["work/CON.txt", "a:b", "console.py"], b""))
    assert folder.left_out == ["work/CON.txt", "a:b"]
