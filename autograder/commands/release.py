"""`autograder release`"""

from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.options import CourseOption, Ids


def release(
    ids: Ids = None,
    to: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a students-only folder to publish.")] = None,
    course: CourseOption = None,
) -> None:
    """Build the students' notebooks from solutions/."""
    from autograder.commands.output import short
    from autograder.course.discovery import find_course, own_course
    from autograder.release import notebooks

    found = find_course(course, ids or []) if to else own_course(course, ids or [])
    for path in notebooks.release(found, ids or [], to):
        print(f"Wrote {short(path)}")
