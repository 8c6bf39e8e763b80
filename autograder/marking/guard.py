"""Lets through only a marker's own requests."""

import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, request

from autograder.marking.markers import Markers

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_NO_TOKEN = "Open the link that `autograder mark` printed, or the one that you were sent."


def guard(app: Flask, markers: Markers, host: str) -> None:
    # Cookies ignore ports, so each output folder has one of its own.
    cookie = f"marker-{markers.everyone[0].form_token[:8]}"

    @app.before_request
    def admit() -> None:
        if not _is_ours(request.headers.get("Host", ""), host):
            abort(403, "This site does not answer to that address.")
        marker = markers.with_token(request.args.get("token") or request.cookies.get(cookie, ""))
        if marker is None:
            abort(403, _NO_TOKEN)
        if request.method not in ("GET", "HEAD"):
            is_own_page = request.headers.get("Origin", f"://{request.host}").partition("://")[2] == request.host
            sent = request.form.get("form_token", "")
            if not is_own_page or not secrets.compare_digest(sent.encode(), marker.form_token.encode()):
                abort(403, "That request did not come from one of this site's pages. Reload the page.")
        g.marker = marker

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if "token" in request.args and "marker" in g:
            response.set_cookie(cookie, g.marker.token, httponly=True, samesite="Lax")
        return response


def _is_ours(header: str, host: str) -> bool:
    """Another site can point a name of its own at this machine, but it cannot have a bare address."""
    try:
        name = urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return False
    if name in ("127.0.0.1", "localhost", "::1", host.lower()):
        return True
    return host in ("0.0.0.0", "::") and (name == socket.gethostname().lower() or _is_address(name))


def _is_address(name: str) -> bool:
    try:
        return bool(ipaddress.ip_address(name))
    except ValueError:
        return False
