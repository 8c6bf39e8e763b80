"""`autograder grade` against stock nbgrader with ordinary tests, in one run: python -m tests.benchmarks.grading

With sizes as arguments, it times only our checks, on classes of those sizes.
"""

import ast
import compileall
import json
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

# `autograder`, with no search for checked lines and no help for plain tests. Its forked processes inherit that.
WITHOUT_HELP = """
from autograder.commands.main import main
from autograder.grading.by_cells.tutoring import PlainTutor
from autograder.grading.by_checks.check_grader import Grading
Grading.add_lines = lambda *_: None
PlainTutor.help = lambda *_: []
main()
"""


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


def distinct_programs(folder):
    """How many of the notebooks differ in their answers, comments and spacing aside."""

    def tree(source):
        try:
            return ast.dump(ast.parse(source))
        except SyntaxError:
            return source.partition("# By")[0]

    def program(path):
        cells = json.loads(path.read_bytes())["cells"]
        answers = (cell for cell in cells if cell["metadata"].get("nbgrader", {}).get("solution"))
        return tuple(tree("".join(cell["source"])) for cell in answers if cell["cell_type"] == "code")

    return len(set(map(program, folder.rglob("*.ipynb"))))


def ours(label, arguments, folder, theirs):
    """Grades a copy of the folder without the help, and then the folder itself with it."""
    bare = Path(shutil.copytree(folder, folder.with_name(f"{folder.name}-bare")))
    without = measure([[sys.executable, "-c", WITHOUT_HELP, *arguments]], bare)
    report(label, *measure([["autograder", *arguments]], folder), theirs)
    report("  without checked lines", *without, theirs)
    print(f"  {distinct_programs(folder / 'submitted')} distinct programs", flush=True)


def by_checks(root, size, theirs=None):
    folder = root / f"checks-{size}"
    class_for_checks(folder / "submitted", size)
    arguments = ["grade", "bulls_cows", "submitted", "--course", ROOT, "--out", "out"]
    ours(f"Bulls and Cows by checks, {size}", arguments, folder, theirs)


def by_cells(course, label, size, sample):
    theirs, totals = stock_time(course, size, sample)
    ours(f"{label}, {size}", ["grade", "ps"], course, theirs)
    scores = {name: student["score"] for name, student in results(course, "ps").items()}
    unlike = {name: (scores[name], total) for name, total in totals.items() if scores[name] != total}
    print(f"  {sample - len(unlike)} of {sample} totals agree", unlike or "", flush=True)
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
