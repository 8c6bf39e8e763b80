"""What is stored for a student: their files, the automatic result, and hashes of all that it was made from."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AliasChoices, BeforeValidator, Field

import autograder
from autograder.course.assignment import Assignment
from autograder.files import digest
from autograder.grading.results import Result
from autograder.platforms.base import Origin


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


@dataclass
class StoredFile:
    """A submitted file: where its copy is, or why there is none."""

    name: str
    copy: str = ""
    problem: str = ""


_OR_TESTS_KEY = Field(validation_alias=AliasChoices("inputs", "tests_key"))


def _from_tests_key(value: object) -> object:
    """Older records have only the hash of the tests."""
    return Inputs(tests=value) if isinstance(value, str) else value


@dataclass
class StoredSubmission:
    """One file of results/ID/records/. The aliases are the names in that file."""

    origin: Annotated[Origin, Field(alias="sender")]
    files: list[StoredFile]
    result: Annotated[Result | None, Field(alias="verdict")] = None
    notes: list[str] = field(default_factory=list)
    format: Literal[1] = 1
    exchange_files: list[StoredFile] = field(default_factory=list)
    attempt: str = ""
    answers: dict[str, str] = field(default_factory=dict)  # By cell key, a digest of the work that a mark is for.
    # What the result, the answers and the pages were made from. pipeline/jobs.py compares them with today's.
    inputs: Annotated[Inputs, _OR_TESTS_KEY, BeforeValidator(_from_tests_key)] = field(default_factory=Inputs)
    answers_key: str = ""
    page_key: str = ""

    @property
    def student(self) -> str:
        return self.origin.student


Submissions = dict[str, StoredSubmission]  # By student.
