"""Looks in the class's right answers for the checked lines that grading each submission alone did not find."""

from autograder.files import digest
from autograder.gradebook.book import Book
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.borrowing.lenders import Lenders, nearest
from autograder.pipeline.jobs import Jobs
from autograder.pipeline.pool import Pool


def borrow_from_class(book: Book, borrowers: list[StoredSubmission], pool: Pool) -> None:
    """The lenders depend only on the set of right answers, so any order of grading gives the same lines."""
    right: dict[str, set[str]] = {}
    for result in filter(None, (submission.result for submission in book.handed_in())):
        for name, source in result.right_answers.items():
            right.setdefault(name, set()).add(source)
    calls: list[tuple[StoredSubmission, Lenders]] = []
    for submission in borrowers:
        failed = submission.result.without_line.values() if submission.result else ()
        lenders = {name: nearest(own, right.get(name, ())) for name, own in failed}
        if (any(lenders.values()) or submission.lenders_key) and digest(lenders) != submission.lenders_key:
            calls.append((submission, lenders))
    if calls:
        pool.open()
    for submission in pool.each(Jobs.borrow, calls):
        book.keep(submission)
