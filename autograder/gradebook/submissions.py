"""A student's counting attempt as it is stored, with its automatic result."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from autograder.grading.results import Result
from autograder.roster.origins import Origin


@dataclass
class StoredFile:
    """A submitted file: where its copy is, or why there is none."""

    name: str
    copy: str = ""
    problem: str = ""


@dataclass
class StoredSubmission:
    """Each key says what a thing was made from, so that it is made again when that changes.

    `answers` has a digest of the work for each cell that can be marked. The aliases are the names in the stored file.
    """

    origin: Annotated[Origin, Field(alias="sender")]
    files: list[StoredFile]
    result: Annotated[Result | None, Field(alias="verdict")] = None
    result_key: Annotated[str, Field(alias="verdict_key")] = ""
    page_key: str = ""
    notes: list[str] = field(default_factory=list)
    format: Literal[1] = 1
    exchange_files: list[StoredFile] = field(default_factory=list)
    attempt: str = ""
    tests_key: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    answers_key: str = ""

    @property
    def student(self) -> str:
        return self.origin.student


Submissions = dict[str, StoredSubmission]  # By student.
