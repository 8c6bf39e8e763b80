"""Grades every single slip of the usual kinds in a lesson's right answer: python -m tests.benchmarks.slips ID"""

import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from autograder.grading.grader import Grader
from tests.lessons.agreement import lesson_kernel
from tests.lessons.slips import all_slips, graded_slips
from tests.support import as_bytes, assignment


def main(id):
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder, closing(Grader(assignment(id))) as grader:

        def grade(notebook):
            return grader.grade({"work.ipynb": as_bytes(notebook)})

        slips = list(all_slips(id))
        with lesson_kernel(id, Path(folder)) as run:
            for slip, lines, faults in graded_slips(id, slips, grade, run):
                counts.update({"with a line": bool(lines), "with their own line": lines == {slip.line}})
                counts["faults"] += len(faults)
                print(*(f"{slip}: {fault}\n" for fault in faults), sep="", end="", flush=True)
    print(f"{len(slips)} slips:", ", ".join(f"{count} {what}" for what, count in counts.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
