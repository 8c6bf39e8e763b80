"""A submission as it is stored, with all that is known of it."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field

from autograder.grading.results import Result
from autograder.roster.attendance import Attendance
from autograder.roster.lateness import Deadlines, Lateness
from autograder.roster.origins import Origin


@dataclass
class StoredFile:
    """A submitted file: where its copy is, or why there is none."""

    name: str
    copy: str = ""
    problem: str = ""


@dataclass
class Enrolment:
    """What the roster and the due dates say of a student."""

    name: str = ""
    roster_id: str = ""
    lateness: Lateness = field(default_factory=Lateness)


@dataclass
class StoredSubmission:
    """The two keys say what the result and the page were made from. The aliases are the names in the stored file."""

    origin: Annotated[Origin, Field(alias="sender")]
    files: list[StoredFile]
    result: Annotated[Result | None, Field(alias="verdict")] = None
    result_key: Annotated[str, Field(alias="verdict_key")] = ""
    page_key: str = ""
    notes: list[str] = field(default_factory=list)
    enrolment: Annotated[Enrolment, Field(alias="placing")] = field(default_factory=Enrolment)
    format: Literal[1] = 1
    exchange_files: list[StoredFile] = field(default_factory=list)

    @property
    def student(self) -> str:
        return self.origin.student


Submissions = dict[str, StoredSubmission]  # By student.


def handed_in(submissions: Submissions) -> Submissions:
    """Without the copies that stand for teammates."""
    return {student: each for student, each in submissions.items() if not each.origin.teammate_of}


def with_teammates(submissions: Submissions, attendance: Attendance) -> Submissions:
    """Those that were handed in, and a copy of their team's for each teammate who handed in nothing."""
    everyone = handed_in(submissions)
    for origin in attendance.teammates:
        earlier = submissions.get(origin.student)
        page_key = earlier.page_key if earlier else ""
        everyone[origin.student] = replace(submissions[origin.teammate_of], origin=origin, page_key=page_key)
    return everyone


def enrol(submission: StoredSubmission, attendance: Attendance, deadlines: Deadlines) -> None:
    origin, person = submission.origin, attendance.people.get(submission.student)
    name, ids = (person.name, person.ids) if person else ("", [])
    submission.enrolment = Enrolment(
        name or origin.name, ids[0] if ids else "", deadlines.lateness(origin, [name, *ids])
    )
