"""What course.toml may say, and clear errors for what it may not."""

import difflib
import tomllib
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, get_args
from zoneinfo import available_timezones

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from autograder.course.spec import ShowHidden
from autograder.errors import CourseError
from autograder.files import decode_text

PLAY = "play"  # The finished game's notebook, which is released but is no assignment.
ID_PATTERN = r"^[a-z][a-z0-9_]{0,59}$"


def _decimal(value: object) -> object:
    return value.replace(",", ".").rstrip("% ") if isinstance(value, str) else value


def read_deadline(value: object) -> datetime:
    """A date alone means the end of that day."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = (date if len(value.strip()) == 10 else datetime).fromisoformat(value.strip())
    if not isinstance(value, date):
        raise ValueError(f"{value!r} is not a date and time. Write it as 2026-09-14T23:59:00.")
    return value if isinstance(value, datetime) else datetime.combine(value, time(23, 59, 59))


Deadline = Annotated[datetime, BeforeValidator(read_deadline)]
Points = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(_decimal)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
Count = Annotated[int, Field(gt=0, le=10**12)]
Paths = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _ignore_case(cls, data: Any) -> Any:
        return {key.lower(): value for key, value in data.items()} if isinstance(data, dict) else data


Kind = TypeVar("Kind", bound=Table)


class LimitSettings(Table):
    steps: Count | None = None
    output_kb: Count | None = None
    cpu_seconds: Seconds | None = None
    wall_seconds: Seconds | None = None
    total_seconds: Seconds | None = None
    memory_mb: Annotated[int, Field(ge=64, le=10**6)] | None = None
    file_mb: Count | None = None
    processes: Annotated[int, Field(ge=0, le=1000)] | None = None


class LateSettings(Table):
    grace_minutes: Annotated[float, Field(ge=0, le=10**6), BeforeValidator(_decimal)] = 0
    percent_per_day: Annotated[float, Field(ge=0, le=100), BeforeValidator(_decimal)] = 0
    days_if_flagged: Annotated[int, Field(ge=0, le=1000)] | None = None


class AssignmentSettings(Table):
    title: Annotated[str, Field(min_length=1)]
    teaches: str = ""
    show_hidden: ShowHidden | None = None
    minutes: Count | None = None
    weight: Points | None = None
    due: Deadline | None = None
    extensions: dict[str, Deadline] = {}
    points: dict[str, Points] = {}
    compare_with: Paths = []
    limits: LimitSettings = LimitSettings()
    rules: dict[str, object] = {}  # The assignment's custom_rules.py checks these.


class CourseSettings(Table):
    format: Literal[1] = 1
    title: str
    students_repository: Annotated[str, Field(pattern=r"^[\w.-]+/[\w.-]+$")] | None = None
    students_branch: Annotated[str, Field(pattern=r"^[\w./-]+$")] = "main"
    limits: LimitSettings = LimitSettings()
    assignments: dict[Annotated[str, Field(pattern=ID_PATTERN)], AssignmentSettings]
    time_zone: str = ""
    late: LateSettings = LateSettings()
    aliases: dict[str, str] = {}
    readable: list[str] = []

    @property
    def custom_rules(self) -> dict[str, dict[str, object]]:
        return {id: entry.rules for id, entry in self.assignments.items() if entry.rules}

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        zones = {zone.lower(): zone for zone in available_timezones()}
        if name.strip().lower() not in zones:
            close = difflib.get_close_matches(name.lower(), zones, n=1)
            raise ValueError(
                f"'{name}' is no named time zone. Write one such as '{zones[close[0]] if close else 'Europe/Paris'}'."
            )
        return zones[name.strip().lower()]

    @model_validator(mode="after")
    def _deadlines_have_a_zone(self) -> Self:
        for id, entry in self.assignments.items():
            if entry.extensions and not entry.due:
                raise ValueError(f"assignments.{id} has extensions but no due date.")
            if entry.due and not self.time_zone:
                raise ValueError(
                    f'assignments.{id}.due needs a time zone. Add time_zone = "America/New_York", or yours, at the top.'
                )
        return self


class NbgraderAssignmentSettings(AssignmentSettings):
    title: str = ""


class NbgraderCourseSettings(CourseSettings):
    """Beside an nbgrader course, nothing is required, and an id is whatever its folder is called."""

    title: str = ""
    assignments: dict[str, NbgraderAssignmentSettings] = {}  # type: ignore[assignment]


def read_table(path: Path, kind: type[Kind], rewrite: Callable[[str], str] = str) -> Kind:
    try:
        return kind.model_validate(tomllib.loads(rewrite(decode_text(path.read_bytes()).replace("\u00a0", " "))))
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path} is not valid TOML: {error}") from None
    except ValidationError as error:
        # A mistyped key also makes the right one go missing, so it comes first.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise CourseError(f"{path}: {_describe(problem, kind)}") from None


def nearest(word: str, known: list[str]) -> str:
    """A sentence that offers the nearest of the known words, or lists them."""
    close = [each for each in known if each.casefold() == word.casefold()]
    close = close or difflib.get_close_matches(word, known, n=1, cutoff=0.5)
    return f"Did you mean '{close[0]}'?" if close else f"The choices are: {', '.join(known)}."


def _describe(problem: ErrorDetails, kind: type[Table]) -> str:
    place = [str(part) for part in problem["loc"] if part != "[key]"]
    key = ".".join(place)
    if problem["type"] == "extra_forbidden":
        return f"there is no setting '{key}'. {nearest(place[-1], _keys_at(place[:-1], kind))}"
    if problem["type"] == "missing":
        return f"the setting '{key}' is missing."
    if problem["type"] == "value_error":
        return f"{key + ': ' if key else ''}{problem['ctx']['error']}"
    if problem["loc"][-1] == "[key]":
        return f"'{place[-1]}' cannot be an assignment's id. Use lower-case letters, digits and underscores."
    if key == "students_repository":
        return "students_repository must be the GitHub owner and name, such as 'my-school/games'."
    return f"{key} cannot be {problem['input']!r}. {problem['msg']}."


def _keys_at(place: list[str], table: type[Table]) -> list[str]:
    parts = iter(place)
    for part in parts:
        kind: Any = table.model_fields[part].annotation
        if get_args(kind):  # A table of tables: the next part is its key.
            kind = get_args(kind)[-1]
            next(parts, None)
        table = kind
    return list(table.model_fields)
