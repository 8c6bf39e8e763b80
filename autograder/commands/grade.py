"""`autograder grade`"""

from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.options import CourseOption, Id, Out


def grade(
    id: Id,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Files, folders or zips. Default: an nbgrader course's submitted/, else what was graded before.",
        ),
    ] = None,
    out: Out = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The platform's gradebook export, or a list.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print results.json instead of a table.")] = False,
    course: CourseOption = None,
) -> None:
    """Grade submissions, and write feedback and the gradebook."""
    from autograder.sandbox.interpreters import start_early

    if paths and len(paths) == 1 and paths[0].is_file():
        start_early()

    from autograder.commands import output
    from autograder.course.discovery import find_course
    from autograder.pipeline.grade import grade_class
    from autograder.platforms import read_roster
    from autograder.sheets import read_sheet

    people = read_roster(read_sheet(roster)) if roster else None
    found = find_course(course, [id])
    try:
        results = grade_class(found, id, paths or None, out, output.Printer(table=not json), people, scheduler)
    except KeyboardInterrupt:
        typer.echo("\nStopped. What was graded is kept, and the same command goes on from here.", err=True)
        raise
    if json:
        output.print_json(results)
    else:
        output.print_places(results)
