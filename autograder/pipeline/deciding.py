"""Turns what the instructor decides into entries for the journal. The command line and the marking site both use it."""

import re
from dataclasses import replace
from pathlib import Path

from autograder.course.settings import nearest, read_deadline
from autograder.errors import UserError
from autograder.gradebook.book import Book
from autograder.gradebook.histories import History
from autograder.gradebook.journal import Entry
from autograder.points import read_points
from autograder.roster.matching import Directory
from autograder.roster.people import Person
from autograder.roster.words import Vocabulary, name_key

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
    if not undo and (kind in _VALUES) != bool(value):
        raise UserError(f"`{kind}` needs {_VALUES[kind]}." if kind in _VALUES else f"`{kind}` takes no value.")
    if kind in ABOUT_QUESTIONS and (kind != "kept" or subject in book.assignment.points):
        return [_about_question(book, subject, kind, undo)]
    if kind == "ignored" and (attempts := _in_download(book, subject)):
        return [Entry(kind, None if undo else True, attempt=id) for id in attempts]
    name, _, number = subject.rpartition("#") if re.search(r".#\d+$", subject) else (subject, "", "")
    found = _find_student(book, name)
    if isinstance(found, Person):
        if kind not in ("excused", "extension"):
            raise UserError(f"{found.label} has handed in nothing. They can be excused, or given an extension.")
        return [Entry(kind, None if undo else _value(book, kind, value or ""), person=found.reference)]
    if kind in CHANGE_WHAT_COUNTS and not (kind == "ignored" and found.origin.teammate_of):
        return _about_attempts(book, found, kind, value or "", number, undo)
    if kind == "team" and (found.origin.teammate_of or not found.person):
        raise UserError(f"Name a team under the student on the roster who handed its work in. {found.student} is none.")
    decided = None if undo else _value(book, kind, value or "")
    return [found.entry("total" if kind == "score" else kind, decided)]


def _about_question(book: Book, step: str, kind: str, undo: bool) -> Entry:
    points = book.assignment.points
    former = (
        {key.partition("/")[2] for grade in book.grades() for key in grade.marks.unplaced}
        if step not in points
        else set()
    )
    if step not in points and step not in former:
        raise UserError(f"{book.assignment.id} has no question '{step}'. {nearest(step, list(points))}")
    group = "question" if kind in ("dropped", "credited") else "points"
    return Entry(group, None if undo else kind, question=step, out_of=points.get(step, 0))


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


def _about_attempts(book: Book, history: History, kind: str, value: str, number: str, undo: bool) -> list[Entry]:
    """`number` picks one of a student's attempts, as in ana#2."""
    if history.origin.teammate_of:
        raise UserError(f"{history.student} has only the work of {history.origin.teammate_of}. Decide it there.")
    if kind == "attempt":
        chosen = history.counted if undo else history.attempts[_attempt_index(history, value)]
        seen = None if undo else [attempt.content for attempt in history.attempts]
        return [replace(history.entry(kind, seen), attempt=chosen.id, content=chosen.content)]
    decided = None if undo else _value(book, kind, value)
    ids = history.attempt_ids | (history.ignored_ids if undo else set())
    if number:
        content = history.attempts[_attempt_index(history, number)].content
        ids = {each.id for each in book.attempts.values() if each.id in ids and each.content == content}
    kinds = [kind] if kind == "ignored" else ["is", "moved"] if undo else ["moved" if number else "is"]
    return [Entry(each, decided, history.student, id) for id in sorted(ids) for each in kinds]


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
            return read_points(text, book.assignment.max_score)
        case "comment":
            return text
    return True


def _person(book: Book, name: str) -> str:
    if book.roster is None:
        raise UserError("That needs a roster. Give one to `autograder grade` with --roster.")
    directory = Directory(book.roster, Vocabulary([]))
    found = directory.named(name)
    if len(found) != 1:
        offered = "; ".join(person.label for person in (found or directory.alike(name))[:8])
        raise UserError(f"'{name}' fits {len(found) or 'no'} people on the roster. Give an id. {offered}".strip())
    return found[0].reference


def _extension(book: Book, text: str) -> str:
    if book.deadlines.due is None:
        raise UserError(f"{book.assignment.id} has no due date to extend. Set one in course.toml.")
    try:
        return book.deadlines.in_utc(read_deadline(text)).isoformat()
    except (ValueError, OverflowError) as error:
        raise UserError(str(error)) from None
