"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Id = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="The assignment's id in course.toml.")]
Ids = Annotated[list[str] | None, typer.Argument(metavar="[ASSIGNMENT]...", help="Default: all of them.")]
CourseOption = Annotated[
    Path | None,
    typer.Option("--course", metavar="DIR", help="Default: the nearest course.toml upwards, else the bundled course."),
]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder for results, feedback and the gradebook.")]
UsedCourse = Annotated[
    Path | None, typer.Option("--course", metavar="DIR", help="Default: the course that was graded with.")
]
GRADING = Path("grading")
