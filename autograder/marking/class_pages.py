"""One assignment's overview, its students, and the decisions about them."""

from flask import Blueprint, abort, g, request, url_for
from werkzeug.wrappers import Response

from autograder.gradebook.attempts import History
from autograder.gradebook.events import StudentEvent, WholeComment
from autograder.gradebook.marks import whole_comments
from autograder.gradebook.record import Record
from autograder.marking.export_pages import FIELD_LABELS
from autograder.marking.open_class import OpenClass
from autograder.marking.site import class_page, go_to, using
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
from autograder.similarity.sources import teams_in

pages = Blueprint("class", __name__, url_prefix="/class/<id>")


@pages.get("/")
def overview(id: str) -> str:
    with using(id) as open_class:
        book, results = open_class.book, open_class.results()
        open_class.reservations.release(g.marker.name)
        return class_page(
            "class.html",
            open_class,
            questions=[(part, open_class.count_open(part.key)) for part in book.assignment.parts],
            doubts=book.doubts(results.grades),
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
    teams = teams_in(open_class.book)
    return [students for students in by_work.values() if len({teams[student] for student in students}) > 1]


@pages.get("/student/<student>")
def student(id: str, student: str) -> str:
    with using(id) as open_class:
        book = open_class.book
        if (history := book.histories.get(student)) is None:
            abort(404, f"{id} has no student {student}. Their id may have changed.")
        abouts = [About.STUDENT] if history.origin.teammate_of else [About.STUDENT, About.OWN_WORK]
        return class_page(
            "student.html",
            open_class,
            grade=open_class.grades[student],
            history=history,
            comments=whole_comments(book.record.on_student(history), history.counted.content),
            decided=_decided(book.record, history),
            offered=[each for each in DECISIONS if each.about in abouts],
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
