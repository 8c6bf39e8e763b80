"""How many wrong answers get a trace and a checked line under plain tests, and what that costs.

python -m tests.benchmarks.plain_tests FILE

With a second argument, it also prints each answer that has no trace, with what its writer would be told.
"""

import ast
import sys
import tempfile
import time
import tomllib
from contextlib import closing
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

from autograder.checks.failures import call_text
from autograder.grading.by_cells.tutoring import PlainTutor
from autograder.grading.grader import Grader
from autograder.tutor.render import details_text
from tests.nbgrader_courses.building import NbgraderCourse, answer, graded, hidden
from tests.support import as_bytes


def assertions(exercise):
    """A case is a whole call, or a tuple of arguments."""
    names, name = {}, exercise["name"]
    exec(exercise["solution"], names)
    cases = exercise["examples"] + exercise.get("hidden", [])
    calls = [case if case.startswith(name) else call_text(name, ast.literal_eval(case)) for case in cases]
    return "\n".join(f"assert {call} == {eval(call, names)!r}" for call in calls)


def measure(exercise, is_hidden, shows):
    """Yields the step of each wrong answer that fails, with the seconds that its help took."""
    test = assertions(exercise)
    seconds, give_help = [], PlainTutor.help

    def timed(*arguments):
        start = time.perf_counter()
        faults = give_help(*arguments)
        seconds.append(time.perf_counter() - start)
        assert not faults, faults
        return faults

    with tempfile.TemporaryDirectory() as folder, patch.object(PlainTutor, "help", timed):
        course = NbgraderCourse(Path(folder))
        cells = answer("answer", exercise["solution"]), graded("test", hidden(test) if is_hidden else test)
        course.write(*cells, config="c.Execute.timeout = 1")
        handed_in = course.filled()
        with closing(Grader(course.assignment)) as grader:
            for wrong in exercise["wrong"]:
                handed_in["cells"][0]["source"] = code = wrong if isinstance(wrong, str) else wrong["code"]
                step = grader.grade({"one.ipynb": as_bytes(handed_in)}).steps["test"]
                if step.status == "failed":
                    yield step, seconds[-1]
                    if shows and not step.findings[0].trace:
                        print(f"===\n{code.strip()}\n---\n{details_text(step)}")


def main(path, shows=False):
    exercises = tomllib.loads(Path(path).read_text(encoding="utf-8"))["exercise"]
    for is_hidden in (False, True):
        steps, times = zip(*(row for each in exercises for row in measure(each, is_hidden, shows)), strict=True)
        print(
            f"{'Hidden' if is_hidden else 'Visible'} tests: of {len(steps)} failures,",
            f"{sum(bool(step.findings[0].trace) for step in steps)} have a trace",
            f"and {sum(bool(step.repair) for step in steps)} a checked line;",
            f"{sum('syntax-error' in step.mistakes for step in steps)} do not parse.",
            f"Seconds added: mean {mean(times):.2f}, median {median(times):.2f}, most {max(times):.2f}",
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
