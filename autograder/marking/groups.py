"""Sorts a question's answers into groups that are marked as one, in an order that puts similar ones together."""

from dataclasses import dataclass

from autograder.gradebook.likeness import BLANK, Likeness


@dataclass
class AnswerGroup:
    id: str
    students: list[str]


def grouped(answers: dict[str, Likeness]) -> list[AnswerGroup]:
    """Groups the students' answers: the largest group first, similar ones next to each other, and blanks last."""
    groups: dict[str, AnswerGroup] = {}
    for student, likeness in sorted(answers.items()):
        groups.setdefault(likeness.group, AnswerGroup(likeness.group, [])).students.append(student)
    blanks = [groups.pop(BLANK)] if BLANK in groups else []
    by_size = sorted(groups.values(), key=lambda group: (-len(group.students), group.id))
    # A set of words is held as the bits of a number, which makes comparing every two of 1,000 answers quick.
    bits: dict[str, int] = {}
    words = [set(answers[group.students[0]].words.split()) for group in by_size]
    masks = [sum(bits.setdefault(word, 1 << len(bits)) for word in each) for each in words]
    ordered, last = [], 0
    while by_size:
        shares = [(last & mask).bit_count() / ((last | mask).bit_count() or 1) for mask in masks]
        nearest = shares.index(max(shares))
        ordered.append(by_size.pop(nearest))
        last = masks.pop(nearest)
    return ordered + blanks
