"""Who may use the site: each marker's link, and the guard that admits only their requests."""

import ipaddress
import json
import secrets
import socket
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from flask import Flask, Response, abort, g, request

from autograder.errors import UserError
from autograder.files import digest, printable, write_whole
from autograder.gradebook.journal import user_name


@dataclass(frozen=True)
class Marker:
    name: str
    token: str
    is_owner: bool

    @property
    def form_token(self) -> str:
        """The CSRF token for this marker's forms."""
        return digest("form", self.token)


class Markers:
    """The markers and their tokens, which are kept from one start to the next. The first marker owns the site."""

    def __init__(self, root: Path) -> None:
        folder = root / "results" / ".markers"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(folder / ".gitignore", "*\n")
        self._path, self._lock = folder / "tokens.json", FileLock(folder / ".lock")
        with self._lock:
            if not self._tokens():
                self.add(user_name())

    def _tokens(self) -> dict[str, str]:
        """Reads the file each time, since another running site may have withdrawn a link."""
        try:
            return dict(json.loads(self._path.read_bytes())) if self._path.exists() else {}
        except (ValueError, TypeError):
            raise UserError(f"{self._path} is damaged. Delete it, and everybody gets a new link.") from None

    @property
    def everyone(self) -> list[Marker]:
        return [Marker(name, token, place == 0) for place, (name, token) in enumerate(self._tokens().items())]

    def with_token(self, token: str) -> Marker | None:
        fitting = (each for each in self.everyone if secrets.compare_digest(each.token.encode(), token.encode()))
        return next(fitting, None)

    def add(self, name: str) -> None:
        name = printable(" ".join(name.split()))[:60]
        with self._lock:
            if not name or name.casefold() in map(str.casefold, self._tokens()):
                raise UserError("Give a name that no other marker has.")
            write_whole(self._path, json.dumps(self._tokens() | {name: secrets.token_urlsafe(24)}))

    def remove(self, name: str) -> None:
        with self._lock:
            kept = {each.name: each.token for each in self.everyone if each.is_owner or each.name != name}
            write_whole(self._path, json.dumps(kept))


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
    """Whether a Host header names this machine. Any other name could be a DNS rebinding attack."""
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
