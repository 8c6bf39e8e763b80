"""A group of answers to a question, and the marks that they have."""

from dataclasses import dataclass

from flask import url_for

from autograder.course.assignment import Part
from autograder.files import digest
from autograder.gradebook.marks import Mark
from autograder.marking.groups import Group
from autograder.marking.open_class import OpenClass


@dataclass
class Place:
    """A group of answers to a question."""

    open_class: OpenClass
    part: Part
    group: Group

    @property
    def students(self) -> list[str]:
        """Whom a mark is for. Those in the group who have one keep it while others still wait."""
        waiting = [student for student in self.group.students if self.open_class.is_open(student, self.part.key)]
        # One whose mark was reopened has an earlier answer of their own to be shown.
        reopened = [student for student in waiting if self.open_class.grades[student].marks.get(self.part.key).previous]
        return reopened[:1] or waiting or self.group.students

    @property
    def marks(self) -> list[Mark]:
        return [self.open_class.grades[student].marks.get(self.part.key) for student in self.students]

    @property
    def version(self) -> str:
        """It changes with the work, the marks or the group, so that none of them is overwritten unseen."""
        work = [self.open_class.book.histories[student].counted.content for student in self.students]
        return digest(self.students, work, [(mark.score, mark.extra, mark.comment) for mark in self.marks])

    def address(self, endpoint: str = "question.show") -> str:
        return url_for(endpoint, id=self.open_class.folder.id, question=self.part.key, answer=self.group.id)
