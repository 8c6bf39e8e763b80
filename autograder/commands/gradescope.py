"""`autograder gradescope`"""

from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.options import CourseOption, Id


def gradescope(
    id: Id,
    to: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Default: ASSIGNMENT-gradescope.zip.")] = None,
    course: CourseOption = None,
) -> None:
    """Build the autograder zip for Gradescope."""
    from autograder.course.discovery import find_course
    from autograder.gradescope.pack import pack

    to = to or Path(f"{id}-gradescope.zip")
    pack(find_course(course, [id]), id, to)
    print(f"Wrote {to}. It holds the answers, so upload it to Gradescope only.")
