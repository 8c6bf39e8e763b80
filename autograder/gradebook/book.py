"""One assignment's gradebook: who the students are and what their grades are, from what is stored and nothing else."""

import shutil
import sqlite3
from collections import Counter
from dataclasses import replace
from functools import cached_property

from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.course.rubric import read_rubric
from autograder.gradebook import grade_doubts
from autograder.gradebook.answers import GradedNotebooks
from autograder.gradebook.case_rulings import about_cases
from autograder.gradebook.doubts import Doubt
from autograder.gradebook.events import Event, Excused, MarkedCell
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.grades import Grade
from autograder.gradebook.marked_work import WorkComparer
from autograder.gradebook.nbgrader import edits, scores
from autograder.gradebook.nbgrader.cells import has_assignment
from autograder.gradebook.record import Record, value_of
from autograder.gradebook.rubric import Rubrics
from autograder.gradebook.students import work_out_students
from autograder.gradebook.submissions import StoredSubmission, Submissions
from autograder.gradebook.totals import Totaller
from autograder.platforms.people import Person, Roster
from autograder.roster.lateness import Deadlines
from autograder.roster.matcher import Directory
from autograder.words import Vocabulary


class Book:
    """The students and their grades. Make a new one after a download, a roster, or a decision about who is who."""

    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        folder: OutputFolder,
        stored: Submissions,
        roster: Roster | None = None,
    ) -> None:
        self.course, self.assignment, self.folder, self.stored = course, assignment, folder, stored
        self.roster, self.deadlines = roster or folder.roster(), Deadlines(course, folder.id)
        vocabulary = Vocabulary([assignment.id, assignment.spec.title, *(each.name for each in assignment.notebooks)])
        self.directory = Directory(self.roster, vocabulary) if self.roster else None
        self.record = Record(folder.journal.events(), course.settings.aliases, self.directory)
        self.attempts = {attempt.id: attempt for attempt in folder.journal.attempts()}
        attempts, in_utc = list(self.attempts.values()), self.deadlines.in_utc
        self.histories, self.absent = work_out_students(attempts, self.roster, self.record, vocabulary, in_utc)
        self.rubrics = Rubrics(read_rubric(assignment), self.record)
        # A result is found by its work, since the student's id may have changed.
        graded = [each for each in stored.values() if each.result and not each.origin.teammate_of]
        self._results = {repr(each.files): each for each in graded}
        self._results |= {each.attempt: each for each in self._results.values()}
        self._submissions: Submissions = {}

    @cached_property
    def _totaller(self) -> Totaller:
        """Made at the first grade, since an export stores its worksheet's times only once it has seen the book."""
        comparer = WorkComparer(self.assignment, self.folder, self.attempts.values())
        return Totaller(self.assignment, self.record, self.rubrics, self.deadlines, self.folder.hand_ins(), comparer)

    def submission(self, student: str) -> StoredSubmission:
        """The student's attempt that counts, with its result if it has one."""
        if student not in self._submissions:
            self._submissions[student] = self._find_submission(student)
        return self._submissions[student]

    def _find_submission(self, student: str) -> StoredSubmission:
        history = self.histories[student]
        counted, earlier = history.counted, self.stored.get(student)
        new = StoredSubmission(history.origin, counted.files, exchange_files=counted.exchange_files, attempt=counted.id)
        graded = self._results.get(counted.id) or self._results.get(repr(counted.files)) or new
        page_key = earlier.page_key if earlier else ""
        return replace(graded, origin=history.origin, exchange_files=counted.exchange_files, page_key=page_key)

    def notebooks(self, student: str) -> GradedNotebooks:
        return self.folder.graded_notebooks(self.submission(student), self.assignment)

    def handed_in(self) -> list[StoredSubmission]:
        """Each student's submission, without the copies that stand for teammates."""
        return [self.submission(student) for student, each in self.histories.items() if not each.origin.teammate_of]

    def keep(self, submission: StoredSubmission) -> None:
        """Takes a submission that has just been graded into this book."""
        self.stored[submission.student] = submission
        self._results[self.histories[submission.student].counted.id] = submission
        self._submissions.clear()  # Teammates share it.

    def cell(self, student: str, key: str) -> MarkedCell:
        """The subject for a mark on one cell of the student's attempt that counts."""
        submission, out_of = self.submission(student), self.assignment.parts_by_key[key].points
        work = replace(self.histories[student].work, answer=submission.answers.get(key, ""))
        return MarkedCell(**vars(work), question=key, out_of=out_of, data=submission.data.get(key, ""))

    def grade(self, student: str) -> Grade:
        grade = self._totaller.grade_of(self.histories[student], self.submission(student))
        grade.has_namesake = self._name_counts[grade.name] > 1
        return grade

    @cached_property
    def _name_counts(self) -> Counter[str]:
        return Counter(history.name for history in self.histories.values() if history.name)

    def grades(self) -> list[Grade]:
        self.catch_up()
        return list(map(self.grade, self.histories))

    def catch_up(self) -> list[Event]:
        """Reads the events that have been added to the journal since the last call, and returns them."""
        events = self.folder.journal.events(after=self.record.last_number)
        self.record.add(events)
        return events

    def doubts(self, grades: list[Grade]) -> list[Doubt]:
        own = [doubt for grade in grades for doubt in grade.doubts]
        own += grade_doubts.about_strangers(self.record)
        questions = grade_doubts.about_questions(self.assignment, grades, self.record)
        return questions + about_cases(self.assignment, grades) + own

    @property
    def excused_absent(self) -> list[Person]:
        return [person for person in self.absent if value_of(self.record.on_person(person), Excused)]

    @property
    def missing(self) -> list[str]:
        excused = self.excused_absent
        return [person.label for person in self.absent if person not in excused]

    def take_in_edits(self) -> None:
        """Adds what was entered in nbgrader's gradebook to the journal."""
        if has_assignment(self.folder.gradebook, self.folder.id):
            with edits.editing(self.folder) as database:
                edits.take_in(database, self.folder.journal, self._first_seen(database))

    def update_nbgraders_copy(self, grades: list[Grade]) -> list[Grade]:
        """Writes the grades to gradebook.db and returns them, with any marks that were entered there meanwhile."""
        folder = self.folder
        with edits.editing(folder) as database:
            students = [grade.student for grade in grades]
            edits.take_in(database, folder.journal, self._first_seen(database))
            if self.catch_up():
                grades = list(map(self.grade, students))
            shown, shown_before = self.as_shown(students), edits.read_shown(database, folder.id)
            for grade in grades:
                shown[grade.student].submitted_at = grade.submitted_at
            for student, earlier in shown_before.items():
                if student not in self.histories:
                    scores.withdraw(database, folder.id, student)
                elif student in shown and earlier.about.content != shown[student].about.content:
                    # Until it is written anew, the formgrader must not show the old work under the new marks.
                    shutil.rmtree(folder.layout.folder("autograded", folder.id, student), ignore_errors=True)
            scores.set_due_date(database, folder.id, self.deadlines.due)
            submissions = {student: self.submission(student) for student in students}
            scores.write_grades(database, self.assignment, grades, submissions, shown)
            for student in students:
                if shown[student] != shown_before.get(student):
                    edits.write_shown(database, folder.id, student, shown[student])
        return grades

    def _first_seen(self, database: sqlite3.Connection) -> dict[str, edits.Shown]:
        """Returns the work behind the marks of students whom only nbgrader has written to the gradebook."""
        shown = self.as_shown(list(self.histories.keys() - edits.shown_students(database, self.folder.id)))
        files = self.assignment.support_files
        replaced = files.keys() - set(self.assignment.spec.rules.students_files)
        for student, each in shown.items():
            copies = ((self.folder.file("autograded", student, name), files[name]) for name in replaced)
            if each.data and any(path.is_file() and path.read_bytes() != content for path, content in copies):
                each.data = dict.fromkeys(each.data, "earlier")  # nbgrader ran the notebook with other data.
        return shown

    def as_shown(self, students: list[str]) -> dict[str, edits.Shown]:
        """Returns the work that gradebook.db is to show for each student, without any marks."""
        shown = {}
        for history in map(self.histories.__getitem__, students):
            time, submission = history.counted.time(self.deadlines.in_utc), self.submission(history.student)
            submitted_at = time.isoformat() if time else ""
            shown[history.student] = edits.Shown(history.work, submission.answers, submitted_at, submission.data)
        return shown
