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


# For notebooks that are run cell by cell. They load real libraries and data, and may start programs.
CELL_LIMITS = Limits(output_kb=1000, total_seconds=3600, memory_mb=4096, file_mb=500, processes=32)
