"""How many wrong answers get a checked line, and what that costs: python -m tests.benchmarks.checked_lines FILE

The file's right answers stand for the class. With a second argument, it also prints each answer with all that its
writer would be told.
"""

import sys
import tempfile
import time
import tomllib
from contextlib import closing
from pathlib import Path
from statistics import mean, median

from autograder.course.discovery import find_course
from autograder.grading.grader import Grader
from autograder.tutor.render import details_text
from tests.benchmarks.random_calls import failing_call
from tests.exercises import write_course
from tests.support import as_bytes, plain


def main(path, shows=False):
    exercises = tomllib.loads(Path(path).read_text(encoding="utf-8"))["exercise"]
    rows, alone, false = [], 0, []
    with tempfile.TemporaryDirectory() as folder:
        assignment = find_course(write_course(Path(folder), exercises)).assignment("drills")
        with closing(Grader(assignment)) as grader:

            def grade(code, classmates=None):
                return grader.grade({"answer.ipynb": as_bytes(plain(code))}, classmates)

            for exercise in exercises:
                name = exercise["name"]
                right = [grade(code).right_answers[name] for code in exercise["right"]]
                for answer in exercise["wrong"]:
                    start = time.perf_counter()
                    result = grade(answer["code"])
                    alone += bool(result.steps[name].repair)
                    step = (grade(answer["code"], {name: right}) if result.without_line else result).steps[name]
                    rows.append((answer["faults"].partition(":")[0], step, time.perf_counter() - start))
                    if step.repair and (call := failing_call(exercise, answer["code"], step.repair.source)):
                        false.append(f"False on {name}{call}:\n{step.repair.change}")
                    if shows:
                        said = details_text(step).partition("Watch it run")[0]
                        repair = step.repair.source if step.repair else ""
                        print(f"=== {step.status} {answer['faults']}\n{answer['code'].strip()}\n---\n{said}{repair}")
    for kind in sorted({kind for kind, *_ in rows}):
        steps = [step for each, step, _ in rows if each == kind]
        print(f"{kind}: {sum(bool(step.repair) for step in steps)} of {len(steps)}")
    unreadable = sum("syntax-error" in step.mistakes for _, step, _ in rows)
    print(
        f"{sum(bool(step.repair) for _, step, _ in rows)} of {len(rows)} have a checked line; {unreadable} do not parse"
    )
    print(*false, f"{alone} have one without the class. {len(false)} lines fail on fresh calls.", sep="\n")
    times = [row[2] for row in rows]
    print(f"Seconds to grade one: mean {mean(times):.2f}, median {median(times):.2f}, most {max(times):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
