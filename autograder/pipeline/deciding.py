"""Turns what the instructor decides into entries for the journal. The command line and the marking site both use it."""

import re
from dataclasses import replace
from pathlib import Path

from autograder.course.settings import nearest, read_deadline
from autograder.errors import UserError
from autograder.files import digest
from autograder.gradebook.attempts import Attempt
from autograder.gradebook.book import Book
from autograder.gradebook.histories import History
from autograder.gradebook.journal import Entry
from autograder.gradebook.marking import keeping_entries
from autograder.points import read_points
from autograder.roster.people import Person
from autograder.roster.words import name_key

ABOUT_STUDENTS = [
    "is",
    "ignored",
    "attempt",
    "late",
    "extension",
    "excused",
    "team",
    "accepted",
    "kept",
    "score",
    "comment",
]
ABOUT_QUESTIONS = ["dropped", "credited", "rescaled", "kept"]
CHANGE_WHAT_COUNTS = ("is", "ignored", "attempt")
_ABOUT_A_PERSON = ("excused", "extension")
_VALUES = {
    "is": "a roster id or a name",
    "attempt": "the attempt's number",
    "late": "a number of days",
    "extension": "a date, such as 2026-09-20 or 2026-09-20T17:00",
    "team": "the teammates' roster ids with commas between them, or none",
    "score": "the points for the whole submission",
    "comment": "the text",
}


def decision_entries(book: Book, subject: str, kind: str, value: str | None, undo: bool = False) -> list[Entry]:
    """With `undo`, they take such a decision back."""
    if kind not in ABOUT_STUDENTS + ABOUT_QUESTIONS:
        raise UserError(
            f"'{kind}' is no decision. {nearest(kind, list(dict.fromkeys(ABOUT_STUDENTS + ABOUT_QUESTIONS)))}"
        )
    if undo:
        return _undoing(book, subject, kind, value)
    if (kind in _VALUES) != bool(value):
        raise UserError(f"`{kind}` needs {_VALUES[kind]}." if kind in _VALUES else f"`{kind}` takes no value.")
    if _is_about_question(book, subject, kind):
        return [_about_question(book, subject, kind, kind)]
    if kind == "ignored" and (attempts := _in_download(book, subject)):
        return [Entry(kind, True, Path(subject).resolve().as_posix(), id) for id in attempts]
    name, number = _split(subject)
    found = _find_student(book, name)
    if isinstance(found, Person):
        if kind not in _ABOUT_A_PERSON:
            raise UserError(f"{found.label} has handed in nothing. They can be excused, or given an extension.")
        return [Entry(kind, _value(book, kind, value or ""), person=found.label)]
    if kind in CHANGE_WHAT_COUNTS and not (kind == "ignored" and found.origin.teammate_of):
        return [replace(entry, student=subject) for entry in _about_attempts(book, found, subject, kind, value or "")]
    if number:
        raise UserError(f"`{kind}` is about a student, and not one attempt. Leave off #{number}.")
    return _about_student(book, found, kind, value or "")


def _is_about_question(book: Book, subject: str, kind: str) -> bool:
    return kind in ABOUT_QUESTIONS and (kind != "kept" or subject in book.assignment.points)


def _split(subject: str) -> tuple[str, str]:
    """A student, and the number of one of their attempts if it is given, as in ana#2."""
    match = re.fullmatch(r"(.+)#(\d+)", subject)
    return (match[1], match[2]) if match else (subject, "")


def _about_student(book: Book, history: History, kind: str, value: str) -> list[Entry]:
    if kind == "team" and (history.origin.teammate_of or not history.person):
        raise UserError(
            f"Name a team under the student on the roster who handed its work in. {history.student} is none."
        )
    if kind == "kept":
        return keeping_entries(book, history)
    entry = history.entry(kind, _value(book, kind, value))
    if kind == "score":
        return [replace(entry, kind="total", answer=digest(book.submission(history.student).answers))]
    return [replace(entry, person=history.person.label) if kind in _ABOUT_A_PERSON and history.person else entry]


def _undoing(book: Book, subject: str, kind: str, value: str | None) -> list[Entry]:
    """A decision is found by the words that it was made with, since it may have changed what its subject is called."""
    if _is_about_question(book, subject, kind):
        entry = _about_question(book, subject, kind, None)
        standing = book.decisions.on_question(entry.kind, entry.question)
        entries = [standing] if standing and standing.value == kind else []
    else:
        entries = _standing(book, {"score": ["total"], "is": ["is", "moved"]}.get(kind, [kind]), subject)
    if kind == "is" and value:
        entries = [entry for entry in entries if entry.value in (value, _value(book, kind, value))]
    if not entries:
        raise UserError(f"There is no such decision about {subject} to take back.")
    if kind == "kept" and not _is_about_question(book, subject, kind):
        return [Entry("undo", list(range(entries[-1].number - entries[-1].value["marks"], entries[-1].number + 1)))]
    return [replace(entry, value=None, who="", number=0) for entry in entries]


def _standing(book: Book, kinds: list[str], subject: str) -> list[Entry]:
    def in_force(entries: list[Entry]) -> list[Entry]:
        last = {(each.kind, each.attempt, each.teammate, each.person): each for each in entries if each.kind in kinds}
        return [entry for entry in last.values() if entry.value is not None]

    names = (subject, Path(subject).resolve().as_posix())
    if by_words := [entry for entry in in_force(book.decisions.about_students) if entry.student in names]:
        return by_words
    found = _find_student(book, _split(subject)[0])
    if isinstance(found, Person):
        return in_force(book.decisions.on_person(found))
    attempts = _attempts_named(found, subject)
    own = [] if _split(subject)[1] else book.decisions.on_student(found)
    return in_force(own + [entry for attempt in attempts for entry in book.decisions.on_attempt(attempt)])


def _about_question(book: Book, step: str, kind: str, value: str | None) -> Entry:
    points = book.assignment.points
    former = (
        {key.partition("/")[2] for grade in book.grades() for key in grade.marks.unplaced}
        if step not in points
        else set()
    )
    if step not in points and step not in former:
        raise UserError(f"{book.assignment.id} has no question '{step}'. {nearest(step, list(points))}")
    group = "question" if kind in ("dropped", "credited") else "points"
    return Entry(group, value, question=step, out_of=points.get(step, 0))


def _in_download(book: Book, subject: str) -> list[str]:
    """A download that was graded by mistake can be left out as a whole."""
    path = Path(subject).resolve().as_posix()
    return [] if subject in book.histories else [each.id for each in book.attempts.values() if each.download == path]


def _find_student(book: Book, name: str) -> History | Person:
    if name in book.histories:
        return book.histories[name]
    key = name_key(name)
    found: list[History | Person] = [each for each in book.histories.values() if key in map(name_key, each.known_as)]
    found += [person for person in book.absent if key in map(name_key, [person.name, *person.ids])]
    if len(found) == 1 and key:
        return found[0]
    if found and key:
        ids = [each.student if isinstance(each, History) else each.reference for each in found]
        raise UserError(f"'{name}' could be {' or '.join(ids)}. Give one of these.")
    raise UserError(f"{book.assignment.id} has no student '{name}'. {nearest(name, list(book.histories)[:200])}")


def _about_attempts(book: Book, history: History, subject: str, kind: str, value: str) -> list[Entry]:
    if history.origin.teammate_of:
        raise UserError(f"{history.student} has only the work of {history.origin.teammate_of}. Decide it there.")
    if kind == "attempt":
        chosen = history.attempts[_attempt_index(history, value)]
        if chosen not in history.wanted:
            raise UserError(f"Attempt {value} of {history.student} has been left out. Undo that first.")
        seen = [attempt.content for attempt in history.attempts]
        return [replace(history.entry(kind, seen), attempt=chosen.id, content=chosen.content)]
    decided, is_one = _value(book, kind, value), bool(_split(subject)[1])
    handings_in = sorted({attempt.handing_in for attempt in _attempts_named(history, subject)})
    return [Entry("moved" if kind == "is" and is_one else kind, decided, attempt=each) for each in handings_in]


def _attempts_named(history: History, subject: str) -> list[Attempt]:
    """One attempt with its copies, or those that came by this name, or else all."""
    name, number = _split(subject)
    every = [attempt for attempts in history.senders.values() for attempt in attempts]
    if number:
        return [each for each in every if each.content == history.attempts[_attempt_index(history, number)].content]
    return history.senders.get(name, every)


def _attempt_index(history: History, number: str) -> int:
    if not number.isdecimal() or not 1 <= int(number) <= len(history.attempts):
        listed = "".join(f"\n  {n}: {attempt.path}" for n, attempt in enumerate(history.attempts, 1))
        raise UserError(f"{history.student} has no attempt {number}. The attempts are:{listed}")
    return int(number) - 1


def _value(book: Book, kind: str, text: str) -> object:
    match kind:
        case "is":
            return _person(book, text) if book.roster else text
        case "team":
            return [] if text.casefold() == "none" else [_person(book, name.strip()) for name in text.split(",")]
        case "late":
            if not text.isdecimal() or len(text) > 4:
                raise UserError(f"'{text}' is not a whole number of days.")
            if int(text) and not book.deadlines.has_penalty:
                raise UserError("Days late would cost nothing. Set percent_per_day under [late] in course.toml first.")
            return int(text)
        case "extension":
            return _extension(book, text)
        case "score":
            return read_points(text, next(iter(book.grades())).max_score)
        case "comment":
            return text
    return True


def _person(book: Book, name: str) -> str:
    if (directory := book.directory) is None:
        raise UserError("That needs a roster. Give one to `autograder grade` with --roster.")
    found = directory.named(name)
    if len(found) != 1:
        offered = "; ".join(person.label for person in (found or directory.alike(name))[:8])
        raise UserError(f"'{name}' fits {len(found) or 'no'} people on the roster. Give an id. {offered}".strip())
    return found[0].label


def _extension(book: Book, text: str) -> str:
    if book.deadlines.due is None:
        raise UserError(f"{book.assignment.id} has no due date to extend. Set one in course.toml.")
    try:
        return book.deadlines.in_utc(read_deadline(text)).isoformat()
    except (ValueError, OverflowError) as error:
        raise UserError(str(error)) from None
