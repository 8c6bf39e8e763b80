"""The journal's entries for marks that are given here, and not in the formgrader."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.errors import UserError
from autograder.gradebook.book import Book
from autograder.gradebook.histories import History
from autograder.gradebook.journal import Entry


def mark_entries(book: Book, student: str, key: str, items: Sequence[str] = (), **values: object) -> list[Entry]:
    """For one cell of the student's counting attempt. `values` are any of score, extra and comment."""
    history, part = book.histories[student], book.assignment.parts_by_key[key]
    answer = book.submission(student).answers.get(key, "")
    entries = [
        replace(history.entry(kind, value), question=key, answer=answer, out_of=part.points)
        for kind, value in values.items()
    ]
    return [replace(entry, items=tuple(items)) if entry.kind == "score" else entry for entry in entries]


def keeping_entries(book: Book, history: History) -> list[Entry]:
    """They give a student's reopened marks again, for today's work, and vouch for any that is out of range.

    The last says how many came before it, so that it can be undone.
    """
    grade, entries, odd = book.grade(history.student), [], {}
    for part in book.assignment.parts:
        mark = grade.marks.get(part.key)
        if mark.is_reopened and (old := mark.previous) and (old.score or 0) <= part.points:
            values = {"score": old.score, "extra": old.extra or None, "comment": mark.comment or old.comment or None}
            entries += mark_entries(book, history.student, part.key, [item.id for item in old.rubric], **values)
        elif mark.score is not None and not 0 <= mark.score <= part.points:
            odd[part.key] = mark.score
    if not entries and not odd:
        raise UserError(f"{history.student} has no mark that is reopened and within its maximum, or out of range.")
    return [*entries, history.entry("kept", {"marks": len(entries), "odd": odd})]
