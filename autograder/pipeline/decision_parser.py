"""Parses the WHO and the VALUE of a decision, with an error that says what to type instead."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.checks.failures import NO_CASE
from autograder.course.settings import nearest, read_deadline
from autograder.errors import UserError
from autograder.gradebook.attempts import Attempt, History
from autograder.gradebook.book import Book
from autograder.gradebook.events import Event, StudentEvent, WholeComment, WholeQuestion, Work
from autograder.gradebook.marks import whole_comments
from autograder.platforms.people import Person
from autograder.text import squeezed
from autograder.words import name_key


@dataclass
class DecisionParser:
    """A decision's subject and value as the instructor typed them. Each method reads one of them in one way."""

    book: Book
    subject: str
    value: str
    who: str

    # The subject.

    @property
    def attempt_number(self) -> str:
        """The 2 of ana#2, or ""."""
        match = re.fullmatch(r".+#(\d+)", self.subject)
        return match[1] if match else ""

    @property
    def _name(self) -> str:
        return self.subject.removesuffix(f"#{self.attempt_number}") if self.attempt_number else self.subject

    def _student(self) -> History | Person:
        book, name, key = self.book, self._name, name_key(self._name)
        if name in book.histories:
            return book.histories[name]
        found: list[History | Person] = [
            each for each in book.histories.values() if key in map(name_key, each.known_as)
        ]
        found += [person for person in book.absent if key in map(name_key, [person.name, *person.ids])]
        if not found or not key:
            raise UserError(
                f"{book.assignment.id} has no student '{name}'. {nearest(name, list(book.histories)[:200])}"
            )
        if len(found) > 1:
            ids = [each.student if isinstance(each, History) else each.reference for each in found]
            raise UserError(f"'{name}' could be {' or '.join(ids)}. Give one of these.")
        return found[0]

    def history(self) -> History:
        if isinstance(found := self._student(), Person):
            raise UserError(f"{found.label} has handed in nothing. They can be excused, or given an extension.")
        return found

    def own_history(self) -> History:
        """The student, who must have handed something in themselves."""
        history = self.history()
        if history.origin.teammate_of:
            raise UserError(f"{history.student} has only the work of {history.origin.teammate_of}. Decide it there.")
        return history

    def work(self) -> Work:
        """The student's attempt that counts."""
        if self.attempt_number:
            raise UserError(f"That decision is about a student, and not one attempt. Leave off #{self.attempt_number}.")
        return self.history().work

    def person(self) -> Work:
        """Like `work`, for a decision that holds even if the student has handed in nothing."""
        if isinstance(found := self._student(), Person):
            return Work(person=found.label)
        return replace(self.work(), person=found.person.label if found.person else "")

    def attempts(self) -> list[Work]:
        """Each attempt that the subject names, in whatever download it comes."""
        ids = sorted({attempt.handing_in for attempt in self._attempts_of(self.own_history())})
        return [Work(self.subject, id) for id in ids]

    def _attempts_of(self, history: History) -> list[Attempt]:
        """The copies of the numbered attempt, or else the attempts that came under this name, or else all."""
        every = [attempt for attempts in history.senders.values() for attempt in attempts]
        if self.attempt_number:
            return [each for each in every if each.content == numbered_attempt(history, self.attempt_number).content]
        return history.senders.get(self._name, every)

    def download(self) -> list[Work]:
        """Every attempt in a download, if the subject is the path of one."""
        path = Path(self.subject).resolve().as_posix()
        attempts = [] if self.subject in self.book.histories else self.book.attempts.values()
        return [Work(path, attempt.id) for attempt in attempts if attempt.download == path]

    @property
    def step(self) -> str:
        """The name of the step that has the subject as its test cell's id or its title, or else the subject itself."""
        assignment = self.book.assignment
        steps = {part.step for part in assignment.parts if part.cell.grade_id == self.subject and part.kind != "manual"}
        steps |= {step for step, title in assignment.step_titles.items() if title == self.subject}
        return steps.pop() if len(steps) == 1 and self.subject not in assignment.points else self.subject

    def question(self) -> WholeQuestion:
        """A step, or a former one that still has marks."""
        step, points = self.step, self.book.assignment.points
        if step not in points:
            former = {key.partition("/")[2] for grade in self.book.grades() for key in grade.marks.unplaced}
            if step not in former:
                raise UserError(f"{self.book.assignment.id} has no question '{step}'. {nearest(step, list(points))}")
        return WholeQuestion(step, points.get(step, 0))

    def whole_comments(self) -> list[WholeComment]:
        return whole_comments(self.book.record.on_student(self.history()), self.work().content)

    def events_in_force(self, kinds: tuple[type[Event], ...]) -> list[StudentEvent]:
        """The decisions of these kinds that stand for the student."""
        record = self.book.record
        # First by the words that they were made with, since a decision may have changed what its subject is called.
        names = (self.subject, Path(self.subject).resolve().as_posix())
        if by_words := [each for each in _in_force(record.on_all_students(), kinds) if each.subject.student in names]:
            return by_words
        if isinstance(found := self._student(), Person):
            return _in_force(record.on_person(found), kinds)
        events = [] if self.attempt_number else record.on_student(found)
        return _in_force(events + [each for one in self._attempts_of(found) for each in record.on_attempt(one)], kinds)

    # The value.

    def cases(self) -> list[str]:
        """The unconfirmed case that the value names, or with `all`, each that is not ruled on yet."""
        step = self.question().question
        results = (each.result.steps.get(step) for each in self.book.handed_in() if each.result)
        known = list(dict.fromkeys(case for result in results if result for case in result.unconfirmed))
        named = [case for case in known if case == self.value] or [
            case for case in known if squeezed(case) == squeezed(self.value)
        ]
        unruled = [case for case in known if case not in self.book.record.case_rulings(step)]
        unruled = [case for case in unruled if case != NO_CASE]
        if cases := unruled if self.value == "all" else named[:1]:
            return cases
        raise UserError(
            f"Nobody waits on '{self.value}' in {step}. {nearest(self.value, known) if known else ''}".strip()
        )

    def owner(self) -> str:
        return self._label_of(self.value) if self.book.roster else self.value

    def people(self) -> list[str]:
        names = [] if self.value.casefold() == "none" else self.value.split(",")
        return [self._label_of(name.strip()) for name in names]

    def _label_of(self, name: str) -> str:
        if (directory := self.book.directory) is None:
            raise UserError("That needs a roster. Give one to `autograder grade` with --roster.")
        found = directory.named(name)
        if len(found) != 1:
            offered = "; ".join(person.label for person in (found or directory.alike(name))[:8])
            problem = f"fits {len(found)} people on the roster. Give an id." if found else "is not on the roster."
            raise UserError(f"'{name}' {problem} {offered}".strip())
        return found[0].label

    def days(self) -> int:
        if not self.value.isdecimal() or len(self.value) > 4:
            raise UserError(f"'{self.value}' is not a whole number of days.")
        if int(self.value) and not self.book.deadlines.has_penalty:
            raise UserError("Days late would cost nothing. Set percent_per_day under [late] in course.toml first.")
        return int(self.value)

    def due_date(self) -> str:
        if self.book.deadlines.due is None:
            raise UserError(f"{self.book.assignment.id} has no due date to extend. Set one in course.toml.")
        try:
            return self.book.deadlines.in_utc(read_deadline(self.value)).isoformat()
        except (ValueError, OverflowError) as error:
            raise UserError(str(error)) from None


def numbered_attempt(history: History, number: str) -> Attempt:
    if not number.isdecimal() or not 1 <= int(number) <= len(history.attempts):
        listed = "".join(f"\n  {n}: {attempt.path}" for n, attempt in enumerate(history.attempts, 1))
        raise UserError(f"{history.student} has no attempt {number}. The attempts are:{listed}")
    return history.attempts[int(number) - 1]


def _in_force(events: list[StudentEvent], kinds: tuple[type[Event], ...]) -> list[StudentEvent]:
    last = {
        (type(event), event.subject.attempt, event.subject.teammate, event.subject.person): event
        for event in events
        if isinstance(event, kinds)
    }
    return [event for event in last.values() if event.value is not None]
