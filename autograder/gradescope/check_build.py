"""Ends the build by grading the solution as a submission, so that a broken one fails while the instructor watches."""

import json
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from autograder.course.discovery import find_course
from autograder.files import write_whole
from autograder.grading.preflight import solution_files


def _solution_results(source: Path) -> dict[str, Any]:
    assignment = find_course(source / "course").assignment((source / "assignment.txt").read_text("utf-8"))
    # In a copy of Gradescope's layout, so that neither the solution nor its score stays where a student's will be.
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        shutil.copytree(source / "course", root / "source" / "course")
        shutil.copy(source / "assignment.txt", root / "source")
        for name, content in solution_files(assignment).items():
            write_whole(root / "submission" / name, content)
        if subprocess.run([sys.executable, "-P", "-m", "autograder.gradescope.run", root]).returncode:
            sys.exit("The build failed: the solution could not be graded. The reason is above.")
        return dict(json.loads((root / "results" / "results.json").read_bytes()))


def main(source: Path) -> None:
    results = _solution_results(source)
    for warning in (test for test in results["tests"] if "score" not in test):
        print(f"WARNING: {warning['output']}")
    failed = [test for test in results["tests"] if "score" in test and test["status"] != "passed"]
    for test in failed:
        print(f"{test['name']}: {test['output']}\n")
    python = f"Python {platform.python_version()}"
    if failed:
        names = ", ".join(test["name"] for test in failed)
        sys.exit(f"The build failed: here, on {python}, the solution does not pass {names}.")
    print(f"The solution scores {results['score']:g} on {python}. The autograder is ready.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
