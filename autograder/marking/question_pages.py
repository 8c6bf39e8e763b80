"""Marking one question across the class."""

from collections import Counter
from dataclasses import dataclass
from uuid import uuid4

from flask import Blueprint, abort, g, redirect, request, url_for
from werkzeug.wrappers import Response

from autograder.course.assignment import Part
from autograder.errors import UserError
from autograder.files import digest
from autograder.gradebook.journal import Entry
from autograder.gradebook.marking import mark_entries
from autograder.gradebook.marks import Mark
from autograder.gradebook.rubric import Item, item_entry, score_for
from autograder.marking.groups import Group
from autograder.marking.open_class import OpenClass
from autograder.marking.showing import answer_of, question_listings, whole_notebook
from autograder.marking.site import go_to, hides_names, page, using
from autograder.points import read_points

pages = Blueprint("question", __name__, url_prefix="/class/<id>")
_MOST_COMMENTS_OFFERED = 200
_ALONE = "only:"  # It starts the id of a group that is one student, taken out of theirs.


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
        return waiting or self.group.students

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


def _part(open_class: OpenClass) -> Part:
    return open_class.assignment.parts_by_key.get(request.args.get("question", "")) or abort(
        404, "There is no such question."
    )


def _place(open_class: OpenClass) -> Place:
    part, id = _part(open_class), request.args.get("answer", "")
    if id.startswith(_ALONE) and id.removeprefix(_ALONE) in open_class.grades:
        return Place(open_class, part, Group(id, [id.removeprefix(_ALONE)]))
    group = next((group for group in open_class.groups(part.key) if group.id == id), None)
    return Place(
        open_class,
        part,
        group or abort(409, "This answer is no longer in the class. It may have been handed in again."),
    )


def _next_address(open_class: OpenClass, part: Part, after: str = "") -> str:
    """The next answer that waits and that nobody else has open, or else the next question that has one."""
    groups, id = open_class.groups(part.key), open_class.folder.id
    start = next((place + 1 for place, group in enumerate(groups) if group.id == after), 0)
    for group in groups[start:] + groups[:start]:
        is_free = not open_class.claims.holder(part.key, group.id, g.marker.name)
        if is_free and any(open_class.is_open(student, part.key) for student in group.students):
            open_class.claims.claim(g.marker.name, part.key, group.id)
            return Place(open_class, part, group).address()
    open_class.claims.release(g.marker.name)
    return url_for("question.finished", id=id, question=part.key)


@pages.get("/mark")
def show(id: str) -> str | Response:
    with using(id) as open_class:
        if "answer" not in request.args:
            return redirect(_next_address(open_class, _part(open_class)))
        place = _place(open_class)
        part, group, key = place.part, place.group, place.part.key
        open_class.claims.claim(g.marker.name, key, group.id)
        groups, grades = open_class.groups(key), open_class.grades
        index = next((index for index, each in enumerate(groups) if group.students[0] in each.students), 0)
        answer, mark = answer_of(open_class, part, place.students[0], hides_names()), place.marks[0]
        everyone = [grade.marks.by_key[key] for grade in grades.values() if key in grade.marks.by_key]
        uses = Counter(item.id for each in everyone for item in each.rubric)
        items = open_class.book.rubrics.items(key)
        return page(
            "mark.html",
            assignment=open_class.assignment,
            part=part,
            place=place,
            question=question_listings(open_class.assignment, part),
            answer=answer,
            mark=mark,
            offer=_offer(place, answer.evidence.suggestion(part.points) if answer.evidence else None),
            members=[grades[student] for student in group.students],
            items=[(item, uses[item.id]) for item in items],
            comments=list(dict.fromkeys(each.comment for each in everyone if each.comment))[-_MOST_COMMENTS_OFFERED:],
            holder=open_class.claims.holder(key, group.id, g.marker.name),
            left=open_class.count_open(key),
            position=(index + 1, len(groups)),
            neighbours=[
                Place(open_class, part, groups[(index + step) % len(groups)]).address() for step in (-1, 1) if groups
            ],
            can_undo=bool(open_class.undoable.get(g.marker.name)),
        )


def _offer(place: Place, suggestion: float | None) -> tuple[str, float, str] | None:
    """A mark that one key accepts: what to call it, its score and its comment."""
    mark, points = place.marks[0], place.part.points
    if mark.score is not None:
        return None
    if mark.previous and mark.previous.score is not None and mark.previous.score <= points:
        return "Keep the earlier mark", mark.previous.score, mark.previous.comment
    if suggestion is not None:
        return "Accept the suggestion", suggestion, ""
    others = [place.open_class.grades[student].marks.get(place.part.key) for student in place.group.students]
    if same := next((each for each in others if each.score is not None), None):
        return "As for the same answer", same.score or 0, same.comment
    step = place.open_class.grades[place.students[0]].steps[place.part.step]
    return ("Accept the automatic score", step.score, "") if place.part.kind != "manual" and step.is_open else None


@pages.get("/finished")
def finished(id: str) -> str:
    with using(id) as open_class:
        part = _part(open_class)
        groups, waiting = (
            open_class.groups(part.key),
            [each for each in open_class.assignment.parts if open_class.count_open(each.key)],
        )
        return page(
            "finished.html",
            assignment=open_class.assignment,
            part=part,
            left=open_class.count_open(part.key),
            following=next((each for each in waiting if each.key != part.key), None),
            first=Place(open_class, part, groups[0]).address() if groups else "",
            can_undo=bool(open_class.undoable.get(g.marker.name)),
        )


@pages.get("/notebook")
def notebook(id: str) -> str:
    with using(id) as open_class:
        place = _place(open_class)
        student = place.students[0]
        listings = whole_notebook(place.part, open_class.notebooks(student), hides_names())
        return page(
            "notebook.html",
            assignment=open_class.assignment,
            place=place,
            grade=open_class.grades[student],
            listings=listings,
        )


@pages.post("/mark")
def save(id: str) -> Response:
    with using(id) as open_class:
        place = _place(open_class)
        part, book = place.part, open_class.book
        if request.form.get("version") != place.version:
            who = next((mark.who for mark in place.marks if mark.who), "Somebody")
            abort(409, f"{who} changed this while you had it open, so yours was not saved. Reload to see it.")
        score, items = _score_and_items(place)
        comment = request.form.get("comment", "").replace("\r\n", "\n").strip()
        if "offer" in request.form and not comment:
            comment = request.form.get("offered_comment", "").replace("\r\n", "\n")
        entries = book.rubrics.copies(part.key, items)
        for student, mark in zip(place.students, place.marks, strict=True):
            values: dict[str, object] = {"score": score} if score is not None or mark.score is not None else {}
            values |= {"comment": comment or None} if comment != place.marks[0].comment else {}
            entries += mark_entries(book, student, part.key, [item.id for item in items], **values)
        if not entries:
            raise UserError("Choose a rubric item, or type a score or a comment.")
        numbers = open_class.record(entries, g.marker.name)
        open_class.undoable.setdefault(g.marker.name, []).append((part.key, place.group.id, numbers))
        open_class.refresh()
        if place.group.id.startswith(_ALONE):
            return go_to(url_for("class.student", id=id, student=place.students[0]))
        return go_to(_next_address(open_class, part, after=place.group.id))


def _score_and_items(place: Place) -> tuple[float | None, list[Item]]:
    """A button's score comes first, then the rubric's, then a typed one. With none, a typed mark is taken back."""
    form, points = request.form, place.part.points
    if given := form.get("offer") or form.get("quick"):
        return read_points(given, points), []
    ids = form.getlist("item") + form.getlist("apply")
    if not ids and not form.get("score", "").strip():  # Only the comment has changed.
        ids = form.getlist("had")
    items = place.open_class.book.rubrics.applied(place.part.key, ids)
    if len(items) < len(set(ids)):
        abort(409, "That rubric item has been removed. Reload to see the rubric as it is now.")
    if items:
        return score_for(items, points), items
    return read_points(form["score"], points) if form.get("score", "").strip() else None, []


@pages.post("/undo")
def undo(id: str) -> Response:
    with using(id) as open_class:
        if not (earlier := open_class.undoable.get(g.marker.name)):
            raise UserError("You have given no mark since the site was started, so there is none to undo.")
        key, group, numbers = earlier[-1]
        open_class.record([Entry("undo", numbers)], g.marker.name)
        earlier.pop()
        return go_to(url_for("question.show", id=id, question=key, answer=group))


@pages.post("/rubric")
def change_rubric(id: str) -> Response:
    """Adds an item, or changes or removes one for everybody who has it."""
    with using(id) as open_class:
        place, form = _place(open_class), request.form
        key, item_id = place.part.key, form.get("item") or uuid4().hex[:12]
        if "remove" in form:
            if any(item.id == item_id for grade in open_class.grades.values() for item in grade.marks.get(key).rubric):
                raise UserError("Some answers have this item. Change it, or mark those again first.")
            entry = Entry("item", None, question=key, items=(item_id,))
        else:
            typed, text = form.get("points", "").strip().replace("−", "-"), " ".join(form.get("text", "").split())
            points = read_points(typed.lstrip("+-"), place.part.points)
            if not text:
                raise UserError("Say what the item is for. Students who get it will read that.")
            entry = item_entry(key, Item(item_id, -points if typed.startswith("-") else points, text))
        open_class.record([entry], g.marker.name)
        return go_to(place.address())


@pages.post("/still-open")
def still_open(id: str) -> tuple[str, int]:
    with using(id) as open_class:
        place = _place(open_class)
        open_class.claims.claim(g.marker.name, place.part.key, place.group.id)
        return "", 204
