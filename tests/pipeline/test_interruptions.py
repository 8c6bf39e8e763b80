"""Ctrl-C, a kill, a full disk, two runs at once, and a cluster that loses a worker or its scheduler."""

import errno
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from autograder.pipeline import cluster as cluster_client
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
    with cluster(root, workers=2) as dask:
        grading = start(
            "autograder", "grade", "bulls_cows", "download.zip", "--out", "far", "--scheduler", dask.address, cwd=root
        )
        wait_for(lambda: len(records(root / "far")) >= 6)
        dask.workers[0].kill()
        assert grading.wait() == 0
    assert results(root / "far") == results(instructor.out)


@contextmanager
def grading_on(dask, root, worker_seconds=60):
    """A run that has its first results, and less patience than a real one."""
    program = (
        "from autograder.commands.main import main; from autograder.pipeline import cluster as client; "
        f"client.WORKER_SECONDS, client.ANSWER_SECONDS = {worker_seconds}, 3; main()"
    )
    arguments = ["grade", "bulls_cows", write_files(root / "class", CLASS), "--scheduler", dask.address]
    with subprocess.Popen(
        [sys.executable, "-c", program, *arguments], cwd=root, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            assert "Grading: " in next(line for line in process.stderr if "worker" not in line)
            yield process
        finally:
            process.kill()


def last_words(process):
    process.wait(20)
    return [line for line in process.stderr if not line.startswith("Grading: ")]


@pytest.mark.slow
def test_a_cluster_without_workers_is_waited_for_and_then_given_up(tmp_path):
    with cluster(tmp_path) as dask, grading_on(dask, tmp_path, worker_seconds=2) as process:
        dask.workers[0].kill()
        waiting, error = last_words(process)
    assert "has no worker. Waiting" in waiting
    assert error.startswith("Error: No worker joined") and process.returncode == 2
    kept = len(records(tmp_path / "grading"))
    assert 0 < kept < len(CLASS)
    assert f"Graded {len(CLASS) - kept};" in cli("grade", "bulls_cows", "class", cwd=tmp_path).stdout


@pytest.mark.slow
def test_grading_goes_on_when_a_worker_joins(tmp_path):
    with cluster(tmp_path) as dask, grading_on(dask, tmp_path) as process:
        dask.workers[0].kill()
        assert any("has no worker" in line for line in process.stderr)
        dask.add_worker()
        assert last_words(process)[0] == "A worker has joined.\n"
    assert len(results(tmp_path / "grading")) == len(CLASS)


@pytest.mark.slow
def test_a_result_that_died_with_the_last_worker_is_waited_for_like_any_job(tmp_path, monkeypatch):
    told = []

    def add_worker_when_told(message):
        told.append(message)
        if "has no worker" in message:
            dask.add_worker()

    with cluster(tmp_path) as dask, cluster_client.connected(dask.address, add_worker_when_told) as client:
        future = client.start(pow, 2, 5)
        wait_for(future.done)
        dask.workers[0].kill()
        wait_for(lambda: not future.done())
        monkeypatch.setattr(cluster_client, "ANSWER_SECONDS", 3)
        _, result = client.next_finished()
    assert result == 32
    assert told[-1] == "A worker has joined."


@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP], ids=lambda end: end.name)
@pytest.mark.slow
def test_a_lost_scheduler_is_one_error(tmp_path, end):
    with cluster(tmp_path) as dask, grading_on(dask, tmp_path) as process:
        dask.scheduler.send_signal(end)
        [error] = last_words(process)
    assert error.startswith(f"Error: The Dask scheduler at {dask.address} no longer") and process.returncode == 2
    assert records(tmp_path / "grading")


@pytest.mark.slow
def test_ctrl_c_on_a_cluster_is_quiet(tmp_path):
    with cluster(tmp_path) as dask, grading_on(dask, tmp_path) as process:
        os.killpg(process.pid, signal.SIGINT)
        assert [line[:8] for line in last_words(process) if line.strip()] == ["Stopped."]
    assert process.returncode == 130
