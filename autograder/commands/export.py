"""`autograder export`"""

from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.options import Id, Out, UsedCourse


def export(
    id: Id,
    out: Out = None,
    gradebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The gradebook as the platform exported it.")
    ] = None,
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Where the filled-in copy goes.")] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADING", help="Default: the assignment's title.")] = None,
    feedback: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Pack the feedback pages.")] = None,
    allow_pending: Annotated[bool, typer.Option("--allow-pending", help="Export scores that are not final.")] = False,
    out_of: Annotated[
        float | None,
        typer.Option(metavar="POINTS", min=0.01, max=10**6, help="The column's maximum, if the file has none."),
    ] = None,
    course: UsedCourse = None,
) -> None:
    """Fill this assignment's column in your platform's gradebook, ready to upload."""
    from autograder.commands import output
    from autograder.pipeline.export import Wanted, export_grades, graded_earlier

    wanted = Wanted(gradebook, to, column, feedback, allow_pending, out_of)
    print(*export_grades(*graded_earlier(id, out, course), wanted, output.watcher(table=False)), sep="\n")
