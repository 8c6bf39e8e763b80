"""One assignment's class, held in memory and kept in step with whatever else writes to the output folder."""

import threading
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from autograder.course.assignment import Assignment, Part
from autograder.course.course import Course
from autograder.course.discovery import find_course
from autograder.gradebook.book import Book
from autograder.gradebook.changes import start_tracking
from autograder.gradebook.events import Event, ItemCopy, StudentEvent, Work
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.grades import Grade
from autograder.gradebook.likeness import Likeness
from autograder.gradebook.nbgrader.reconciler import Reconciler
from autograder.gradebook.submissions import StoredSubmission, size_and_date
from autograder.marking.groups import AnswerGroup, grouped
from autograder.marking.own_tests import OwnCallsJudge
from autograder.marking.updater import Updater, update
from autograder.pipeline.class_results import ClassResults
from autograder.pipeline.decisions import Stale, stale_after
from autograder.pipeline.jobs import Jobs
from autograder.pipeline.update import Watcher

_SECONDS = 90  # An open page renews its reservation well within this.


@dataclass(frozen=True)
class SavedMark:
    """One save of the marking form. `numbers` are its events' in the journal, and `summary` says what it gave."""

    key: str
    group: str
    students: list[str]
    numbers: list[int]
    summary: str


class Reservations:
    """Which answer each marker has open, so that no other marker is handed it."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[str, str, float]] = {}  # By marker: the question, the group and the time.

    def reserve(self, marker: str, key: str, group: str) -> None:
        """Reserves an answer in place of the marker's last one, unless another marker holds it."""
        if self.holder(key, group, marker) is None:
            self._held[marker] = key, group, time.monotonic()
        else:
            self.release(marker)

    def release(self, marker: str) -> None:
        self._held.pop(marker, None)

    def holder(self, key: str, group: str, other_than: str) -> str | None:
        recent = time.monotonic() - _SECONDS
        holders = (name for name, held in self._held.items() if held[:2] == (key, group) and held[2] > recent)
        return next((name for name in holders if name != other_than), None)


class OpenClass:
    """The book and the grades of one assignment. Hold `lock`, and call `refresh`, before using them."""

    book: Book
    weight: float | None
    grades: dict[str, Grade]

    def __init__(self, course: Course, folder: OutputFolder) -> None:
        self.lock, self.updater, self.reservations = threading.RLock(), Updater(course, folder), Reservations()
        self.folder, self._course_root = folder, course.root
        self.undoable: dict[str, list[SavedMark]] = {}  # By marker.
        self._sources: list[Path] = [course.root / "course.toml"]
        self._read_at: object = None
        self._gradebook_seen: object = None
        self._groups: dict[str, list[AnswerGroup]] = {}
        self._own_calls_judge: OwnCallsJudge | None = None

    @property
    def assignment(self) -> Assignment:
        return self.book.assignment

    def refresh(self) -> None:
        if self._read_at != self._dates() or self._has_another_journal():
            self._read()
        # Our own update takes edits in by itself, and holds the file meanwhile.
        if not self.updater.is_running and self._gradebook_seen != size_and_date(self.folder.gradebook):
            Reconciler(self.folder, self.book.stored, lambda: self.book, print).reconcile()
            self.book.take_in_edits()
            self._gradebook_seen = size_and_date(self.folder.gradebook)
        events = self.book.catch_up()
        if stale_after(events) >= Stale.CLASS:
            self._read()
        elif events:
            self.grades |= {student: self.book.grade(student) for student in self._affected_by(events)}

    def record(self, events: list[Event], who: str) -> list[int]:
        numbers = self.folder.journal.add(events, who)
        self.updater.update_soon()
        return numbers

    def results(self) -> ClassResults:
        return ClassResults(self.book, list(self.grades.values()), course_warnings=self.assignment.warnings)

    def list_changes(self, watcher: Watcher) -> None:
        """Shows the watcher the scores that have changed since a command last listed them."""
        with self.lock:
            self.refresh()
            changes = self.results().changes
            if changes.new and watcher.list_changes(changes.new):
                changes.mark_as_seen(is_listed=True)

    def close(self) -> None:
        self.updater.finish()
        if self._own_calls_judge:
            self._own_calls_judge.close()

    def _has_another_journal(self) -> bool:
        """Whether the journal has lost the last event that was read from it, as when a backup is restored."""
        last = self.book.record.last_number
        return bool(last) and not self.folder.journal.rows("entries", after=last - 1)

    def _dates(self) -> list[object]:
        paths = [self.folder.graded_stamp, self.folder.results / "roster.json", *self._sources]
        return list(map(size_and_date, paths))

    def _read(self) -> None:
        course = find_course(self._course_root)
        assignment = course.assignment(self.folder.id)
        self._sources[1:] = [assignment.folder / name for name in assignment.files if "/" not in name]
        dates, stored, jobs = self._dates(), self.folder.submissions(), Jobs(assignment, self.folder)
        Reconciler(self.folder, stored, partial(Book, course, assignment, self.folder, stored), print).reconcile()
        start_tracking(self.folder, assignment)
        if any(jobs.needs_answers(each) for each in stored.values() if not each.origin.teammate_of):
            self.updater.run(update)
            stored = self.folder.submissions()
        self.book = Book(course, assignment, self.folder, stored)
        self.weight = course.entry(self.folder.id).weight
        self.grades = {grade.student: grade for grade in self.book.grades()}
        self._groups, self._read_at = {}, dates
        if self._own_calls_judge and self._own_calls_judge.fingerprint != assignment.fingerprint:
            self._own_calls_judge.close()
            self._own_calls_judge = None

    def _affected_by(self, events: list[Event]) -> list[str]:
        """The students whose grades these events can change."""
        attempts = set()
        for event in events:
            match event:
                case StudentEvent(Work(attempt=attempt, person="")):
                    attempts.add(attempt)
                case ItemCopy():
                    pass
                case _:
                    return list(self.grades)
        return [
            student
            for student, history in self.book.histories.items()
            if any(not attempts.isdisjoint(each.attempt_ids) for each in [history, *history.teams])
        ]

    def to_mark(self) -> list[StoredSubmission]:
        """The submissions that are graded and not left out. A team has one."""
        return [each for each in self.book.handed_in() if each.result and not self.grades[each.student].ignored]

    def likeness(self, student: str, part: Part) -> Likeness:
        """What a student's answer is grouped by. One that could not be read is like no other."""
        submission = self.book.submission(student)
        if part.kind == "manual":
            return submission.likenesses.get(part.key) or Likeness(submission.attempt)
        step = submission.result.steps.get(part.step) if submission.result else None
        return Likeness(submission.answers.get(part.key) or submission.attempt, step.message if step else "")

    def groups(self, key: str) -> list[AnswerGroup]:
        if key not in self._groups:
            part = self.assignment.parts_by_key[key]
            self._groups[key] = grouped({each.student: self.likeness(each.student, part) for each in self.to_mark()})
        return self._groups[key]

    def is_open(self, student: str, key: str) -> bool:
        """Whether a student's cell waits for a mark. An unreadable file waits for one whole score instead."""
        grade = self.grades[student]
        is_wanted = not (grade.ignored or grade.excused or grade.teammate_of or grade.status == "unreadable")
        is_wanted &= grade.whole_score is None
        step = grade.steps[self.assignment.parts_by_key[key].step]
        return is_wanted and step.is_open and grade.marks.get(key).score is None

    def count_open(self, key: str) -> int:
        return sum(self.is_open(student, key) for student in self.grades)

    @property
    def own_calls_judge(self) -> OwnCallsJudge:
        self._own_calls_judge = self._own_calls_judge or OwnCallsJudge(self.assignment)
        return self._own_calls_judge
