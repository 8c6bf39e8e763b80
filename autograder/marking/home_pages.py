"""The course at a glance, the term's table, and the markers."""

from flask import Blueprint, abort, g, request, url_for
from werkzeug.wrappers import Response

from autograder.marking.site import go_to, page, the_site, using
from autograder.reports.term import GradedAssignment, Term, term_csv, term_rows, weights

pages = Blueprint("home", __name__)


@pages.get("/")
def home() -> str:
    site, counts = the_site(), {}
    for id in site.classes:
        with using(id) as open_class:
            grades = list(open_class.grades.values())
            left = sum(open_class.count_open(part.key) for part in open_class.assignment.parts)
            counts[id] = len(grades), left, len(open_class.book.doubts(grades))
    titles = {id: site.course.entry(id).title for id in site.course.ids}
    titles |= {id: site.classes[id].assignment.spec.title for id in counts}
    title, markers = site.course.settings.title or site.course.root.name, site.markers.everyone
    return page("home.html", title=title, titles=titles, counts=counts, markers=markers, address=request.host_url)


def _term() -> Term:
    term = []
    for id in the_site().classes:
        with using(id) as open_class:
            book = open_class.book
            grades = list(open_class.grades.values())
            term.append(GradedAssignment(book.assignment, grades, book.absent, book.excused_absent, open_class.weight))
    return term


@pages.get("/term")
def term() -> str:
    graded = _term()
    assignments = [each.assignment for each in graded]
    return page("term.html", assignments=assignments, rows=term_rows(graded), weights=weights(graded))


@pages.get("/term.csv")
def term_table() -> Response:
    headers = {"Content-Disposition": "attachment; filename=term.csv"}
    return Response(term_csv(_term()), mimetype="text/csv", headers=headers)


@pages.post("/markers")
def change_markers() -> Response:
    if not g.marker.is_owner:
        abort(403, "Only whoever started the site can do that.")
    markers = the_site().markers
    (markers.remove if "remove" in request.form else markers.add)(request.form.get("name", ""))
    return go_to(url_for("home.home"))
