"""`autograder demo`"""

from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.options import CourseOption


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for results.")] = Path("grading/demo"),
    course: CourseOption = None,
) -> None:
    """Make up a small class, grade it, and say what to open."""
    from autograder.commands import output
    from autograder.course.answers import make_class
    from autograder.course.discovery import bundled_root, find_course
    from autograder.pipeline.grade import grade_class

    found = find_course(course)
    if not found.own_ids:  # Only our own format lists answers to make a class from.
        found = find_course(bundled_root())
    graded = []
    for id in found.own_ids:
        make_class(found, id, out / "download" / id)
        graded.append(grade_class(found, id, [out / "download" / id], out, output.Printer(table=True)))
    output.what_to_open(graded)
