"""The journal's entries for marks that are given here, and not in the formgrader."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.gradebook.book import Book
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
