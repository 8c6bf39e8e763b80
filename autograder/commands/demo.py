"""`autograder demo`"""

from pathlib import Path

from autograder.commands.options import CourseOption, Out


def demo(out: Out = Path("grading/demo"), course: CourseOption = None) -> None:
    """Make up a small class, grade it, and say what to open."""
    from autograder.commands import printing
    from autograder.course.course import find_course
    from autograder.course.demo_class import make_class
    from autograder.pipeline.grade import grade_class

    found = find_course(course)
    graded = []
    for id in found.settings.assignments:
        make_class(found, id, out / "download" / id)
        graded.append(grade_class(found, id, [out / "download" / id], out, printing.watcher(table=True)))
    printing.what_to_open(graded)
