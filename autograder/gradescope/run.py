"""Grades the one submission in Gradescope's layout, and writes its results.json."""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from autograder.course.assignment import Assignment
from autograder.course.discovery import find_course
from autograder.errors import Unreadable
from autograder.files import write_whole
from autograder.grading.grader import Grader
from autograder.grading.results import Result
from autograder.intake.entries import DownloadedFile, list_entries
from autograder.sandbox.self_test import READS_SOLUTION
from autograder.tutor.render import WORDS, details_text

_MOST_FILES = 200


def _content(entry: DownloadedFile) -> bytes | Unreadable:
    try:
        return entry.read()
    except Unreadable as problem:
        return problem


def gradescope_results(assignment: Assignment, result: Result) -> dict[str, Any]:
    by_hand = sum(part.points for part in assignment.parts if part.kind == "manual")
    notes = [f"Another {by_hand:g} points are marked by your instructor."] if by_hand else []
    if result.status != "graded":
        notes.insert(
            0, "This score is not final: fix the problem below and submit again, or ask your instructor to look."
        )
    automatic = assignment.automatic_steps
    tests = [
        {
            "name": name,
            "number": str(number),
            "score": step.score,
            "max_score": step.max_score,
            "status": "passed" if step.status == "passed" else "failed",
            "output": f"{WORDS[step.status]}\n{details_text(step)}".strip(),
            "extra_data": {"status": step.status, "mistakes": step.mistakes},
            # Failing cases would give the hidden tests away while students can still resubmit.
            "visibility": "after_published",
        }
        for number, (name, step) in enumerate(result.steps.items(), 1)
        if name in automatic
    ]
    if READS_SOLUTION in result.left_open:  # Only the course's staff see a hidden test.
        warning = (
            f"On this machine, {READS_SOLUTION}. Grade the downloaded submissions on your own before you trust a score."
        )
        tests.append(
            {"name": "Warning for the instructor", "status": "failed", "output": warning, "visibility": "hidden"}
        )
    formats = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")
    return {"score": result.score, "output": "\n".join([*notes, *result.notes]), **formats, "tests": tests}


def main(root: Path) -> None:
    assignment = find_course(root / "source" / "course").assignment(
        (root / "source" / "assignment.txt").read_text("utf-8")
    )
    entries = sorted(list_entries(root / "submission", root / "results"), key=lambda entry: ".ipynb" not in entry.name)
    files = {entry.name: _content(entry) for entry in entries[:_MOST_FILES]} or {
        "The submission": Unreadable("has no files.")
    }
    with closing(Grader(assignment)) as grader:
        result = grader.grade(files)
    print(*result.faults, *result.left_open, sep="\n")
    write_whole(root / "results" / "results.json", json.dumps(gradescope_results(assignment, result), indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
