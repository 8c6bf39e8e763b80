"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Id = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="The assignment's id.")]
Ids = Annotated[list[str] | None, typer.Argument(metavar="[ASSIGNMENT]...", help="Default: all of them.")]
CourseOption = Annotated[
    Path | None,
    typer.Option("--course", metavar="DIR", help="Default: the nearest course upwards, else the bundled one."),
]
Out = Annotated[
    Path | None,
    typer.Option(
        "--out", metavar="DIR", help="The folder for results. Default: grading, or an nbgrader course itself."
    ),
]
UsedCourse = Annotated[
    Path | None, typer.Option("--course", metavar="DIR", help="Default: the course that was graded with.")
]
