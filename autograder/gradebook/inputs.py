"""Hashes of all that a stored thing was made from. It is stale, and is made again, when they differ from today's."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import autograder
from autograder.course.assignment import Assignment
from autograder.files import digest


@dataclass(frozen=True)
class Inputs:
    """What an automatic result depends on."""

    tests: str = ""  # The part of the assignment that can change a verdict.
    assignment: str = ""  # All of it, with points and prose.
    grader: str = ""  # This package.
    files: str = ""  # The submission's.

    def with_files(self, files: object) -> "Inputs":
        return replace(self, files=digest(files))


def current_inputs(assignment: Assignment) -> Inputs:
    """Today's inputs, apart from a submission's files."""
    return Inputs(assignment.tests_fingerprint, assignment.fingerprint, package_fingerprint())


@cache
def package_fingerprint() -> str:
    package = Path(autograder.__file__).parent
    files = sorted(path for pattern in ("*.py", "*.html") for path in package.rglob(pattern))
    own = [path for path in files if not path.is_relative_to(package / "bundled")]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in own)).hexdigest()
