"""How many wrong answers an imported function's cases catch, and how many right ones they hold up.

python -m tests.benchmarks.made_up_cases tests/benchmarks/three_examples.toml
"""

import json
import sys
import tempfile
import tomllib
from collections import Counter
from contextlib import closing
from pathlib import Path

from autograder.course.discovery import course_to_add_to, find_course
from autograder.grading.grader import Grader
from autograder.importer.importer import import_notebook
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import notebook_json


def imported(exercise, root):
    cells = [Cell(f"## Question 1\n{exercise['text']}", "markdown"), Cell(exercise["solution"])]
    path = root / "model.ipynb"
    path.write_text(json.dumps(notebook_json([*cells, *map(Cell, exercise["examples"])], {})), "utf-8")
    import_notebook(course_to_add_to(root), "task", path)
    return find_course(root).assignment("task")


def main():
    verdicts, cases = Counter(), []
    for exercise in tomllib.loads(Path(sys.argv[1]).read_text("utf-8"))["exercise"]:
        with tempfile.TemporaryDirectory() as root, closing(Grader(imported(exercise, Path(root)))) as grader:
            cases.append(sum(each.is_made_up for each in grader.assignment.questions[exercise["name"]].trials))
            for kind in ("right", "wrong"):
                for source in exercise[kind]:
                    step = grader.grade({"answer.py": source.encode()}).steps[exercise["name"]]
                    verdicts[kind, step.status] += 1
                    if (kind == "right") != (step.status == "passed") and "-v" in sys.argv:
                        print(f"--- {kind}, {step.status} {list(step.unconfirmed)}\n{source}")
    print(f"Made-up cases for each function: {min(cases)} to {max(cases)}")
    for (kind, status), count in sorted(verdicts.items()):
        print(f"{kind} answers, {status}: {count}")


if __name__ == "__main__":
    main()
