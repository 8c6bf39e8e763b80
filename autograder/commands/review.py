"""`autograder review`"""

from autograder.commands.options import Out, UsedCourse


def review(out: Out = None, course: UsedCourse = None) -> None:
    """Open nbgrader's formgrader, if you prefer it to `autograder mark`."""
    from autograder.commands import output
    from autograder.pipeline.review import review_in_formgrader

    review_in_formgrader(out, course, output.Printer(table=True))
