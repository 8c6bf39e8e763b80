"""Downloads files from GitHub and Google Drive, following no redirect that leaves the service."""

import math
import os
import re
import ssl
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPException
from urllib.parse import urljoin, urlsplit

import truststore

from autograder.errors import Unreadable
from autograder.files import MAX_FILE_BYTES, MB
from autograder.intake.link_targets import DRIVE, GITHUB, Target, origins_of
from autograder.intake.rate_limits import RateLimit, pause_asked

TIMEOUT_SECONDS = 30
_MOST_REDIRECTS = 5
_GO_ON = "Grading the same download again goes on from here."
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|script|meta|!--)", re.IGNORECASE)
_NOT_THERE = {
    GITHUB: f"could not be fetched: it is private or does not exist. {_GO_ON}",
    DRIVE: "could not be fetched: Google did not give the file, so it is probably not shared. Ask the student to "
    f'share it with "Anyone with the link". {_GO_ON}',
}


class _NotThere(Unreadable):
    """The service has no such file for us at this address, though it may at another."""


@dataclass
class _Answer:
    status: int
    headers: Message
    body: bytes


class Downloader:
    """Shared by the threads of one run, so that a rate limit met by one holds back all."""

    def __init__(self) -> None:
        self._limits = {GITHUB: RateLimit(), DRIVE: RateLimit()}
        self._token = _github_token()
        # Without urllib's handlers for redirects and errors, every answer comes back to us as it is.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.ProxyHandler())
        self._opener.add_handler(urllib.request.UnknownHandler())
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)))

    def stop(self) -> None:
        """Wake the threads that wait, so that Ctrl+C need not wait for them."""
        for limit in self._limits.values():
            limit.stop()

    def download(self, target: Target) -> tuple[str, bytes]:
        """The first of the target's addresses that has a file, and that file."""
        *earlier, last = target.addresses
        for address in earlier:
            with suppress(_NotThere):
                return address, self._file_at(target.service, address)
        return last, self._file_at(target.service, last)

    def _file_at(self, service: str, address: str) -> bytes:
        token = self._token if service == GITHUB else ""
        answer = self._follow(service, address, token)
        if token and answer.status in (401, 403, 404):  # With an expired token, even public files are refused.
            answer = self._follow(service, address, "")
        if answer.status in (401, 403, 404):
            raise _NotThere(_NOT_THERE[service])
        if answer.status != 200:
            raise Unreadable(f"could not be fetched: {service} answered {answer.status}. {_GO_ON}")
        if answer.headers.get_content_type() == "text/html" or _WEB_PAGE.match(answer.body):
            if service == DRIVE:
                raise _NotThere(_NOT_THERE[DRIVE])
            raise Unreadable(f"gave a web page, and not a notebook or code. {_GO_ON}")
        if not answer.body:
            raise Unreadable(f"gave an empty file. {_GO_ON}")
        return answer.body

    def _follow(self, service: str, address: str, token: str) -> _Answer:
        first_origin = _origin(service, address)
        for _ in range(_MOST_REDIRECTS + 1):
            origin = _origin(service, address)
            if origin != first_origin:
                token = ""
            answer = self._ask_in_turn(service, address, token)
            if answer.status not in (301, 302, 303, 307, 308):
                return answer
            try:
                address = urljoin(address, answer.headers.get("Location", ""))
            except ValueError:
                break
        raise Unreadable(f"could not be fetched: its redirects lead nowhere. {_GO_ON}")

    def _ask_in_turn(self, service: str, address: str, token: str) -> _Answer:
        limit = self._limits[service]
        while limit.wait():
            answer = self._ask(address, token)
            seconds = pause_asked(answer.status, answer.headers)
            if seconds is not None:
                limit.pause(seconds)
            if seconds is None or answer.status not in (403, 429, 503):
                return answer
        minutes = math.ceil(min(limit.seconds_left, 24 * 3600) / 60)
        when = f"about {minutes} minutes" if minutes > 1 else "a minute"
        advice = " A token in GITHUB_TOKEN may raise the limit." if service == GITHUB and not self._token else ""
        raise Unreadable(f"was not fetched yet: {service} limits downloads, and asks to wait {when}. {_GO_ON}{advice}")

    def _ask(self, address: str, token: str) -> _Answer:
        request = urllib.request.Request(address, headers={"Authorization": f"Bearer {token}"} if token else {})
        try:
            with self._opener.open(request, timeout=TIMEOUT_SECONDS) as response:
                if response.status != 200:
                    return _Answer(response.status, response.headers, b"")
                body = response.read(MAX_FILE_BYTES + 1)
                is_cut_off = bool(response.length)
        except (OSError, HTTPException, ValueError) as error:
            raise Unreadable(f"could not be fetched ({getattr(error, 'reason', error)}). {_GO_ON}") from None
        if len(body) > MAX_FILE_BYTES:
            raise Unreadable(f"is larger than the limit of {MAX_FILE_BYTES // MB} MB.")
        if is_cut_off:
            raise Unreadable(f"could not be fetched whole. {_GO_ON}")
        return _Answer(200, response.headers, body)


def _origin(service: str, address: str) -> str:
    """Which of the service's origins an address is on. Any other address is refused."""
    for origin in origins_of(service):
        if address.startswith(f"{origin}/"):
            return origin
    if service == DRIVE and urlsplit(address).path.lower().endswith(("login", "signin", "identifier")):
        raise Unreadable(_NOT_THERE[DRIVE])
    advice = " It may not be shared." if service == DRIVE else ""
    raise Unreadable(f"leads away from {service}, so it was not fetched.{advice}")


def _github_token() -> str:
    for variable in ("GITHUB_TOKEN", "GH_TOKEN"):
        token = os.environ.get(variable, "").strip()
        if re.fullmatch(r"[!-~]+", token):  # Anything else is no token, and would be quoted in http.client's error.
            return token
    return ""
