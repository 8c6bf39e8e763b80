import html
import re

import pytest

from autograder.marking.server import make_app, make_site
from autograder.pipeline.review import graded_assignments
from tests.pipeline.conftest import instructor, nbgrader_is_imported  # noqa: F401


class Visitor:
    """A marker with a browser that runs no script."""

    def __init__(self, app, marker, id):
        self.client, self.marker, self.base = app.test_client(), marker, f"/class/{id}"
        self.get(f"/?token={marker.token}")

    def get(self, address):
        return self._keep(self.client.get(address, follow_redirects=True))

    def open(self, question, notebook="bulls_cows"):
        return self.get(f"{self.base}/mark?question={notebook}/{question}")

    def post(self, address, status=200, **fields):
        fields["form_token"] = self.marker.form_token
        return self._keep(self.client.post(address, data=fields, follow_redirects=True), status)

    def give(self, status=200, **fields):
        """Marks the answer that is open."""
        action, version = re.search(
            r'(?s)action="([^"]+)" id="mark".*?name="version" value="(\w+)"', self.last_form
        ).groups()
        ticked = re.findall(r'type="checkbox" name="item" value="(\w+)"[^>]* checked', self.last_form)
        typed = re.search(r'name="score" value="([^"]*)"', self.last_form)[1]
        as_shown = {"version": version, "item": ticked, "score": typed, "seen": self._seen()}
        return self.post(html.unescape(action), status, **as_shown | fields)

    def _seen(self):
        return re.findall(r'name="seen" value="(\w+)"', self.last_form)

    @property
    def items(self):
        return re.findall(r'name="apply" value="(\w+)"', self.last_form)

    def change_rubric(self, status=200, **fields):
        action = re.search(r'action="([^"]+/rubric[^"]+)"', self.last_form)[1]
        seen = dict(zip(self.items, self._seen(), strict=False)).get(fields.get("item"), "")
        return self.post(html.unescape(action), status, seen=seen, **fields)

    def _keep(self, response, status=200):
        assert response.status_code == status, response.text[-800:]
        if 'id="mark"' in response.text:
            self.last_form = response.text
        return response.text


@pytest.fixture
def visit():
    """Opens the site on an output folder, and gives a visitor for each name."""
    sites = []

    def visit(out, *names, id="bulls_cows"):
        sites.append(site := make_site(graded_assignments(out, None)))
        for open_class in site.classes.values():
            open_class.updater.update_soon = lambda: None  # The browser test covers that.
        for name in names:
            site.markers.add(name)
        app = make_app(site, "127.0.0.1")
        return [Visitor(app, marker, id) for marker in site.markers.everyone]

    yield visit
    for site in sites:
        site.close()
