"""One assignment's overview, its students, and the decisions about them."""

from flask import Blueprint, abort, g, request, url_for
from werkzeug.wrappers import Response

from autograder.marking.open_class import OpenClass
from autograder.marking.site import go_to, page, using
from autograder.pipeline.class_results import ClassResults
from autograder.pipeline.deciding import CHANGE_WHAT_COUNTS, decision_entries
from autograder.roster.matcher import name_keys

pages = Blueprint("class", __name__, url_prefix="/class/<id>")


@pages.get("/")
def overview(id: str) -> str:
    with using(id) as open_class:
        book, grades = open_class.book, list(open_class.grades.values())
        open_class.claims.release(g.marker.name)
        results = ClassResults(book, grades, course_warnings=book.assignment.warnings)
        doubts = book.doubts(grades)
        advice = set(map(results.with_advice, doubts))
        return page(
            "class.html",
            assignment=book.assignment,
            book=book,
            grades=open_class.grades,
            questions=[(part, open_class.count_open(part.key)) for part in book.assignment.parts],
            doubts=doubts,
            warnings=[warning for warning in results.warnings if warning not in advice],
            identical=_identical_notebooks(open_class),
        )


def _identical_notebooks(open_class: OpenClass) -> list[list[str]]:
    by_work: dict[str, list[str]] = {}
    for student, summary in open_class.summaries().items():
        if summary.work:
            by_work.setdefault(summary.work, []).append(student)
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
        on_attempts = [entry for attempt in history.attempts for entry in book.decisions.on_attempt(attempt)]
        entries = sorted(
            book.decisions.on_student(history) + (on_attempts if history.senders else []),
            key=lambda entry: entry.number,
        )
        return page(
            "student.html",
            assignment=book.assignment,
            book=book,
            grade=open_class.grades[student],
            history=history,
            decided=[
                entry
                for entry in {each.kind: each for each in entries if not each.question}.values()
                if entry.value is not None
            ],
        )


@pages.post("/decide")
def decide(id: str) -> Response:
    with using(id) as open_class:
        subject, kind = request.form.get("subject", ""), request.form.get("kind", "")
        value = request.form.get("value", "").strip() or None
        open_class.record(
            decision_entries(open_class.book, subject, kind, value, "undo" in request.form), g.marker.name
        )
    if kind in CHANGE_WHAT_COUNTS:  # Outside the lock, since it may have to wait for another run.
        open_class.updater.try_to_run("grade")
    with using(id) as open_class:
        if request.form.get("back") in open_class.grades:
            return go_to(url_for("class.student", id=id, student=request.form["back"]))
        return go_to(url_for("class.overview", id=id))
