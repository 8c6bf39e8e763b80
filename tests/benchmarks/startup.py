"""Times --help, and the wait for one submission's result: python -m tests.benchmarks.startup"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.support import filled, write_files


def first_line(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), {"a.ipynb": filled(edit={"count_cows": [" - ", " + "]})})
        start = time.perf_counter()
        command = [sys.executable, "-m", "autograder", *arguments]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            process.stdout.readline()
            seconds = time.perf_counter() - start
            process.communicate()
    return seconds


for arguments in (["--help"], ["grade", "bulls_cows", "a.ipynb"]):
    print(f"{arguments[0]:8} median of 7: {median(first_line(*arguments) for _ in range(7)):.2f} s")
