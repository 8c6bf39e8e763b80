"""`autograder new`"""

from typing import Annotated

import typer

from autograder.commands.options import CourseOption


def new(
    id: Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="The new assignment's id, such as dice.")],
    course: CourseOption = None,
) -> None:
    """Add a small working assignment to your course, to change into your own."""
    from autograder.commands.output import short
    from autograder.course.discovery import own_course
    from autograder.course.scaffold import new_assignment

    folder = new_assignment(own_course(course), id)
    print(f"Wrote {short(folder)}. Edit it, then run `autograder release {id}` and `autograder audit {id}`.")
