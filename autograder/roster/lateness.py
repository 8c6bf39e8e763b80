"""How late a submission is, and what that costs. It is worked out on every run, so a new due date counts at once."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from autograder.course.course import Course
from autograder.course.database import DueDates, due_dates
from autograder.roster.matching import tokens
from autograder.roster.origins import Origin
from autograder.text import counted


@dataclass
class Lateness:
    """`percent` is of the assignment's points. `submitted_at` is in UTC, or "" if unknown."""

    submitted_at: str = ""
    days: int = 0
    percent: float = 0
    note: str = ""
    seconds: float = 0


class Deadlines:
    def __init__(self, course: Course, id: str) -> None:
        """An nbgrader course has dates in its gradebook, which count unless course.toml gives others."""
        settings, nbgrader = course.settings, course.nbgrader_for(id)
        self._late, self._entry = settings.late, course.entry(id)
        self._recorded = due_dates(nbgrader.layout.database, id) if nbgrader else DueDates()
        self._plugin = nbgrader.late_penalty if nbgrader and not self._late.percent_per_day else None
        self._zone = ZoneInfo(settings.time_zone or "UTC")
        self.unused_extensions = set(self._entry.extensions)

    @property
    def due(self) -> datetime | None:
        return self._in_utc(self._entry.due) if self._entry.due else self._recorded.due

    def __str__(self) -> str:
        return f"Due {self._show(self.due)}." if self.due else ""

    def _in_utc(self, time: datetime) -> datetime:
        return time.replace(tzinfo=time.tzinfo or self._zone).astimezone(UTC)

    def _show(self, time: datetime) -> str:
        return f"{time.astimezone(self._zone):%Y-%m-%d %H:%M} {self._zone.key}"

    def lateness(self, origin: Origin, also_known_as: list[str]) -> Lateness:
        time = self._in_utc(datetime.fromisoformat(origin.submitted_at)) if origin.submitted_at else None
        names = [sorted(tokens(name)) for name in [origin.student, origin.name, *origin.ids, *also_known_as] if name]
        granted = {
            key: self._in_utc(due) for key, due in self._entry.extensions.items() if sorted(tokens(key)) in names
        }
        self.unused_extensions -= granted.keys()
        extended = [*granted.values(), self._recorded.extended.get(origin.student)]
        due = max(filter(None, extended), default=self.due)
        if time is None:
            return Lateness(note=_without_a_time(origin) if due or origin.flagged_late else "")
        if due is None or time <= due + timedelta(minutes=self._late.grace_minutes):
            return Lateness(time.isoformat())
        days = math.ceil((time - due) / timedelta(days=1))
        note = f"Handed in {self._show(time)}, which counts as {counted(days, 'day')} after {self._show(due)}."
        percent = min(100, days * self._late.percent_per_day)
        return Lateness(time.isoformat(), days, percent, note, (time - due).total_seconds())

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
