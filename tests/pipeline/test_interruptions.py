"""Ctrl-C, a kill, a full disk, two runs at once, and a cluster that loses a worker."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.servers import cluster
from tests.support import cli, filled, results, write_files

CLASS = {
    f"s{n:02}.ipynb": filled(after=[str(n)], edit={"count_cows": [" - ", " - " if n % 3 else " + "]}) for n in range(24)
}


def start(*arguments, cwd, **options):
    return subprocess.Popen([sys.executable, "-m", *map(str, arguments)], cwd=cwd, start_new_session=True, **options)


def wait_for(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("it never happened")


def records(out):
    return list((out / "results/bulls_cows/records").glob("s*.json"))


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_an_interrupted_run_leaves_results_and_marks_whole_and_is_resumed(instructor, interrupt):
    instructor.grade({"early.ipynb": filled()})
    instructor.mark("early", reflection=2)
    before = results(instructor.out)
    command = ["grade", "bulls_cows", write_files(instructor.root / "class", CLASS)]
    with start("autograder", *command, cwd=instructor.root, stderr=subprocess.PIPE) as process:
        wait_for(lambda: len(records(instructor.out)) >= 2)
        (os.killpg if interrupt == signal.SIGINT else os.kill)(process.pid, interrupt)
        assert b"Traceback" not in process.communicate()[1]
    assert results(instructor.out) == before
    left = len(CLASS) - len(records(instructor.out))
    assert f"Graded {left};" in cli(*command, cwd=instructor.root).stdout
    assert (len(results(instructor.out)), results(instructor.out)["early"]["score"]) == (25, 24)


def test_a_full_disk_leaves_the_earlier_results_whole(instructor, monkeypatch):
    instructor.grade({"early.ipynb": filled()})
    before, write = results(instructor.out), Path.write_bytes

    def write_half(path, data):
        if "results" not in path.parts or len(data) < 500:
            return write(path, data)
        write(path, data[:9])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space left on device.*late.json"):
        patch.setattr(Path, "write_bytes", write_half)
        instructor.grade({"late.ipynb": filled()})
    assert results(instructor.out) == before
    assert set(instructor.grade({"late.ipynb": filled()})) == {"early", "late"}


@pytest.mark.slow
def test_two_runs_on_one_folder_take_turns(tmp_path):
    write_files(tmp_path, {"a.ipynb": filled(), "b.ipynb": filled()})
    runs = [start("autograder", "grade", "bulls_cows", f"{name}.ipynb", cwd=tmp_path) for name in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    assert set(results(tmp_path / "grading")) == {"a", "b"}


@pytest.mark.slow
def test_a_cluster_gives_identical_results_though_a_worker_is_killed(instructor):
    instructor.grade(CLASS)
    root = instructor.root
    with cluster(root, workers=2) as (address, workers):
        grading = start(
            "autograder", "grade", "bulls_cows", "download.zip", "--out", "far", "--scheduler", address, cwd=root
        )
        wait_for(lambda: len(records(root / "far")) >= 6)
        workers[0].kill()
        assert grading.wait() == 0
    assert results(root / "far") == results(instructor.out)
