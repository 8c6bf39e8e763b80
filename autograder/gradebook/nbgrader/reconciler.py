"""Notices when the journal or gradebook.db has been replaced by an older copy, and has the instructor choose.

The gradebook holds a copy of the journal's rows, and the journal says how many events that copy had. So the journal is
the older if the copy has rows that it lacks, and the gradebook is if its copy has become shorter.
"""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from autograder.course.nbgrader.database import exists, rows
from autograder.errors import UserError
from autograder.gradebook.book import Book
from autograder.gradebook.events import Comment, Event, ExtraCredit, Score
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.journal import TABLES, Table
from autograder.gradebook.nbgrader import edits
from autograder.gradebook.nbgrader.cells import copy_database, has_assignment
from autograder.gradebook.nbgrader.scores import mark_to_show
from autograder.gradebook.submissions import Submissions
from autograder.text import counted

_MOST_LISTED = 5
Rows = dict[Table, list[tuple[int, str]]]


class Store(StrEnum):
    JOURNAL = "journal"
    GRADEBOOK = "gradebook"


@dataclass
class Reconciler:
    """`make_book` works out the class from the journal as it is then. `trusted` is the instructor's choice, if any."""

    folder: OutputFolder
    stored: Submissions
    make_book: Callable[[], Book]
    tell: Callable[[str], None]
    trusted: Store | None = None

    def reconcile(self) -> None:
        """Makes the two files agree where nothing can be lost, or as `trusted` says, and otherwise raises."""
        # In this order, another process that writes to both meanwhile cannot make either look older.
        folder, copied, copy = self.folder, self.folder.journal.copied, self._copy_in_gradebook()
        own: Rows = {table: folder.journal.rows(table) for table in TABLES}
        lacking = {table: _texts(copy[table]) - _texts(own[table]) for table in TABLES}
        was_graded = any(submission.attempt for submission in self.stored.values())
        if not own["attempts"] and not was_graded:
            self._start_from(copy)
        elif not own["attempts"]:
            self._journal_is_missing(copy)
        elif any(lacking.values()):
            self._journal_is_older(copy, lacking["entries"].total(), lacking["attempts"].total())
        elif copied is not None and not exists(folder.gradebook):
            self._warn_of_other_losses("was missing, and is being rebuilt from the journal")
        elif self._gradebook_is_older(copy, copied):
            self._settle_marks()
            self._warn_of_other_losses("had been replaced by an older copy")
        elif any(own[table][: len(copy[table])] != copy[table] for table in TABLES):
            self._forget("autograder_journal")  # The same rows under other numbers.

    def _copy_in_gradebook(self) -> Rows:
        if not has_assignment(self.folder.gradebook, self.folder.id):
            return {table: [] for table in TABLES}
        query = "SELECT number, json FROM autograder_journal WHERE assignment = ? AND part = ? ORDER BY number"
        with edits.locked(self.folder.gradebook) as database:
            return {table: database.execute(query, [self.folder.id, table]).fetchall() for table in TABLES}

    def _start_from(self, copy: Rows) -> None:
        """Starts a new folder. Its gradebook may come with a journal, as in a clone of a course, or with --out."""
        if not copy["attempts"]:
            self._forget("autograder_shown")  # So that its marks are taken in as they stand.
            return
        layout, id = self.make_book().assignment.format.layout, self.folder.id
        if layout and layout.root != self.folder.root:
            for files in (path / id for path in layout.root.glob("received/*") if (path / id).is_dir()):
                shutil.copytree(files, self.folder.root / files.relative_to(layout.root), dirs_exist_ok=True)
        self._restore(copy)
        self.tell(f"The earlier marks and decisions have been taken from {self.folder.gradebook}.")

    def _journal_is_missing(self, copy: Rows) -> None:
        path = self.folder.journal.path
        if copy["attempts"]:
            self._restore(copy)
            self.tell(f"Warning: {path} was missing, and has been rebuilt from its copy in {self.folder.gradebook}.")
        elif self.trusted is Store.GRADEBOOK:
            self._forget("autograder_shown")
            for submission in self.stored.values():  # `migrate` then takes them for records from before any journal.
                submission.attempt = ""
        else:
            raise UserError(
                f"{path} is missing or empty, and with it every decision. Nothing has been changed. Put it back, or go "
                f"on with only the marks in {self.folder.gradebook}: {self._command(Store.GRADEBOOK)}"
            )

    def _journal_is_older(self, copy: Rows, events: int, attempts: int) -> None:
        if self.trusted is Store.GRADEBOOK:
            self._restore(copy)
        elif self.trusted is Store.JOURNAL:
            self._overwrite_gradebook()
        else:
            lacks = f"{counted(events, 'mark or decision', 'marks or decisions')} and {counted(attempts, 'submission')}"
            raise self._question(
                f"{self.folder.journal.path} is older than {self.folder.gradebook}: it lacks {lacks}.",
                for_journal="To drop them",
                for_gradebook="To get them back",
            )

    def _gradebook_is_older(self, copy: Rows, copied: int | None) -> bool:
        if not has_assignment(self.folder.gradebook, self.folder.id):
            return False
        if copied is not None:
            return len(copy["entries"]) < copied
        # The release that wrote this folder kept no copy, but its gradebook said what it had been given.
        shown = rows(self.folder.gradebook, "SELECT 1 FROM autograder_shown WHERE assignment = ?", self.folder.id)
        return not shown and bool(self.folder.journal.rows("entries"))

    def _settle_marks(self) -> None:
        book = self.make_book()
        with edits.locked(self.folder.gradebook) as database:
            differences, shown = _differences(book, database), edits.shown_students(database, self.folder.id)
        if differences and self.trusted is None:
            listed = "".join(f"\n  {difference}" for difference in differences[:_MOST_LISTED])
            raise self._question(
                f"{self.folder.gradebook} is older than {self.folder.journal.path}, and they differ in "
                f"{counted(len(differences), 'mark')}:{listed}",
                for_journal="To keep the journal's marks",
                for_gradebook="To go back to the gradebook's",
            )
        if self.trusted is Store.GRADEBOOK:
            self.folder.journal.add([event for difference in differences for event in difference.events])
        if differences:
            self._overwrite_gradebook()
        else:  # Marks that we have no note of writing would be taken for new edits.
            self._copy_afresh(cleared=book.histories.keys() - shown)

    def _warn_of_other_losses(self, what_happened: str) -> None:
        folder = self.folder
        text = f"Warning: {folder.gradebook} {what_happened}. Check any due dates, extensions and tests kept in it."
        others = sorted({path.parent.name for path in folder.results.parent.glob("*/records")} - {folder.id})
        commands = "; ".join(replace(folder, id=id).command("decide") for id in others)
        self.tell(f"{text} To bring its other assignments up to date, run: {commands}" if others else text)

    def _restore(self, copy: Rows) -> None:
        for table in TABLES:
            self.folder.journal.add_missing(table, copy[table])
        self._copy_afresh()

    def _overwrite_gradebook(self) -> None:
        gradebook = self.folder.gradebook
        backup = gradebook.with_name(f"{gradebook.stem}.{datetime.now():%Y-%m-%d-%H%M%S}.db")
        copy_database(gradebook, backup)
        self.tell(f"The gradebook as it was is kept as {backup}.")
        self._copy_afresh(cleared=self.make_book().histories)

    def _copy_afresh(self, cleared: Iterable[str] = ()) -> None:
        with edits.editing(self.folder) as database:
            edits.clear_marks(database, self.folder.id, cleared)
            database.execute("DELETE FROM autograder_journal WHERE assignment = ?", [self.folder.id])

    def _forget(self, table: str) -> None:
        if has_assignment(self.folder.gradebook, self.folder.id):
            with edits.editing(self.folder) as database:
                database.execute(f"DELETE FROM {table} WHERE assignment = ?", [self.folder.id])

    def _question(self, problem: str, for_journal: str, for_gradebook: str) -> UserError:
        return UserError(
            f"{problem}\nNothing has been changed.\n{for_gradebook}: {self._command(Store.GRADEBOOK)}\n"
            f"{for_journal}: {self._command(Store.JOURNAL)}"
        )

    def _command(self, store: Store) -> str:
        return f"{self.folder.command('decide')} --trust {store}"


@dataclass
class Difference:
    """A value in the gradebook that is not the journal's, with the `events` that would make it so."""

    entered: edits.Entered
    in_journal: object
    events: list[Event]

    def __str__(self) -> str:
        ours, theirs = ("none" if value is None else str(value)[:40] for value in (self.in_journal, self.entered.value))
        cell = self.entered.subject
        return f"{cell.student}, {cell.question}: {self.entered.kind} {ours} in the journal, {theirs} in the gradebook"


def _differences(book: Book, database: sqlite3.Connection) -> list[Difference]:
    grades = {grade.student: grade for grade in book.grades()}
    current, known, found = book.as_shown(list(grades)), edits.read_shown(database, book.folder.id), []
    for time, entered in edits.entered_marks(database, book.folder.id):
        student, key = entered.subject.student, entered.subject.question
        if student not in grades:
            continue
        event = known.get(student, current[student]).event_for(entered, time)
        mark = mark_to_show(grades[student], key, book.assignment)
        ours = {Score: mark.score, ExtraCredit: mark.extra or None, Comment: mark.comment or None}[type(event)]
        if event.value != ours:
            # The gradebook's value may be for an earlier attempt, so the journal's is taken back first.
            taken_back = current[student].event_for(replace(entered, value=None), None)
            found.append(Difference(event, ours, [taken_back, event]))
    return found


def _texts(numbered: list[tuple[int, str]]) -> Counter[str]:
    return Counter(text for _, text in numbered)
