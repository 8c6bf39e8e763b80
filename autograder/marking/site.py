"""What all of the site's pages share."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from flask import abort, current_app, g, jsonify, redirect, request, url_for
from werkzeug.wrappers import Response as AnyResponse

from autograder.course.course import Course
from autograder.marking.access import Markers
from autograder.marking.answer_view import work_under_review
from autograder.marking.open_class import OpenClass
from autograder.pipeline.decisions import decision_called
from autograder.reports.pages import environment_for

HIDES_NAMES = "hides-names"


@dataclass
class Site:
    course: Course
    classes: dict[str, OpenClass]
    markers: Markers
    notices: dict[str, str] = field(default_factory=dict)  # By marker: what their next page is to say was done.
    downloads: tempfile.TemporaryDirectory[str] = field(default_factory=tempfile.TemporaryDirectory)

    def close(self) -> None:
        for open_class in self.classes.values():
            open_class.close()
        self.downloads.cleanup()


def the_site() -> Site:
    site: Site = current_app.extensions["marking"]
    return site


@contextmanager
def using(id: str) -> Iterator[OpenClass]:
    """Locks and refreshes an assignment's class for the length of a request."""
    open_class = the_site().classes.get(id) or abort(404, f"{id} has not been graded into this folder.")
    with open_class.lock:
        open_class.refresh()
        yield open_class


def hides_names() -> bool:
    return request.cookies.get(HIDES_NAMES) == "1"


def page(template: str, **values: object) -> str:
    problems = [each.updater.problem for each in the_site().classes.values() if each.updater.problem]
    shared = {"url_for": url_for, "marker": g.marker, "hides_names": hides_names(), "problems": problems}
    shared |= {"decision_called": decision_called, "notice": the_site().notices.pop(g.marker.name, "")}
    return environment_for("autograder.marking").get_template(template).render(shared | values)


def class_page(template: str, open_class: OpenClass, **values: object) -> str:
    """Like `page`, with what every page about one assignment may show."""
    shared = {"assignment": open_class.assignment, "book": open_class.book, "grades": open_class.grades}
    shared |= {"work_of": partial(work_under_review, open_class), "can_undo": open_class.undoable.get(g.marker.name)}
    return page(template, **shared, **values)


def is_from_script() -> bool:
    return request.headers.get("Accept") == "application/json"


def go_to(address: str, notice: str = "") -> AnyResponse:
    """Returns the response to a saved form: the next page's address, as JSON for the script or as a redirect."""
    the_site().notices[g.marker.name] = notice
    return jsonify(next=address) if is_from_script() else redirect(address, 303)
