"""`autograder grade` against stock nbgrader, on the same classes: python -m tests.benchmarks.grading

The sizes are arguments, and default to 30 300 3000. nbgrader is run on classes of up to 300.
"""

import compileall
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.course.answers import read_answers
from tests.support import PATH, ROOT, assignment, filled, results, stock_totals, write_files

LARGEST_FOR_NBGRADER = int(os.environ.get("LARGEST_FOR_NBGRADER", 300))


def make_class(folder, size):
    """The course's listed answers, right and wrong, in turn. A different trial makes each file distinct."""
    answers = read_answers(assignment()).answer
    for number in range(size):
        answer = answers[number * 7 % len(answers)]
        trial = f"print(count_bulls([{number}, 2], [{number}, 3]))"
        write_files(
            folder, {f"s{number:04}.ipynb": filled(answer=answer.model_copy(update={"after": [*answer.after, trial]}))}
        )


def measure(commands, folder):
    """Wall time, CPU time, and the peak of all the processes' proportional memory in MB."""
    start, cpu, peak = time.perf_counter(), cpu_seconds(), 0
    for command in commands:
        environment = os.environ | {"PATH": PATH}
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(
                    peak, sum(part.memory_full_info().pss for part in [parent, *parent.children(recursive=True)])
                )
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        assert process.returncode == 0, command
    return time.perf_counter() - start, cpu_seconds() - cpu, peak / 2**20


def cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def stock_course(ours, folder):
    """The same submissions and checks, with an empty gradebook."""
    for part in ("source", "submitted"):
        shutil.copytree(ours / part, folder / part)
    shutil.copy(ours / "nbgrader_config.py", folder)
    measure([["nbgrader", "generate_assignment", "bulls_cows"]], folder)
    return folder


def report(size, tool, wall, cpu, memory):
    print(f"{size:>5} {tool:<11} wall {wall:8.1f} s   CPU {cpu:8.1f} s   peak {memory:4.0f} MB", flush=True)


def main(sizes):
    for folder in (ROOT / "autograder", sysconfig.get_path("purelib")):
        compileall.compile_dir(folder, quiet=2)
    for size in sizes:
        with tempfile.TemporaryDirectory() as name:
            root = Path(name)
            make_class(root / "class", size)
            ours = measure([["autograder", "grade", "bulls_cows", "class", "--course", ROOT]], root)
            report(size, "autograder", *ours)
            if size <= LARGEST_FOR_NBGRADER:
                stock = stock_course(root / "grading", root / "stock")
                theirs = measure(
                    [["nbgrader", step, "bulls_cows"] for step in ("autograde", "generate_feedback")], stock
                )
                report(size, "nbgrader", *theirs)
                scores, totals = results(root / "grading"), stock_totals(stock)
                same = sum(row["score"] == totals[student] for student, row in scores.items())
                print(f"      {theirs[0] / ours[0]:.0f} times as fast; {same} of {size} totals agree", flush=True)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [30, 300, 3000])
