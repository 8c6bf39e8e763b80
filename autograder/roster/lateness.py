"""How late a submission is, and what that costs. It is worked out on every run, so a new due date counts at once."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from autograder.course.course import Course
from autograder.platforms.base import Origin
from autograder.text import counted
from autograder.words import name_key


@dataclass
class Lateness:
    """`percent` is of the assignment's points. `submitted_at` is in UTC, or "" if unknown."""

    submitted_at: str = ""
    days: int = 0
    percent: float = 0
    note: str = ""
    seconds: float = 0
    is_unsettled: bool = False  # The platform says that it is late, but not by how much.


class Deadlines:
    def __init__(self, course: Course, id: str) -> None:
        """An nbgrader course has dates in its gradebook, which count unless course.toml gives others."""
        settings, format = course.settings, course.format_of(id)
        self._late, self._entry = settings.late, course.entry(id)
        self._recorded = format.recorded_due_dates(id)
        self._plugin = None if self._late.percent_per_day else format.late_plugin()
        self._zone = ZoneInfo(settings.time_zone or "UTC")
        self.unused_extensions = set(self._entry.extensions)

    @property
    def due(self) -> datetime | None:
        return self.in_utc(self._entry.due) if self._entry.due else self._recorded.due

    def __str__(self) -> str:
        return f"Due {self.show(self.due)}." if self.due else ""

    def in_utc(self, time: datetime) -> datetime:
        return time.replace(tzinfo=time.tzinfo or self._zone).astimezone(UTC)

    def show(self, time: datetime) -> str:
        return f"{time.astimezone(self._zone):%Y-%m-%d %H:%M} {self._zone.key}"

    def extensions_for(self, names: list[str]) -> list[datetime]:
        """The extended due dates in course.toml and nbgrader's gradebook for a student with these names and ids."""
        keys = set(map(name_key, filter(None, names)))
        granted = {key: due for key, due in self._entry.extensions.items() if name_key(key) in keys}
        self.unused_extensions -= granted.keys()
        lengths = [self._recorded.extensions[name] for name in names if name in self._recorded.extensions]
        return [*granted.values(), *(self.due + length for length in lengths if self.due)]

    @property
    def has_penalty(self) -> bool:
        return bool(self._late.percent_per_day or (self._plugin and self._plugin("student", 1, 86_400)))

    def lateness(self, origin: Origin, extensions: list[datetime], decided_days: int | None) -> Lateness:
        time = self.in_utc(datetime.fromisoformat(origin.submitted_at)) if origin.submitted_at else None
        submitted_at, due = time.isoformat() if time else "", max(map(self.in_utc, extensions), default=self.due)
        if decided_days is not None:
            return self._days_late(submitted_at, decided_days, "Your instructor counts this as")
        if time is None and origin.flagged_late and self._late.days_if_flagged is not None and not extensions:
            return self._days_late("", self._late.days_if_flagged, "The platform marks this as late, which counts as")
        if time is None:
            note = _without_a_time(origin) if due or origin.flagged_late else ""
            return Lateness(note=note, is_unsettled=origin.flagged_late)
        if due is None or time <= due + timedelta(minutes=self._late.grace_minutes):
            return Lateness(submitted_at)
        days = math.ceil((time - due) / timedelta(days=1))
        note = f"Handed in {self.show(time)}, which counts as {counted(days, 'day')} after {self.show(due)}."
        return Lateness(submitted_at, days, self._percent(days), note, (time - due).total_seconds())

    def _days_late(self, submitted_at: str, days: int, reason: str) -> Lateness:
        note = f"{reason} {counted(days, 'day')} late." if days else ""
        return Lateness(submitted_at, days, self._percent(days), note, timedelta(days).total_seconds())

    def _percent(self, days: int) -> float:
        return min(100, days * self._late.percent_per_day)

    def penalties(self, student: str, late: Lateness, scores: dict[str, float], max_score: float) -> dict[str, float]:
        """The points taken off each notebook, which are never more than it earned."""
        if self._plugin and late.seconds:
            return {name: self._plugin(student, score, late.seconds) for name, score in scores.items()}
        left, taken = round(max_score * late.percent / 100, 2), {}
        for name, score in scores.items():
            taken[name] = max(0, min(score, left))
            left -= taken[name]
        return taken


def _without_a_time(origin: Origin) -> str:
    start = "The platform marks this as late, but the" if origin.flagged_late else "The"
    return f"{start} download has no time, so no late penalty was applied."
