"""`autograder export`"""

from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.options import Id, Out, UsedCourse
from autograder.errors import UserError
from autograder.files import write_whole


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
    from autograder.sheets import read_sheet

    if bool(gradebook) != bool(to) or not (to or feedback):
        raise UserError("Give --gradebook FILE with --to FILE, or --feedback FILE.zip, or all three.")
    if gradebook and to and to.resolve() == gradebook.resolve():
        raise UserError(f"{to} is the gradebook that you exported. Keep it, and give --to another name.")
    found, folder = graded_earlier(id, out, course)
    wanted = Wanted(read_sheet(gradebook) if gradebook else None, bool(feedback), allow_pending, column, out_of)
    made = export_grades(found, folder, wanted, output.Printer(table=False))
    for line in made.left_out:
        print(line)
    for path, upload in ((to, made.gradebook), (feedback, made.feedback)):
        if path and upload:
            write_whole(path, upload.content)
            print(*upload.notes, f"Wrote {path}: {upload.summary}.", sep="\n")
