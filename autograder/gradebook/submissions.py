"""What is stored for a student: their files, the automatic result, and hashes of all that it was made from."""

import hashlib
import os
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AliasChoices, BeforeValidator, Field

from autograder.course.assignment import Assignment
from autograder.files import MAX_FILE_BYTES, OFFICE_LOCK, digest
from autograder.gradebook.likeness import Likeness
from autograder.grading.results import Result
from autograder.platforms.base import Origin
from autograder.versions import installed_packages, package_fingerprint


@dataclass(frozen=True)
class Inputs:
    """What an automatic result depends on."""

    tests: str = ""  # The part of the assignment that can change a verdict.
    assignment: str = ""  # All of it, with points and prose.
    grader: str = ""  # This package.
    files: str = ""  # The submission's.
    packages: str = ""  # The names and versions of what is installed.
    readable: str = ""  # The files that course.toml lets students' code read.
    rules: str = ""  # The course's own rules in words, if it has set any.
    hidden_tests: str = ""  # How much of them the feedback shows, where plain tests are run.

    def outdated_by(self, today: "Inputs") -> str:
        """Returns what has changed that could change a verdict, or "". What was never recorded has not changed."""
        changes = {
            "the rules": self.rules != today.rules,
            "the tests or their data": self.tests != today.tests and self.rules == today.rules,
            "the installed packages": self.packages not in ("", today.packages),
            "the files under `readable`": self.readable not in ("", today.readable),
        }
        return " and ".join(what for what, has_changed in changes.items() if has_changed)

    def with_files(self, files: object) -> "Inputs":
        return replace(self, files=digest(files))


def current_inputs(assignment: Assignment, output_folder: Path) -> Inputs:
    """Today's inputs, apart from a submission's files."""
    readable = [Path(path) for path in assignment.spec.readable]
    importable = [path for path in map(Path, sys.path) if any(map(path.is_relative_to, readable))]
    return Inputs(
        assignment.tests_fingerprint,
        assignment.fingerprint,
        package_fingerprint(),
        packages=digest(installed_packages(), sorted(set(importable))),
        readable=digest([_folder_digest(path, output_folder) for path in readable]),
        rules=assignment.edition.description,
        hidden_tests=(assignment.spec.show_hidden or "nothing") if assignment.executed_notebooks else "",
    )


def _folder_digest(top: Path, left_out: Path) -> str:
    """Hashes a folder's files. If they are too large to read in every run, their sizes and dates stand in for them."""
    paths = (path for path in [top, *top.rglob("*")] if path.is_file() and "__pycache__" not in path.parts)
    paths = (path for path in paths if not path.name.startswith(OFFICE_LOCK))
    files = sorted(path for path in paths if not (left_out.is_relative_to(top) and path.is_relative_to(left_out)))
    dated = [(path, (status := path.stat()).st_size, status.st_mtime_ns) for path in files]
    if sum(size for _, size, _ in dated) > MAX_FILE_BYTES or not all(os.access(path, os.R_OK) for path in files):
        return digest(dated)
    return digest([(path, hashlib.sha256(path.read_bytes()).digest()) for path in files])


def size_and_date(path: str | Path) -> tuple[int, int] | None:
    """What stands for a file's content where reading it would take too long, or None if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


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
    data: dict[str, str] = field(default_factory=dict)  # Likewise, of what the work uses of the instructor's.
    likenesses: dict[str, Likeness] = field(default_factory=dict)  # Likewise, for grouping equal written answers.
    own_work: str = ""  # A digest of all that the student wrote, for listing identical notebooks.
    hit_clock_under_load: bool = False  # It hit a time limit while other programs kept the machine busy.
    # What the result, the answers and the pages were made from. pipeline/jobs.py compares them with today's.
    inputs: Annotated[Inputs, _OR_TESTS_KEY, BeforeValidator(_from_tests_key)] = field(default_factory=Inputs)
    answers_key: str = ""
    page_key: str = ""
    lenders_key: str = ""  # Of the classmates' answers that its checked lines were sought in.

    @property
    def student(self) -> str:
        return self.origin.student


Submissions = dict[str, StoredSubmission]  # By student.
