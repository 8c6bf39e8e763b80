"""`autograder grade` against stock nbgrader with ordinary tests, in one run: python -m tests.benchmarks.grading

With sizes as arguments, it times only our checks, on classes of those sizes.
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

from tests.benchmarks.classes import class_for_checks, data_course, plain_course
from tests.support import PATH, ROOT, results, stock_totals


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


def report(label, wall, cpu, memory, theirs=None):
    ratio = f"   {theirs / wall:.1f} times as fast" if theirs else ""
    print(f"{label:<34} wall {wall:7.1f} s   CPU {cpu:7.1f} s   peak {memory:4.0f} MB{ratio}", flush=True)


def stock_time(course, size, sample):
    """nbgrader's time for the class, from one student and from `sample` of them. Also gives those students' totals."""
    walls = []
    for count in (1, sample):
        copy = Path(shutil.copytree(course, course.with_name(f"{course.name}-{count}")))
        students = sorted((copy / "submitted").iterdir())
        for student in set(students) - set(students[:: size // count][:count]):
            shutil.rmtree(student)
        walls.append(measure([["nbgrader", step, "ps"] for step in ("autograde", "generate_feedback")], copy)[0])
    whole = walls[0] + (walls[1] - walls[0]) / (sample - 1) * (size - 1)
    print(f"nbgrader: {walls[0]:.1f} s for 1, {walls[1]:.1f} s for {sample}, so {whole:.0f} s for {size}", flush=True)
    return whole, stock_totals(copy)


def by_checks(root, size, theirs=None):
    class_for_checks(root / f"class-{size}", size)
    command = ["autograder", "grade", "bulls_cows", f"class-{size}", "--course", ROOT, "--out", f"out-{size}"]
    report(f"Bulls and Cows by checks, {size}", *measure([command], root), theirs)


def by_cells(course, label, size, sample):
    theirs, totals = stock_time(course, size, sample)
    report(f"{label}, {size}", *measure([["autograder", "grade", "ps"]], course), theirs)
    ours = results(course, "ps")
    unlike = {name: (ours[name]["score"], total) for name, total in totals.items() if ours[name]["score"] != total}
    print(f"{sample - len(unlike)} of {sample} totals agree", unlike or "", flush=True)
    return theirs


def main(sizes):
    for folder in (ROOT / "autograder", sysconfig.get_path("purelib")):
        compileall.compile_dir(folder, quiet=2)
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for size in sizes:
            by_checks(root, size)
        if not sizes:
            plain_course(root / "plain", 300)
            by_checks(root, 300, by_cells(root / "plain", "As a plain nbgrader course", 300, sample=30))
            data_course(root / "data", 60)
            by_cells(root / "data", "pandas, scikit-learn and a plot", 60, sample=10)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])))
