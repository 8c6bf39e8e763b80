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
    from autograder.commands import printing
    from autograder.course.demo_class import make_class
    from autograder.course.finding import find_course
    from autograder.pipeline.grade import grade_class

    found = find_course(course)
    graded = []
    for id in found.settings.assignments:
        make_class(found, id, out / "download" / id)
        graded.append(grade_class(found, id, [out / "download" / id], out, printing.watcher(table=True)))
    printing.what_to_open(graded)
