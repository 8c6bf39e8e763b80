"""The marks and decisions that the journal holds, as one frozen class each.

A later event of the same class about the same subject replaces an earlier one, and a `value` of None takes it back.
A class's `kind` is its name in the journal, and never changes.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, Literal


class Verb(StrEnum):
    """The word for a decision, as in `autograder decide ps1 ana late 2`. pipeline/decisions.py says what each does."""

    IS = "is"
    IGNORED = "ignored"
    ATTEMPT = "attempt"
    LATE = "late"
    EXTENSION = "extension"
    EXCUSED = "excused"
    TEAM = "team"
    ACCEPTED = "accepted"
    KEPT = "kept"
    SCORE = "score"
    COMMENT = "comment"
    DROPPED = "dropped"
    CREDITED = "credited"
    RESCALED = "rescaled"
    UNAFFECTED = "unaffected"
    FAIR = "fair"
    UNFAIR = "unfair"


@dataclass(frozen=True)
class Work:
    """The attempt that an event is about. The event follows that attempt if the student's id later changes."""

    student: str = ""  # What they were called at the time.
    attempt: str = ""
    teammate: str = ""  # Set if the event is only for a member of the attempt's team who handed in nothing.
    person: str = ""  # Their label on the roster, if the event holds even without an attempt.
    content: str = ""  # The digest of the attempt's files.
    answer: str = ""  # The digest of the part that was marked.


@dataclass(frozen=True)
class MarkedCell(Work):
    """One cell of an attempt. `question` is the cell's key, and `out_of` what it was worth at the time."""

    question: str = ""
    out_of: float = 0
    data: str = ""  # The digest of the instructor's files and cells that the answer used.


@dataclass(frozen=True)
class WholeQuestion:
    """A step's name, and what it was worth at the time."""

    question: str
    out_of: float = 0


@dataclass(frozen=True)
class RubricSlot:
    """A cell's key, and the id of one item of its rubric, which the journal stores in a list."""

    question: str
    items: tuple[str]


@dataclass(frozen=True, kw_only=True)
class Event:
    """The journal fills in the `time`, and the `number` that orders all events."""

    kind: ClassVar[str]
    who: str = ""
    time: str = ""
    number: int = 0


@dataclass(frozen=True)
class Undo(Event):
    """Cancels the events with these numbers, so that whatever they replaced stands again."""

    kind = "undo"
    value: list[int]


# Decisions about a student. `Flag` is for those that take no value.

Flag = Literal[True] | None


@dataclass(frozen=True)
class StudentEvent(Event):
    subject: Work
    value: object

    @property
    def summary(self) -> str:
        """The value, for a list of what has been decided."""
        return "" if self.value is True else str(self.value)


@dataclass(frozen=True)
class Owner(StudentEvent):
    """Whose the submission is: a label on the roster, or another student's id if there is no roster."""

    kind = "is"
    value: str | None


@dataclass(frozen=True)
class Moved(StudentEvent):
    """Like `Owner`, for one attempt that leaves the others behind."""

    kind = "moved"
    value: str | None


@dataclass(frozen=True)
class Ignored(StudentEvent):
    """The attempt, or the teammate, is left out."""

    kind = "ignored"
    value: Flag


@dataclass(frozen=True)
class ChosenAttempt(StudentEvent):
    """The subject is the attempt that counts. The value has the digest of each one that there was to choose from."""

    kind = "attempt"
    value: list[str] | None
    summary = ""


@dataclass(frozen=True)
class Late(StudentEvent):
    """The number of days late."""

    kind = "late"
    value: int | None


@dataclass(frozen=True)
class Extension(StudentEvent):
    """The student's own due date, in ISO form."""

    kind = "extension"
    value: str | None


@dataclass(frozen=True)
class Excused(StudentEvent):
    """The student needs no grade for this assignment."""

    kind = "excused"
    value: Flag


@dataclass(frozen=True)
class Team(StudentEvent):
    """The roster's labels for the others who share this submission's grade."""

    kind = "team"
    value: list[str] | None

    @property
    def summary(self) -> str:
        return ", ".join(self.value or ["none"])


@dataclass(frozen=True)
class Accepted(StudentEvent):
    """The automatic result, the draft or the team's grade stands as it is."""

    kind = "accepted"
    value: Flag
    # By cell key, the digest of each answer that was under review, with "" for the whole submission. The first
    # journals have None, which covers all reviews of these very files.
    reviewed: dict[str, str] | None = None


@dataclass(frozen=True)
class KeptDetails:
    """What one `kept` covered. The field names are the journal's."""

    marks: int  # How many events just before this one gave reopened marks again. Undoing it cancels those too.
    odd: dict[str, float]  # By cell key, the scores out of range that the instructor has confirmed.


@dataclass(frozen=True)
class KeptMarks(StudentEvent):
    """The reopened marks stand again, and so do any that are out of range."""

    kind = "kept"
    value: KeptDetails | None
    summary = ""


@dataclass(frozen=True)
class WholeScore(StudentEvent):
    """One figure in place of the sum of the steps."""

    kind = "total"
    value: float | None


@dataclass(frozen=True)
class WholeComment(StudentEvent):
    """A comment on the whole submission. It is stored as a `Comment` without a question."""

    kind = "comment"
    value: str | None


# Marks on one cell.


@dataclass(frozen=True)
class CellMark(StudentEvent):
    subject: MarkedCell


@dataclass(frozen=True)
class Score(CellMark):
    """A score that comes from the rubric has the ids of its `items`, and follows them when they are changed.

    One that `is_typed` was given beside its items, and stays as it is.
    """

    kind = "score"
    value: float | None
    items: tuple[str, ...] = ()
    is_typed: bool = False


@dataclass(frozen=True)
class ExtraCredit(CellMark):
    kind = "extra"
    value: float | None


@dataclass(frozen=True)
class Comment(CellMark):
    kind = "comment"
    value: str | None


# Decisions about a question, for the whole class.


@dataclass(frozen=True)
class QuestionEvent(Event):
    subject: WholeQuestion
    value: object


@dataclass(frozen=True)
class Ruling(QuestionEvent):
    """The question counts for nobody, or everybody gets its points."""

    kind = "question"
    value: Literal["dropped", "credited"] | None


@dataclass(frozen=True)
class NewPoints(QuestionEvent):
    """What happens to the marks that were given while the question was worth other points."""

    kind = "points"
    value: Literal["rescaled", "kept"] | None


@dataclass(frozen=True)
class NewData(QuestionEvent):
    """The marks that were given stand, for the answers whose `MarkedCell.data` has changed to one of these."""

    kind = "data"
    value: Literal["unaffected"] | None
    data: tuple[str, ...] = ()


@dataclass(frozen=True)
class CaseRuling(QuestionEvent):
    """Whether failing a case that was made up costs the step. Each `case` has a ruling of its own."""

    kind = "case"
    value: Literal["fair", "unfair"] | None
    case: str = ""


# Changes to a rubric.


@dataclass(frozen=True)
class ItemEdit(Event):
    """The points and text of an item that was added or changed on the marking site."""

    kind = "item"
    subject: RubricSlot
    value: tuple[float, str] | None


@dataclass(frozen=True)
class ItemCopy(ItemEdit):
    """An item of rubric.toml as it was when a mark used it. It counts only if the file loses that item."""

    kind = "item copy"
