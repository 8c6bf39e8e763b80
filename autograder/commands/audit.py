"""`autograder audit`"""

import typer

from autograder.commands.options import CourseOption, Ids


def audit(ids: Ids = None, course: CourseOption = None) -> None:
    """Prove that assignments are fit to hand out."""
    from autograder.audit.audit import audit_assignment
    from autograder.commands.output import print_audit
    from autograder.course.discovery import find_course

    found = find_course(course, ids or [])
    titles = {id: found.entry(id).title for id in ids or found.ids}
    passed = [print_audit(title, audit_assignment(found, id)) for id, title in titles.items()]
    raise typer.Exit(0 if all(passed) else 1)
