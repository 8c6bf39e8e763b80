"""The marking form: the answers that it is for, what it offers, and the events that a submitted one becomes."""

from dataclasses import dataclass, field
from textwrap import shorten

from flask import abort, url_for
from werkzeug.datastructures import MultiDict

from autograder.course.assignment import Part
from autograder.errors import UserError
from autograder.files import digest
from autograder.gradebook.events import Comment, Event, ExtraCredit, Score
from autograder.gradebook.marks import Mark
from autograder.gradebook.rubric import Item, score_event, score_for
from autograder.marking.groups import AnswerGroup
from autograder.marking.open_class import OpenClass
from autograder.points import read_points
from autograder.reports.pages import number


@dataclass
class Place:
    """A group of answers to a question."""

    open_class: OpenClass
    part: Part
    group: AnswerGroup

    @property
    def students(self) -> list[str]:
        """The students that a mark would go to. Those in the group who have one keep it while others still wait."""
        waiting = [student for student in self.group.students if self.open_class.is_open(student, self.part.key)]
        # One whose mark was reopened has an earlier answer of their own to be shown.
        reopened = [student for student in waiting if self.open_class.grades[student].marks.get(self.part.key).previous]
        return reopened[:1] or waiting or self.group.students

    @property
    def marks(self) -> list[Mark]:
        return [self.open_class.grades[student].marks.get(self.part.key) for student in self.students]

    @property
    def version(self) -> str:
        """A hash of the group, its work and its marks, with which a form shows that it is not out of date."""
        work = [self.open_class.book.histories[student].counted.content for student in self.students]
        return digest(self.students, work, [(mark.score, mark.extra, mark.comment) for mark in self.marks])

    def address(self, endpoint: str = "question.show") -> str:
        return url_for(endpoint, id=self.open_class.folder.id, question=self.part.key, answer=self.group.id)


@dataclass
class Given:
    """A mark as the form gives it. A score of None takes a mark back, and an offered one has a `label`."""

    score: float | None
    items: list[Item] = field(default_factory=list)
    comment: str = ""
    extra: float = 0
    label: str = ""


def offer_for(place: Place, suggestion: float | None) -> Given | None:
    """Returns the mark that the A key would give, if there is one to offer."""
    mark, part, grades = place.marks[0], place.part, place.open_class.grades
    if mark.score is not None:
        return None
    if (old := mark.previous) and old.score is not None and old.score <= part.points:
        return Given(old.score, old.rubric, old.comment, old.extra, "Keep the earlier mark")
    others = (grades[student].marks.get(part.key) for student in place.group.students)
    if same := next((each for each in others if each.score is not None), None):
        return Given(same.score, same.rubric, label="As for the same answer")
    if suggestion is not None:
        return Given(suggestion, label="Accept the suggestion")
    step = grades[place.students[0]].steps[part.step]
    return Given(step.score, label="Accept the automatic score") if part.kind != "manual" and step.is_open else None


def events_for(place: Place, form: "MultiDict[str, str]") -> list[Event]:
    """Returns the events for a submitted form. What the marker left as it was is not written again."""
    book, key, shown = place.open_class.book, place.part.key, place.marks[0]
    given = None if "only-comment" in form else _given(place, form)
    comment = form.get("comment", "").replace("\r\n", "\n").strip() or (given.comment if given else "")
    events = book.rubrics.copies(key, given.items) if given else []
    for student, mark in zip(place.students, place.marks, strict=True):
        cell = book.cell(student, key)
        if given:
            events.append(score_event(cell, given.score, given.items))
        if given and given.extra:
            events.append(ExtraCredit(cell, given.extra))
        if comment != shown.comment and mark.comment in ("", shown.comment):  # One of their own stays.
            events.append(Comment(cell, comment or None))
    if not events:
        raise UserError("Nothing has changed. Choose a rubric item, or type a score or a comment.")
    return events


def summary_of(events: list[Event]) -> str:
    """Says what the events of one form give, as in "2 of 3 and the comment “Why?”"."""
    said = []
    for event in events:
        match event:
            case Score(value=None):
                said.append("the removal of the mark")
            case Score(subject=cell, value=float() | int() as score):
                said.append(f"{number(score)} of {number(cell.out_of)}")
            case Comment(value=text):
                said.append(f"the comment “{shorten(text, 50, placeholder='…')}”" if text else "an emptied comment")
    return " and ".join(dict.fromkeys(said))


def _given(place: Place, form: "MultiDict[str, str]") -> Given | None:
    """Reads the score from the form: a button for a score comes first, then a newly typed score, then the items."""
    points, shown = place.part.points, place.marks[0]
    if "offer" in form:
        score = read_points(form["offer"], points)
        offer = offer_for(place, suggestion=score)
        return offer if offer and offer.score == score else Given(score)
    if "clear" in form or "quick" in form:
        return Given(read_points(form["quick"], points) if "quick" in form else None)
    ticked = set(form.getlist("item"))
    has_new_ticks = ticked != {item.id for item in shown.rubric}
    typed = form.get("score", "").strip()
    has_new_score = typed != ("" if shown.typed_score is None else number(shown.typed_score))
    applied = form.getlist("apply")
    if not (applied or has_new_ticks or has_new_score):
        return None
    kept = ticked if has_new_ticks or not applied else ()  # An item's key replaces those that were saved.
    items = _as_seen(place, [*kept, *applied], form.getlist("seen"))
    if typed and (has_new_score or not items):
        return Given(read_points(typed, points), items)
    return Given(score_for(items, points) if items else None, items)


def _as_seen(place: Place, ids: list[str], seen: list[str]) -> list[Item]:
    items = place.open_class.book.rubrics.applied(place.part.key, ids)
    if len(items) < len(set(ids)) or any(item.version not in seen for item in items):
        abort(409, "That rubric item was changed while you had this open. Reload to see the rubric as it is now.")
    return items
