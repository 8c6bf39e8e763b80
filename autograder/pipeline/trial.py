"""Tries an assignment's plain tests on its solution and its blank notebook, once for each version of it."""

import json
from collections.abc import Callable
from contextlib import suppress

from autograder.files import write_whole
from autograder.grading import preflight
from autograder.grading.by_cells.other_kernels import other_kernels
from autograder.grading.files import Files
from autograder.grading.results import Result
from autograder.pipeline.jobs import Jobs
from autograder.text import counted

_MOST_LISTED = 5


def trial_warnings(jobs: Jobs, handed_in: list[str], grade: Callable[[list[Files]], list[Result]]) -> list[str]:
    """A package that the solution lacks is an error, and not a class of zeros. `handed_in` are files' names."""
    assignment, path = jobs.assignment, jobs.folder.results / "trial.json"
    if not assignment.runs_cells:
        return []
    with suppress(OSError, ValueError, LookupError):
        return list(json.loads(path.read_bytes())[jobs.key])
    solution, blank = grade([preflight.solution_files(assignment), preflight.blank_files(assignment)])
    preflight.require_packages(assignment, solution, handed_in)
    warnings = [
        f"The kernel '{kernel}' is not this Python, so nbgrader runs it, and students' code is not confined."
        for kernel in other_kernels(assignment)
    ]
    failures = preflight.solution_failures(solution)
    warnings += [f"{failure[0].upper()}{failure[1:]}" for failure in failures[:_MOST_LISTED]]
    if failures:
        count = counted(len(failures), "test")
        warnings.append(f"`autograder audit` lists the {count} that the solution fails, and says if nbgrader agrees.")
    if passes := preflight.blank_passes(blank):
        warnings.append(f"The blank notebook earns points from: {', '.join(passes)}.")
    write_whole(path, json.dumps({jobs.key: warnings}))
    return warnings
