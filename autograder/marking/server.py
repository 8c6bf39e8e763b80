"""Puts the site together, and serves it."""

import logging
import mimetypes
import signal
import socket
import threading
import webbrowser
from contextlib import closing, suppress

from flask import Flask, g, jsonify, make_response, request, url_for
from waitress.server import create_server
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from autograder.course.course import Course
from autograder.errors import UserError
from autograder.files import MAX_FILE_BYTES
from autograder.gradebook.folder import OutputFolder
from autograder.marking import class_pages, export_pages, home_pages, question_pages, report_pages, similar_pages
from autograder.marking.access import Markers, guard
from autograder.marking.open_class import OpenClass
from autograder.marking.site import Site, is_from_script, page, the_site
from autograder.pipeline.update import Watcher
from autograder.reports.class_report import MARKING_PORT


def make_site(graded: list[tuple[Course, OutputFolder]]) -> Site:
    course, first = graded[0]
    in_order = sorted(graded, key=lambda each: [*course.ids, each[1].id].index(each[1].id))
    return Site(course, {folder.id: OpenClass(own, folder) for own, folder in in_order}, Markers(first.root))


def make_app(site: Site, host: str) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which no browser runs as a module.
    app = Flask("autograder.marking")
    app.config["MAX_CONTENT_LENGTH"] = MAX_FILE_BYTES
    app.extensions["marking"] = site
    guard(app, site.markers, host)
    for module in (home_pages, class_pages, question_pages, export_pages, report_pages, similar_pages):
        app.register_blueprint(module.pages)
    app.register_error_handler(HTTPException, lambda error: _refusal(error.description, error.code))
    app.register_error_handler(UserError, lambda error: _refusal(str(error), 400))
    app.register_error_handler(OSError, lambda error: _refusal(f"{error.filename}: {error.strerror}.", 500))
    return app


def _refusal(text: str, status: int) -> Response:
    if is_from_script():
        return make_response(jsonify(error=text), status)
    if "marker" not in g:
        return Response(text, status, mimetype="text/plain")
    id = (request.view_args or {}).get("id")
    back = url_for("class.overview", id=id) if id in the_site().classes else ""
    return make_response(page("refusal.html", text=text, back=back), status)


def serve(
    graded: list[tuple[Course, OutputFolder]], host: str, port: int | None, opens_browser: bool, watcher: Watcher
) -> None:
    """Serves until interrupted, and then brings the pages and gradebook.db up to date."""
    listener = _listen(host, port)
    with closing(make_site(graded)) as site:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(make_app(site, host), sockets=[listener], threads=8)
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        link = f"http://{name}:{listener.getsockname()[1]}/?token={site.markers.everyone[0].token}"
        print(
            f"Mark at {link}\nEach mark is saved as you give it. Press Ctrl-C here when you have finished.", flush=True
        )
        threading.Thread(target=_read_ahead, args=[site], daemon=True).start()
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.run()
        listener.close()
    for open_class in site.classes.values():
        if open_class.updater.problem:
            raise UserError(f"The marks are saved, but the pages are not up to date: {open_class.updater.problem}")
        open_class.list_changes(watcher)
    print("The grades, the feedback and gradebook.db are up to date.")


def _listen(host: str, port: int | None) -> socket.socket:
    """Opens the socket, on the port that the class report links to unless that is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, MARKING_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise UserError(f"Cannot listen on {host}, port {port or 0}: {error.strerror}.") from None


def _read_ahead(site: Site) -> None:
    for open_class in site.classes.values():
        with open_class.lock, suppress(UserError, OSError):  # The first request will meet the same error.
            open_class.refresh()
            open_class.updater.update_soon()  # The last start may have been killed.
