"""From the marking form to the journal's events. Nothing that the marker left as it was is written."""

from dataclasses import dataclass, field

from flask import abort
from werkzeug.datastructures import MultiDict

from autograder.errors import UserError
from autograder.gradebook.events import Comment, Event, ExtraCredit, Score
from autograder.gradebook.rubric import Item, score_for
from autograder.marking.place import Place
from autograder.points import read_points
from autograder.reports.pages import number


@dataclass
class Given:
    """A score of None takes a mark back. `label` is for one that is offered."""

    score: float | None
    items: list[Item] = field(default_factory=list)
    comment: str = ""
    extra: float = 0
    label: str = ""


def offer_for(place: Place, suggestion: float | None) -> Given | None:
    """A mark that one key accepts."""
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
    book, key, shown = place.open_class.book, place.part.key, place.marks[0]
    given, comment = _given(place, form), form.get("comment", "").replace("\r\n", "\n").strip()
    comment = comment or (given.comment if given else "")
    events = book.rubrics.copies(key, given.items) if given else []
    for student, mark in zip(place.students, place.marks, strict=True):
        cell = book.cell(student, key)
        if given:
            events.append(Score(cell, given.score, tuple(item.id for item in given.items)))
        if given and given.extra:
            events.append(ExtraCredit(cell, given.extra))
        if comment != shown.comment and mark.comment in ("", shown.comment):  # One of their own stays.
            events.append(Comment(cell, comment or None))
    if not events:
        raise UserError("Nothing has changed. Choose a rubric item, or type a score or a comment.")
    return events


def _given(place: Place, form: "MultiDict[str, str]") -> Given | None:
    """A button comes first, then ticks that were changed, then a score that was typed."""
    points, shown = place.part.points, place.marks[0]
    if "offer" in form:
        score = read_points(form["offer"], points)
        offer = offer_for(place, suggestion=score)
        return offer if offer and offer.score == score else Given(score)
    if "clear" in form or "quick" in form:
        return Given(read_points(form["quick"], points) if "quick" in form else None)
    ticked = set(form.getlist("item"))
    has_new_ticks = ticked != {item.id for item in shown.rubric}
    if ids := [*(ticked if has_new_ticks else ()), *form.getlist("apply")]:
        items = _as_seen(place, ids, form.getlist("seen"))
        return Given(score_for(items, points), items)
    typed = form.get("score", "").strip()
    if typed != ("" if shown.score is None or shown.rubric else number(shown.score)) or has_new_ticks:
        return Given(read_points(typed, points) if typed else None)
    return None


def _as_seen(place: Place, ids: list[str], seen: list[str]) -> list[Item]:
    items = place.open_class.book.rubrics.applied(place.part.key, ids)
    if len(items) < len(set(ids)) or any(item.version not in seen for item in items):
        abort(409, "That rubric item was changed while you had this open. Reload to see the rubric as it is now.")
    return items
