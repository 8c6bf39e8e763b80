"""The class report and the students' feedback pages. Each is made on request, so it has the marks just given."""

from flask import Blueprint, Response, abort, g, url_for

from autograder.marking.site import using
from autograder.pipeline.update import report_html
from autograder.reports.class_report import Addresses
from autograder.reports.feedback import feedback_page
from autograder.reports.pages import render_page

pages = Blueprint("report", __name__)


@pages.get("/class/<id>/report")
def report(id: str) -> str:
    addresses = Addresses(
        lambda student, notebook: url_for("report.feedback", id=id, student=student, notebook=notebook),
        url_for("class.overview", id=id),
        url_for("report.script"),
    )
    with using(id) as open_class:
        return report_html(open_class.results(), addresses, g.marker.is_owner)


@pages.get("/report.js")
def script() -> Response:
    """The script that the report has inline on disk, which the site's content security policy would block."""
    return Response(render_page("report.js"), mimetype="text/javascript")


@pages.get("/class/<id>/student/<student>/feedback/<notebook>")
def feedback(id: str, student: str, notebook: str) -> str:
    with using(id) as open_class:
        assignment, grade = open_class.assignment, open_class.grades.get(student)
        if grade is None or notebook not in [each.name for each in assignment.notebooks]:
            abort(404, f"{id} has no such feedback page. The student's id may have changed.")
        result = open_class.book.submission(student).result or abort(404, f"{student} has not been graded yet.")
        notebooks = open_class.book.notebooks(student)
        return feedback_page(assignment, notebook, grade, notebooks, result.status == "unreadable")
