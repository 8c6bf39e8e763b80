"""How many failing dialogues and games get a checked line: python -m tests.benchmarks.games FILE [-v]"""

import sys
import time
import tomllib
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import mean

from autograder.grading.grader import Grader
from tests.support import as_bytes, assignment, filled


def main(path, shows=False):
    answers, counts, times = tomllib.loads(Path(path).read_text("utf-8"))["answer"], Counter(), []
    for id in ("bulls_cows", "warmer_colder"):
        with closing(Grader(assignment(id))) as grader:
            for answer in (each for each in answers if each["assignment"] == id):
                notebook = as_bytes(filled(id, cells={answer["step"]: answer["code"]}))
                start = time.perf_counter()
                result = grader.grade({"work.ipynb": notebook})
                times.append(time.perf_counter() - start)
                steps = {name: step for name, step in result.steps.items() if step.findings}
                steps = steps if id == "warmer_colder" else {answer["step"]: result.steps[answer["step"]]}
                lines = {step.repair.line for step in steps.values() if step.repair}
                counts[answer["step"], "failing"] += bool(steps)
                counts[answer["step"], "with a line"] += bool(lines)
                near = {line + offset for line in answer["fault_lines"] for offset in (-1, 0, 1)}
                counts[answer["step"], "with a line at or beside a listed fault"] += bool(lines & near)
                if shows:
                    print(f"=== {times[-1]:.2f} s, {answer['faults']} {answer['fault_lines']}", *result.faults)
                    print(answer["code"].strip())
                    for name, step in steps.items():
                        print(
                            f"--- {name} {step.score}: {step.message}",
                            step.repair.change if step.repair else "",
                            sep="\n",
                        )
    for (step, what), count in sorted(counts.items()):
        print(f"{step}, {what}: {count}")
    print(f"Seconds to grade one: mean {mean(times):.2f}, most {max(times):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
