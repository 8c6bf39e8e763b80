"""One assignment's overview, its students, and the decisions about them."""

from functools import partial

from flask import Blueprint, abort, g, request, url_for
from werkzeug.wrappers import Response

from autograder.gradebook.attempts import History
from autograder.gradebook.events import StudentEvent, WholeComment
from autograder.gradebook.marks import whole_comments
from autograder.gradebook.record import Record
from autograder.marking.answer_view import work_under_review
from autograder.marking.export_pages import FIELD_LABELS
from autograder.marking.open_class import OpenClass
from autograder.marking.site import go_to, page, using
from autograder.marking.updater import regrade
from autograder.pipeline.decisions import (
    DECISIONS,
    About,
    Decision,
    Stale,
    decision_behind,
    decision_events,
    stale_after,
)
from autograder.roster.names import name_keys

pages = Blueprint("class", __name__, url_prefix="/class/<id>")


@pages.get("/")
def overview(id: str) -> str:
    with using(id) as open_class:
        book, results = open_class.book, open_class.results()
        open_class.reservations.release(g.marker.name)
        return page(
            "class.html",
            assignment=book.assignment,
            book=book,
            grades=open_class.grades,
            questions=[(part, open_class.count_open(part.key)) for part in book.assignment.parts],
            doubts=book.doubts(results.grades),
            work_of=partial(work_under_review, open_class),
            labels=FIELD_LABELS,
            warnings=results.other_warnings,
            identical=_identical_notebooks(open_class),
            similar=results.similar if g.marker.is_owner else [],
        )


def _identical_notebooks(open_class: OpenClass) -> list[list[str]]:
    by_work: dict[str, list[str]] = {}
    for submission in open_class.to_mark():
        if submission.own_work:
            by_work.setdefault(submission.own_work, []).append(submission.student)
    return [students for students in by_work.values() if not _are_one_team(open_class, students)]


def _are_one_team(open_class: OpenClass, students: list[str]) -> bool:
    histories = [open_class.book.histories[student] for student in students]
    if any(all(each is first or first in each.teams for each in histories) for first in histories[:5]):
        return True
    # Without a roster: each notebook gives the same names, and enough of them.
    names = [name_keys(each.counted.names.given) for each in histories]
    return not open_class.book.roster and len(set.intersection(*names)) >= len(students)


@pages.get("/student/<student>")
def student(id: str, student: str) -> str:
    with using(id) as open_class:
        book = open_class.book
        history = book.histories.get(student) or abort(
            404, f"{id} has no student {student}. Their id may have changed."
        )
        return page(
            "student.html",
            assignment=book.assignment,
            book=book,
            grade=open_class.grades[student],
            history=history,
            comments=whole_comments(book.record.on_student(history), history.counted.content),
            work_of=partial(work_under_review, open_class),
            decided=_decided(book.record, history),
            can_undo=bool(open_class.undoable.get(g.marker.name)),
            offered=[
                each
                for each in DECISIONS
                if each.about is About.STUDENT or (each.about is About.OWN_WORK and not history.origin.teammate_of)
            ],
        )


def _decided(record: Record, history: History) -> list[tuple[Decision, StudentEvent, str]]:
    """A student's latest decision of each kind but comments, and the subject under which it can be undone."""
    on_attempts = [event for attempt in history.attempts if history.senders for event in record.on_attempt(attempt)]
    events = sorted(record.on_student(history) + on_attempts, key=lambda event: event.number)
    return [
        (decision, event, event.subject.student if decision.stale is Stale.RESULTS else history.student)
        for event in {type(event): event for event in events}.values()
        if event.value is not None and not isinstance(event, WholeComment) and (decision := decision_behind(event))
    ]


@pages.post("/decide")
def decide(id: str) -> Response:
    with using(id) as open_class:
        subject, verb = request.form.get("subject", ""), request.form.get("verb", "")
        value = request.form.get("value", "").strip() or None
        events = decision_events(open_class.book, subject, verb, value, "undo" in request.form, who=g.marker.name)
        open_class.record(events, g.marker.name)
    if stale_after(events) is Stale.RESULTS:  # Outside the lock, since it may have to wait for another run.
        open_class.updater.try_to_run(regrade)
    with using(id) as open_class:
        if request.form.get("back") in open_class.grades:
            return go_to(url_for("class.student", id=id, student=request.form["back"]))
        return go_to(url_for("class.overview", id=id))
