"""What student code may use. course/settings.py reads these from course.toml, and docs/safety.md lists them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """The first four hold for each statement or call, the rest for a submission."""

    steps: int = 200_000
    output_kb: int = 100
    cpu_seconds: float = 2
    wall_seconds: float = 10
    total_seconds: float = 120
    memory_mb: int = 512
    file_mb: int = 10
    processes: int = 0
