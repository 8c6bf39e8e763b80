"""Grades the one submission in Gradescope's layout, and writes its results.json."""

import json
import os
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.course.assignment import Assignment
from autograder.course.discovery import find_course
from autograder.errors import Unreadable
from autograder.files import MB, write_whole
from autograder.grading.grader import Grader
from autograder.grading.results import Result
from autograder.intake.entries import DownloadedFile, list_entries
from autograder.sandbox.self_test import READS_SOLUTION
from autograder.tutor.render import WORDS, details_text

_MOST_FILES = 200
# Gradescope's defaults. A run that goes over either scores 0.
_MINUTES, _MEMORY_MB = 10, 768
_SHARE_OF_TIME = 0.8  # The rest is for starting up, and for writing the results.
_GRADERS_MB, _GRADERS_MB_WITH_CELLS = 256, 320
_MOST_MEMORY_MB = 16_384  # A higher limit is the host's, and says nothing of the container.
_MEMORY_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def container_memory_mb() -> int:
    """Returns this container's memory limit, or Gradescope's default if it shows none."""
    for path in _MEMORY_FILES:
        with suppress(OSError, ValueError):
            if (limit := int(Path(path).read_text("ascii")) // MB) <= _MOST_MEMORY_MB:
                return limit
    return _MEMORY_MB


def within_container(assignment: Assignment, seconds: float, memory_mb: int) -> Assignment:
    """Returns the assignment with limits that stop a student's code before the container is stopped."""
    spec = assignment.spec
    room = max(memory_mb - (_GRADERS_MB_WITH_CELLS if assignment.executed_notebooks else _GRADERS_MB), memory_mb // 3)
    for_checks = min(spec.limits.total_seconds, seconds / 2) if assignment.steps else 0  # They run after the cells.
    cell_limits = replace(
        spec.cell_limits,
        memory_mb=min(spec.cell_limits.memory_mb, room),
        total_seconds=min(spec.cell_limits.total_seconds, seconds - for_checks),
    )
    limits = replace(spec.limits, memory_mb=min(spec.limits.memory_mb, room))
    return replace(assignment, spec=replace(spec, limits=limits, cell_limits=cell_limits))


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
    seconds = float(os.environ.get("AUTOGRADER_MINUTES", _MINUTES)) * 60 * _SHARE_OF_TIME
    deadline = time.monotonic() + seconds
    assignment = find_course(root / "source" / "course").assignment(
        (root / "source" / "assignment.txt").read_text("utf-8")
    )
    entries = sorted(list_entries(root / "submission", root / "results"), key=lambda entry: ".ipynb" not in entry.name)
    files = {entry.name: _content(entry) for entry in entries[:_MOST_FILES]} or {
        "The submission": Unreadable("has no files.")
    }
    with closing(Grader(within_container(assignment, seconds, container_memory_mb()), deadline)) as grader:
        result = grader.grade(files)
    print(*result.faults, *result.left_open, sep="\n")
    write_whole(root / "results" / "results.json", json.dumps(gradescope_results(assignment, result), indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
