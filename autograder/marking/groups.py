"""Sorts a question's answers into groups that are marked as one, in an order that puts similar ones together."""

import re
from dataclasses import dataclass, replace

from autograder.course.assignment import Assignment
from autograder.files import digest
from autograder.gradebook.answers import GradedNotebooks, squeezed, written_answer
from autograder.gradebook.submissions import StoredSubmission
from autograder.marking.own_tests import find_trials, is_about_testing
from autograder.notebooks.cells import Cell

BLANK = "blank"
_FORMULA_OR_CODE = re.compile(r"[$\\`=^_<]")
_CODE_BLOCK = re.compile(r"(?m)```|^(?: {4}|\t)\s*\S")
_CAPITALISED_OPENING = re.compile(r"(?:^|[.!?]\s)\s*[A-Z](?=[a-z]{2,}\b)")


@dataclass(frozen=True)
class Likeness:
    """What an answer is compared by. Equal answers share a `group`, and similar ones share many `words`.

    Within a group, those with exactly the same text share a `variant`.
    """

    group: str
    words: frozenset[str]
    variant: str = ""


@dataclass
class Summary:
    """All that is kept in memory of a submission. `work` is a digest of what the student wrote, if anything."""

    by_key: dict[str, Likeness]
    work: str


@dataclass
class AnswerGroup:
    id: str
    students: list[str]


def summarise(assignment: Assignment, submission: StoredSubmission, notebooks: GradedNotebooks) -> Summary:
    by_key, own = {}, []
    for source in assignment.notebooks:
        own += [cell.source.split() for cell in notebooks.own_cells(source) if not cell.id.endswith("team")]
        for part in (part for part in assignment.parts if part.notebook == source.name):
            if not notebooks.every_cell(source.name):  # It could not be read, so it is like no other.
                by_key[part.key] = Likeness(digest(submission.attempt), frozenset())
            elif is_about_testing(assignment, part):
                trials = find_trials(assignment, notebooks.own_cells(source))
                alike = _likeness(trials.cells)
                by_key[part.key] = replace(alike, group=digest(alike.group, trials.calls)) if trials.cells else alike
            elif part.kind == "manual":
                cells, is_sure = written_answer(part.cell, source, notebooks)
                by_key[part.key] = _likeness(cells if is_sure else notebooks.own_cells(source))
            else:
                step = submission.result.steps.get(part.step) if submission.result else None
                said = frozenset(step.message.split()) if step else frozenset()
                by_key[part.key] = Likeness(submission.answers.get(part.key) or digest(submission.attempt), said)
    return Summary(by_key, digest(own) if own else "")


def _likeness(cells: list[Cell]) -> Likeness:
    if not cells:
        return Likeness(BLANK, frozenset())
    words = frozenset(re.findall(r"\w+", " ".join(cell.source for cell in cells).casefold())[:300])
    return Likeness(digest(list(map(_essence, cells))), words, digest([cell.source for cell in cells]))


def _essence(cell: Cell) -> object:
    """Returns what must be equal for two cells to be marked as one.

    Case counts, as in $X$ or mW, except where it opens a sentence of plain prose. In code, indentation counts too.
    """
    text, pictures = cell.source, sorted(map(repr, cell.attachments.values()))
    if cell.kind == "code" or _CODE_BLOCK.search(text):
        return squeezed(text), cell.outputs, pictures
    if not _FORMULA_OR_CODE.search(text):
        text = _CAPITALISED_OPENING.sub(lambda opening: opening[0].lower(), text)
    return re.findall(r"\d*\.\d+|\w+|\S", text), pictures


def grouped(answers: dict[str, Likeness]) -> list[AnswerGroup]:
    """Groups the students' answers: the largest group first, similar ones next to each other, and blanks last."""
    groups: dict[str, AnswerGroup] = {}
    for student, likeness in sorted(answers.items()):
        groups.setdefault(likeness.group, AnswerGroup(likeness.group, [])).students.append(student)
    blanks = [groups.pop(BLANK)] if BLANK in groups else []
    by_size = sorted(groups.values(), key=lambda group: (-len(group.students), group.id))
    waiting = [(answers[group.students[0]].words, group) for group in by_size]
    ordered, last = [], frozenset[str]()
    while waiting:
        shares = [(both := len(last & words)) / (len(last) + len(words) - both or 1) for words, _ in waiting]
        last, group = waiting.pop(shares.index(max(shares)))
        ordered.append(group)
    return ordered + blanks
