"""Marking one question across the class."""

from collections import Counter
from uuid import uuid4

from flask import Blueprint, abort, g, redirect, request, url_for
from werkzeug.wrappers import Response

from autograder.course.assignment import Part
from autograder.errors import UserError
from autograder.gradebook.events import ItemEdit, RubricSlot, Undo
from autograder.marking.answer_view import answer_of, other_variants, question_listings, whole_notebook
from autograder.marking.groups import AnswerGroup
from autograder.marking.mark_form import Place, events_for, offer_for, summary_of
from autograder.marking.open_class import OpenClass, SavedMark
from autograder.marking.site import class_page, go_to, hides_names, using
from autograder.points import read_points
from autograder.text import counted

pages = Blueprint("question", __name__, url_prefix="/class/<id>")
_MOST_COMMENTS_OFFERED = 200
_ALONE = "only:"  # It starts the id of a group that is one student, taken out of theirs.


def _part(open_class: OpenClass) -> Part:
    part = open_class.assignment.parts_by_key.get(request.args.get("question", ""))
    return part or abort(404, "There is no such question.")


def _place(open_class: OpenClass) -> Place:
    part, id = _part(open_class), request.args.get("answer", "")
    if id.startswith(_ALONE) and id.removeprefix(_ALONE) in open_class.grades:
        return Place(open_class, part, AnswerGroup(id, [id.removeprefix(_ALONE)]))
    for group in open_class.groups(part.key):
        if group.id == id:
            return Place(open_class, part, group)
    abort(409, "This answer is no longer in the class. It may have been handed in again.")


def _next_address(open_class: OpenClass, part: Part, after: str = "") -> str:
    """The next answer that waits and that nobody else has open, or else the next question that has one."""
    groups, id = open_class.groups(part.key), open_class.folder.id
    start = next((place + 1 for place, group in enumerate(groups) if group.id == after), 0)
    for group in groups[start:] + groups[:start]:
        is_free = not open_class.reservations.holder(part.key, group.id, g.marker.name)
        if is_free and any(open_class.is_open(student, part.key) for student in group.students):
            open_class.reservations.reserve(g.marker.name, part.key, group.id)
            return Place(open_class, part, group).address()
    open_class.reservations.release(g.marker.name)
    return url_for("question.finished", id=id, question=part.key)


@pages.get("/mark")
def show(id: str) -> str | Response:
    with using(id) as open_class:
        if "answer" not in request.args:
            return redirect(_next_address(open_class, _part(open_class)))
        place = _place(open_class)
        part, group, key = place.part, place.group, place.part.key
        open_class.reservations.reserve(g.marker.name, key, group.id)
        groups, grades = open_class.groups(key), open_class.grades
        index = next((index for index, each in enumerate(groups) if group.students[0] in each.students), 0)
        answer, mark = answer_of(open_class, part, place.students[0], hides_names()), place.marks[0]
        everyone = [grade.marks.by_key[key] for grade in grades.values() if key in grade.marks.by_key]
        uses = Counter(item.id for each in everyone for item in each.rubric)
        suggestion = answer.evidence.suggestion(part.points) if answer.evidence and not answer.caution else None
        neighbours = [groups[(index + step) % len(groups)] for step in (-1, 1) if groups]
        return class_page(
            "mark.html",
            open_class,
            part=part,
            place=place,
            question=question_listings(open_class.assignment, part),
            answer=answer,
            variants=other_variants(open_class, part, group.students, place.students[0], hides_names()),
            mark=mark,
            offer=offer_for(place, suggestion),
            teammates=[grade for grade in grades.values() if grade.teammate_of in group.students],
            members=[grades[student] for student in group.students],
            items=[(item, uses[item.id]) for item in open_class.book.rubrics.items(key)],
            comments=list(dict.fromkeys(each.comment for each in everyone if each.comment))[-_MOST_COMMENTS_OFFERED:],
            holder=open_class.reservations.holder(key, group.id, g.marker.name),
            left=open_class.count_open(key),
            position=(index + 1, len(groups)),
            neighbours=[Place(open_class, part, each).address() for each in neighbours],
        )


@pages.get("/finished")
def finished(id: str) -> str:
    with using(id) as open_class:
        part = _part(open_class)
        groups, left = open_class.groups(part.key), open_class.count_open(part.key)
        others = (each for each in open_class.assignment.parts if each.key != part.key)
        following = next((each for each in others if open_class.count_open(each.key)), None)
        first = Place(open_class, part, groups[0]).address() if groups else ""
        return class_page("finished.html", open_class, part=part, left=left, following=following, first=first)


@pages.get("/notebook")
def notebook(id: str) -> str:
    with using(id) as open_class:
        place = _place(open_class)
        student = place.students[0]
        listings = whole_notebook(place.part, open_class.book.notebooks(student), hides_names())
        return class_page("notebook.html", open_class, place=place, grade=open_class.grades[student], listings=listings)


@pages.post("/mark")
def save(id: str) -> Response:
    with using(id) as open_class:
        place = _place(open_class)
        if request.form.get("version") != place.version:
            who = next((mark.who for mark in place.marks if mark.who), "")
            cause = f"{who} changed this" if who else "This answer or its comment changed"
            abort(409, f"{cause} while you had it open. Reload to see it.")
        events = events_for(place, request.form)
        numbers = open_class.record(events, g.marker.name)
        saved = SavedMark(place.part.key, place.group.id, place.students, numbers, summary_of(events))
        open_class.undoable.setdefault(g.marker.name, []).append(saved)
        open_class.refresh()
        notice = f"Saved {_described(open_class, saved)}."
        if "only-comment" in request.form:
            return go_to(place.address(), notice)
        if place.group.id.startswith(_ALONE):
            return go_to(url_for("class.student", id=id, student=place.students[0]), notice)
        return go_to(_next_address(open_class, place.part, after=place.group.id), notice)


def _described(open_class: OpenClass, saved: SavedMark) -> str:
    first, *others = saved.students
    grade = None if hides_names() else open_class.grades.get(first)
    more = f" and {len(others)} more" if others else ""
    whom = grade.label + more if grade else counted(1 + len(others), "student")
    return f"{saved.summary} for {whom}"


@pages.post("/undo")
def undo(id: str) -> Response:
    with using(id) as open_class:
        if not (earlier := open_class.undoable.get(g.marker.name)):
            raise UserError("You have given no mark since the site was started, so there is none to undo.")
        saved = earlier.pop()
        if who := open_class.book.record.who_marked_since(saved.numbers):
            raise UserError(f"{who} has since changed your last mark, so it was left. Undo again for the one before.")
        open_class.record([Undo(saved.numbers)], g.marker.name)
        address = url_for("question.show", id=id, question=saved.key, answer=saved.group)
        return go_to(address, f"Took back {_described(open_class, saved)}.")


@pages.post("/rubric")
def change_rubric(id: str) -> Response:
    """Adds an item, or changes or removes one for everybody who has it."""
    with using(id) as open_class:
        place, form = _place(open_class), request.form
        key, item_id = place.part.key, form.get("item") or uuid4().hex[:12]
        old = next(iter(open_class.book.rubrics.applied(key, [item_id])), None)
        if old and old.version != form.get("seen"):
            abort(409, "That rubric item was changed while you had this open. Reload to see it.")
        is_used = any(old in grade.marks.get(key).rubric for grade in open_class.grades.values())
        if "remove" in form:
            if is_used:
                raise UserError("Some answers have this item. Change it, or mark those again first.")
            value = None
        else:
            typed, text = form.get("points", "").strip().replace("−", "-"), " ".join(form.get("text", "").split())
            points = read_points(typed.lstrip("+-"), place.part.points)
            if not text:
                raise UserError("Say what the item is for. Students who get it will read that.")
            points = -points if typed.startswith("-") and points else points
            if old and is_used and (old.points < 0) != (points < 0):
                raise UserError(
                    "Some answers have this item, so it cannot change between giving and taking off points."
                )
            value = points, text
        open_class.record([ItemEdit(RubricSlot(key, (item_id,)), value)], g.marker.name)
        return go_to(place.address())


@pages.post("/still-open")
def still_open(id: str) -> tuple[str, int]:
    with using(id) as open_class:
        place = _place(open_class)
        open_class.reservations.reserve(g.marker.name, place.part.key, place.group.id)
        return "", 204
