"""Downloads files from GitHub and Google Drive, following no redirect that leaves the service."""

import math
import os
import re
import ssl
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn, Self
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import truststore
from urllib3 import BaseHTTPResponse, HTTPHeaderDict, PoolManager, ProxyManager, Retry, make_headers
from urllib3.exceptions import HTTPError
from urllib3.util import parse_url

from autograder.errors import Unreadable
from autograder.files import MAX_FILE_BYTES, MB
from autograder.intake.links import DRIVE, GITHUB, RemoteFile, origins_of

TIMEOUT_SECONDS = 30
MAX_WAIT_SECONDS = 90.0  # For each service, from the first pause that it asks for.
_MOST_REDIRECTS = 5
_ERROR_PAGE_BYTES = 200_000
_GO_ON = "Grading the same download again goes on from here."
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|script|meta|!--)", re.IGNORECASE)
_DRIVE_QUOTA = re.compile(rb"Too\s+many\s+users\s+have\s+viewed\s+or\s+downloaded|Quota exceeded", re.IGNORECASE)
_THROTTLED = (
    "was not fetched yet: Google Drive limits downloads, and refuses this one for now. That is not the student's "
    f"doing, and can last a day. {_GO_ON}"
)
_NOT_THERE = {
    GITHUB: f"could not be fetched: it is private or does not exist. {_GO_ON}",
    DRIVE: "could not be fetched: Google did not give the file, so it is probably not shared. Ask the student to "
    f'share it with "Anyone with the link". {_GO_ON}',
}


class _NotFound(Unreadable):
    """The service has no such file for us at this URL, though it may at another."""


class _RateLimited(Exception):
    """The service asks for a longer pause than we will wait."""


@dataclass
class _Response:
    status: int
    headers: HTTPHeaderDict
    body: bytes

    @property
    def is_page(self) -> bool:
        return self.headers.get("Content-Type", "").lower().startswith("text/html") or bool(_WEB_PAGE.match(self.body))


class _WaitBudget:
    """How long a run may wait for one service. Once it is spent, the service gets no more requests."""

    def __init__(self) -> None:
        self.is_spent = threading.Event()
        self.seconds_asked = 0.0
        self._lock, self._waited, self._resume_at = threading.Lock(), 0.0, 0.0

    def wait(self, seconds: float) -> None:
        with self._lock:  # Pauses that overlap count once.
            start = max(time.monotonic(), self._resume_at)
            self._resume_at = max(start, time.monotonic() + seconds)
            self._waited += self._resume_at - start
        if self._waited > MAX_WAIT_SECONDS or self.is_spent.wait(seconds):
            self.give_up(seconds)

    def give_up(self, seconds: float) -> NoReturn:
        self.seconds_asked = max(self.seconds_asked, seconds)
        self.is_spent.set()
        raise _RateLimited


class _Retry(Retry):
    """urllib3's retries, sleeping on a budget that all threads share and that Ctrl+C can end."""

    RETRY_AFTER_STATUS_CODES = frozenset([403, 429, 503])  # GitHub also uses 403.

    def __init__(self, budget: _WaitBudget, **options: Any) -> None:
        super().__init__(**options)
        self.budget = budget

    def new(self, **options: Any) -> Self:
        return super().new(budget=self.budget, **options)

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        self.budget.wait((self.get_retry_after(response) if response else None) or self.get_backoff_time())


class Downloader:
    """Downloads the links of one run. Its threads share it, so that a rate limit met by one stops all."""

    def __init__(self) -> None:
        self._budgets = {GITHUB: _WaitBudget(), DRIVE: _WaitBudget()}
        self._token = _github_token()
        self._tls = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    def stop(self) -> None:
        """Wakes the threads that are waiting to retry, so that Ctrl+C need not wait for them."""
        for budget in self._budgets.values():
            budget.is_spent.set()

    def download(self, remote: RemoteFile) -> tuple[str, bytes]:
        """Returns the first of the file's URLs that answers, and the content. Raises Unreadable if none does."""
        service, (*earlier, last) = remote.service, remote.urls
        try:
            for url in earlier:
                with suppress(_NotFound):
                    return url, self._content_at(service, url)
            return last, self._content_at(service, last)
        except _RateLimited:
            minutes = math.ceil(min(self._budgets[service].seconds_asked, 24 * 3600) / 60)
        when = f"about {minutes} minutes" if minutes > 1 else "a minute"
        advice = " A token in GITHUB_TOKEN may raise the limit." if service == GITHUB and not self._token else ""
        raise Unreadable(f"was not fetched yet: {service} limits downloads, and asks to wait {when}. {_GO_ON}{advice}")

    def _content_at(self, service: str, url: str) -> bytes:
        token = self._token if service == GITHUB else ""
        response = self._follow_redirects(service, url, token)
        if token and response.status in (401, 403, 404):  # With an expired token, even public files are refused.
            response = self._follow_redirects(service, url, "")
        if service == DRIVE and (response.status != 200 or response.is_page) and _DRIVE_QUOTA.search(response.body):
            raise Unreadable(_THROTTLED)  # The limit may be this file's alone, so the other links are still tried.
        if response.status in (401, 403, 404):
            raise _NotFound(_NOT_THERE[service])
        if response.status != 200:
            raise Unreadable(f"could not be fetched: {service} answered {response.status}. {_GO_ON}")
        if response.is_page:
            if service == DRIVE:
                raise _NotFound(_NOT_THERE[DRIVE])
            raise Unreadable(f"gave a web page, and not a notebook or code. {_GO_ON}")
        if not response.body:
            raise Unreadable(f"gave an empty file. {_GO_ON}")
        if len(response.body) > MAX_FILE_BYTES:
            raise Unreadable(f"is larger than the limit of {MAX_FILE_BYTES // MB} MB.")
        return response.body

    def _follow_redirects(self, service: str, url: str, token: str) -> _Response:
        """Returns the final response. urllib3 is not left to follow redirects, since it would go to any host."""
        first_origin = _origin(service, url)
        for _ in range(_MOST_REDIRECTS + 1):
            if _origin(service, url) != first_origin:
                token = ""
            response = self._get(url, token, self._budgets[service])
            if response.status not in (301, 302, 303, 307, 308):
                return response
            try:
                url = urljoin(url, response.headers.get("Location", ""))
            except ValueError:
                break
        raise Unreadable(f"could not be fetched: its redirects lead nowhere. {_GO_ON}")

    def _get(self, url: str, token: str, budget: _WaitBudget) -> _Response:
        """Returns the response to a GET, with at most one byte more than the size limit."""
        if budget.is_spent.is_set():
            raise _RateLimited
        retries = _Retry(budget, total=10, connect=False, read=False, other=0, status_forcelist=[429], backoff_factor=5)
        # Drive's page about its limit is known by its English words.
        headers = {"Accept-Language": "en"} | ({"Authorization": f"Bearer {token}"} if token else {})
        try:
            with (
                _pool_for(url, ssl_context=self._tls, timeout=TIMEOUT_SECONDS, retries=retries) as pool,
                pool.request("GET", url, headers=headers, redirect=False, preload_content=False) as response,
            ):
                body = response.read(MAX_FILE_BYTES + 1 if response.status == 200 else _ERROR_PAGE_BYTES)
        except (HTTPError, OSError, ValueError) as error:
            raise Unreadable(f"could not be fetched ({_cause(error)}). {_GO_ON}") from None
        if response.status == 403 and response.headers.get("X-RateLimit-Remaining") == "0":  # GitHub's hourly limit.
            reset = response.headers.get("X-RateLimit-Reset", "")
            budget.give_up(int(reset) - time.time() if reset.isdecimal() else 0)
        return _Response(response.status, response.headers, body)


def _pool_for(url: str, **options: Any) -> PoolManager:
    """Returns a connection pool that goes through the system's proxy for this URL, if there is one."""
    parts = urlsplit(url)
    if not (setting := getproxies().get(parts.scheme)) or proxy_bypass(parts.netloc):
        return PoolManager(**options)
    proxy = parse_url(setting if "://" in setting else f"http://{setting}")
    login = make_headers(proxy_basic_auth=proxy.auth and unquote(proxy.auth))
    return ProxyManager(proxy._replace(auth=None).url, proxy_headers=login, **options)


def _cause(error: BaseException) -> BaseException:
    """Returns the system's own error, such as "Connection refused", from under urllib3's wrappers."""
    return _cause(error.__cause__) if error.__cause__ else error


def _origin(service: str, url: str) -> str:
    """Returns the one of the service's origins that a URL is on. Raises Unreadable for any other URL."""
    for origin in origins_of(service):
        if url.startswith(f"{origin}/"):
            return origin
    if service == DRIVE and urlsplit(url).path.lower().endswith(("login", "signin", "identifier")):
        raise Unreadable(_NOT_THERE[DRIVE])
    if service == DRIVE and urlsplit(url).path.startswith("/sorry"):  # Google's page for unusual traffic.
        raise Unreadable(_THROTTLED)
    advice = " It may not be shared." if service == DRIVE else ""
    raise Unreadable(f"leads away from {service}, so it was not fetched.{advice}")


def _github_token() -> str:
    for variable in ("GITHUB_TOKEN", "GH_TOKEN"):
        token = os.environ.get(variable, "").strip()
        if re.fullmatch(r"[!-~]+", token):  # Anything else is no token, and would be quoted in http.client's error.
            return token
    return ""
