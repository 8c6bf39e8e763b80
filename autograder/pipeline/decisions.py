"""The table of all that an instructor can decide. The command line, the site's forms, undo and refreshing read it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto

from autograder.course.settings import nearest
from autograder.errors import UserError
from autograder.files import digest
from autograder.gradebook.book import Book
from autograder.gradebook.events import (
    Accepted,
    CaseRuling,
    ChosenAttempt,
    Comment,
    Event,
    Excused,
    Extension,
    ExtraCredit,
    Ignored,
    KeptDetails,
    KeptMarks,
    Late,
    Moved,
    NewData,
    NewPoints,
    Owner,
    QuestionEvent,
    Ruling,
    StudentEvent,
    Team,
    Undo,
    Verb,
    WholeComment,
    WholeScore,
    Work,
)
from autograder.gradebook.journal import user_name
from autograder.gradebook.reviews import under_review
from autograder.gradebook.rubric import score_event
from autograder.pipeline.decision_parser import DecisionParser, numbered_attempt
from autograder.points import read_points


class Stale(IntEnum):
    """What has to be worked out again after an event. Each includes those before it."""

    GRADES = auto()  # Those of the students that it is about.
    CLASS = auto()  # Who is who, their teams, and the doubts about those.
    RESULTS = auto()  # Another attempt may count now, so grading runs again.


class About(Enum):
    """Where the marking site offers a decision, apart from under a doubt that it would settle."""

    STUDENT = auto()  # On every student's page.
    OWN_WORK = auto()  # On the page of a student who handed something in themselves.
    DOUBT = auto()  # Only under such a doubt.
    QUESTION = auto()


@dataclass(frozen=True)
class Argument:
    """How a decision's value is named in --help, in a form's field, and in the error when it is missing."""

    metavar: str
    placeholder: str
    description: str


@dataclass(frozen=True)
class Decision:
    """One row of the table. `events_for` parses what was typed, and returns events of the classes in `records`."""

    verb: Verb
    about: About
    label: str
    help: str
    records: tuple[type[StudentEvent | QuestionEvent], ...]
    events_for: Callable[[DecisionParser], Sequence[Event]]
    stale: Stale = Stale.GRADES
    argument: Argument | None = None
    takes_comment: bool = False  # As a value that can be left out.


def _owner(parse: DecisionParser) -> list[Event]:
    kind = Moved if parse.attempt_number else Owner
    works = parse.attempts()
    return [kind(work, parse.owner()) for work in works]


def _ignored(parse: DecisionParser) -> list[Event]:
    works = parse.download() or ([parse.work()] if parse.history().origin.teammate_of else parse.attempts())
    return [Ignored(work, True) for work in works]


def _chosen_attempt(parse: DecisionParser) -> list[Event]:
    history = parse.own_history()
    chosen = numbered_attempt(history, parse.value)
    if chosen not in history.wanted:
        raise UserError(f"Attempt {parse.value} of {history.student} has been left out. Undo that first.")
    work = Work(parse.subject, chosen.id, content=chosen.content)
    return [ChosenAttempt(work, [attempt.content for attempt in history.attempts])]


def _team(parse: DecisionParser) -> list[Event]:
    history = parse.history()
    if history.origin.teammate_of or not history.person:
        raise UserError(f"{history.student} is no student on the roster with work of their own. Name the one who is.")
    return [Team(parse.work(), parse.people())]


def _kept_marks(parse: DecisionParser) -> list[Event]:
    """Gives a student's reopened marks again for today's work, and confirms any that is out of range."""
    book, work = parse.book, parse.work()
    marks, events, odd = book.grade(work.student).marks, list[Event](), {}
    for part in book.assignment.parts:
        mark, cell = marks.get(part.key), book.cell(work.student, part.key)
        if mark.is_reopened and (old := mark.previous) and (old.score or 0) <= part.points:
            events.append(score_event(cell, old.score, old.rubric))
            events += [ExtraCredit(cell, old.extra or None), Comment(cell, mark.comment or old.comment or None)]
        elif mark.score is not None and not 0 <= mark.score <= part.points:
            odd[part.key] = mark.score
    if not events and not odd:
        raise UserError(f"{work.student} has no mark that is reopened and within its maximum, or out of range.")
    return [*events, KeptMarks(work, KeptDetails(len(events), odd))]


def _accepted(parse: DecisionParser) -> list[Event]:
    """Accepts all that is under review. A comment goes on the first such step, or else on the whole submission."""
    book, work = parse.book, parse.work()
    grade = book.grade(work.student)
    reviewed = under_review(book.submission(work.student), grade, book.assignment)
    events: list[Event] = [Accepted(work, True, reviewed)]
    key = next((key for key in reviewed if key and grade.steps[book.assignment.parts_by_key[key].step].is_open), "")
    if parse.value and key:
        events.append(Comment(book.cell(work.student, key), f"{grade.marks.get(key).comment}\n\n{parse.value}".strip()))
    elif parse.value:
        own = [each.value or "" for each in parse.whole_comments() if each.who == parse.who]
        events.append(WholeComment(work, "\n\n".join([*own, parse.value])))
    return events


def _unaffected(parse: DecisionParser) -> list[Event]:
    question, book = parse.question(), parse.book
    keys = [part.key for part in book.assignment.parts if part.step == question.question]
    digests = {each.data[key] for each in book.handed_in() for key in keys if key in each.data}
    return [NewData(question, "unaffected", tuple(sorted(digests)))]


def _whole_score(parse: DecisionParser) -> list[Event]:
    book, work = parse.book, parse.work()
    score = read_points(parse.value, book.grade(work.student).max_score)
    return [WholeScore(replace(work, answer=digest(book.submission(work.student).answers)), score)]


_CASE = Argument("CASE", "the call", "the case as it is listed, in quotes, or all")
DECISIONS = [
    Decision(
        Verb.IS, About.OWN_WORK, "It is", "whose submission it is; STUDENT#2 moves only that attempt",
        (Owner, Moved), _owner, Stale.RESULTS, Argument("ROSTER_ID", "name or id", "a roster id or a name"),
    ),
    Decision(
        Verb.TEAM, About.OWN_WORK, "Team", "who shares its grade, or none", (Team,), _team, Stale.CLASS,
        Argument("ROSTER_ID,ROSTER_ID", "ids, with commas", "the teammates' roster ids with commas between, or none"),
    ),
    Decision(
        Verb.ATTEMPT, About.DOUBT, "Count attempt", "which attempt counts",
        (ChosenAttempt,), _chosen_attempt, Stale.RESULTS, Argument("N", "number", "the attempt's number"),
    ),
    Decision(
        Verb.LATE, About.STUDENT, "Days late", "how late it counts as",
        (Late,), lambda parse: [Late(parse.work(), parse.days())],
        argument=Argument("DAYS", "days", "a number of days"),
    ),
    Decision(
        Verb.EXTENSION, About.STUDENT, "Extend", "their own due date",
        (Extension,), lambda parse: [Extension(parse.person(), parse.due_date())],
        argument=Argument("DATE", "YYYY-MM-DD", "a date, such as 2026-09-20 or 2026-09-20T17:00"),
    ),
    Decision(
        Verb.SCORE, About.STUDENT, "Give as the whole score", "one score for the whole submission",
        (WholeScore,), _whole_score, argument=Argument("POINTS", "points", "the points for the whole submission"),
    ),
    Decision(
        Verb.COMMENT, About.STUDENT, "Comment", "a comment on the whole submission",
        (WholeComment,), lambda parse: [WholeComment(parse.work(), parse.value)],
        argument=Argument("TEXT", "on the whole submission", "the text"),
    ),
    Decision(
        Verb.EXCUSED, About.STUDENT, "Excuse", "they need no grade for this assignment",
        (Excused,), lambda parse: [Excused(parse.person(), True)], Stale.CLASS,
    ),
    Decision(
        Verb.IGNORED, About.STUDENT, "Leave it out", "leave it out; also STUDENT#2, or the path of a whole download",
        (Ignored,), _ignored, Stale.RESULTS,
    ),
    Decision(
        Verb.ACCEPTED, About.DOUBT, "Accept as it is", "the automatic result, draft or team's grade stands as it is",
        (Accepted,), _accepted, Stale.CLASS, takes_comment=True,
    ),
    Decision(Verb.KEPT, About.DOUBT, "Keep the marks", "their earlier marks stand", (KeptMarks,), _kept_marks),
    Decision(
        Verb.DROPPED, About.QUESTION, "Drop it", "it counts for nobody",
        (Ruling,), lambda parse: [Ruling(parse.question(), "dropped")],
    ),
    Decision(
        Verb.CREDITED, About.QUESTION, "Give everybody full marks", "everybody gets its points",
        (Ruling,), lambda parse: [Ruling(parse.question(), "credited")],
    ),
    Decision(
        Verb.RESCALED, About.QUESTION, "Scale the marks", "scale its marks to its new points",
        (NewPoints,), lambda parse: [NewPoints(parse.question(), "rescaled")],
    ),
    Decision(
        Verb.KEPT, About.QUESTION, "Keep the marks", "its marks stand, though it is worth other points",
        (NewPoints,), lambda parse: [NewPoints(parse.question(), "kept")],
    ),
    Decision(
        Verb.UNAFFECTED, About.QUESTION, "Keep the marks", "its marks stand, though its data has changed",
        (NewData,), _unaffected,
    ),
    Decision(
        Verb.FAIR, About.QUESTION, "It is fair", "whoever fails this made-up case loses the points",
        (CaseRuling,), lambda parse: [CaseRuling(parse.question(), "fair", case) for case in parse.cases()],
        argument=_CASE,
    ),
    Decision(
        Verb.UNFAIR, About.QUESTION, "It is unfair", "this made-up case counts against nobody",
        (CaseRuling,), lambda parse: [CaseRuling(parse.question(), "unfair", case) for case in parse.cases()],
        argument=_CASE,
    ),
]  # fmt: skip


def decision_called(word: str, is_about_question: bool = False) -> Decision:
    """The row for a word. Only `kept` has two, of which `is_about_question` picks one."""
    rows = [decision for decision in DECISIONS if decision.verb == word]
    if not rows:
        raise UserError(f"'{word}' is no decision. {nearest(word, list(Verb))}")
    return max(rows, key=lambda decision: (decision.about is About.QUESTION) == is_about_question)


def decision_behind(event: Event) -> Decision | None:
    """The row that records such events. Marks and changes to a rubric have none."""
    return next((decision for decision in DECISIONS if isinstance(event, decision.records)), None)


def stale_after(events: Sequence[Event]) -> Stale:
    return max((decision.stale for decision in map(decision_behind, events) if decision), default=Stale.GRADES)


def decision_events(
    book: Book, subject: str, word: str, value: str | None, undo: bool = False, who: str = ""
) -> list[Event]:
    """The events that record a decision as it was typed, or with `undo`, those that take it back."""
    parse = DecisionParser(book, subject, value or "", who or user_name())
    decision = decision_called(word, parse.step in book.assignment.points)
    if undo:
        return _taking_back(decision, parse)
    if decision.argument and not value:
        raise UserError(f"`{word}` needs {decision.argument.description}.")
    if value and not (decision.argument or decision.takes_comment):
        raise UserError(f"`{word}` takes no value.")
    return list(decision.events_for(parse))


def _taking_back(decision: Decision, parse: DecisionParser) -> list[Event]:
    standing: Sequence[StudentEvent | QuestionEvent]
    if CaseRuling in decision.records:
        rulings = parse.book.record.case_rulings(parse.question().question)
        cases = rulings if parse.value in ("", "all") else parse.cases()
        standing = [rulings[case] for case in cases if case in rulings and rulings[case].value == decision.verb]
    elif decision.about is About.QUESTION:
        question = parse.question().question
        kinds = [kind for kind in decision.records if issubclass(kind, QuestionEvent)]
        found = (parse.book.record.on_question(kind, question) for kind in kinds)
        standing = [event for event in found if event and event.value == decision.verb]
    elif WholeComment in decision.records:
        standing = [each for each in parse.whole_comments() if each.who == parse.who] or parse.whole_comments()[:1]
    else:
        standing = parse.events_in_force(decision.records)
    match standing:
        case [*_, KeptMarks(value=KeptDetails(count), number=number)]:
            return [Undo(list(range(number - count, number + 1)))]
        case [Owner() | Moved(), *_] if parse.value:  # One of several files that were given to a student.
            standing = [event for event in standing if event.value in (parse.value, parse.owner())]
    if not standing:
        raise UserError(f"There is no such decision about {parse.subject} to take back.")
    return [replace(event, value=None, who="") for event in standing]
