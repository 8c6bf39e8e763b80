"""Holds back every fetching thread for as long as a service asks, up to a limit."""

import threading
import time
from email.message import Message
from email.utils import mktime_tz, parsedate_tz

MAX_WAIT_SECONDS = 90.0  # For each service, over a whole run.
SHORTEST_PAUSE_SECONDS = 1.0  # So that "Retry-After: 0" for ever also uses up the wait.
_UNSTATED_PAUSE_SECONDS = 60.0


def pause_asked(status: int, headers: Message) -> float | None:
    """The seconds to let pass before the next request. A good answer may ask too, if it was the last one allowed."""
    now = _moment(headers.get("Date", "")) or time.time()  # The server's clock, since ours may be wrong.
    retry_after = headers.get("Retry-After", "").strip()
    if status >= 400 and retry_after.isdecimal():
        return float(retry_after)
    if status >= 400 and (moment := _moment(retry_after)):
        return moment - now
    if headers.get("X-RateLimit-Remaining", "").strip() == "0":
        reset = headers.get("X-RateLimit-Reset", "").strip()
        return float(reset) - now if reset.isdecimal() else _UNSTATED_PAUSE_SECONDS
    return _UNSTATED_PAUSE_SECONDS if status == 429 else None


def _moment(date: str) -> float | None:
    try:
        fields = parsedate_tz(date)
        return mktime_tz(fields) if fields else None
    except (ValueError, OverflowError):
        return None


class RateLimit:
    """One service's pauses. Once they would add up to more than the limit, it gets no more requests."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._resume_at = 0.0
        self._waited = 0.0

    def pause(self, seconds: float) -> None:
        with self._lock:
            now = time.monotonic()
            resume_at = max(self._resume_at, now + max(seconds, SHORTEST_PAUSE_SECONDS))
            self._waited += resume_at - max(self._resume_at, now)  # Pauses that overlap count once.
            self._resume_at = resume_at
            if self._waited > MAX_WAIT_SECONDS:
                self.stop()

    def stop(self) -> None:
        self._stopped.set()

    def wait(self) -> bool:
        """Wait out any pause, and say whether a request may be made."""
        while not self._stopped.is_set() and self.seconds_left > 0:
            self._stopped.wait(min(self.seconds_left, MAX_WAIT_SECONDS))
        return not self._stopped.is_set()

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._resume_at - time.monotonic())
