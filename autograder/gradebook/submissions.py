"""A student's counting attempt as it is stored, with its automatic result."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import AliasChoices, BeforeValidator, Field

from autograder.gradebook.inputs import Inputs
from autograder.grading.results import Result
from autograder.platforms.base import Origin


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
