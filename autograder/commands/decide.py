"""`autograder decide`"""

from typing import Annotated

import typer

from autograder.commands.options import Id, Out, UsedCourse


def decide(
    id: Id,
    subject: Annotated[str | None, typer.Argument(metavar="[WHO]", help="A student, or a question.")] = None,
    kind: Annotated[str | None, typer.Argument(metavar="[WHAT]")] = None,
    value: Annotated[str | None, typer.Argument(metavar="[VALUE]")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take such a decision back.")] = False,
    out: Out = None,
    course: UsedCourse = None,
) -> None:
    """Settle what only you can. With no WHO, list what is open.

    \b
    STUDENT is ID            whose submission it is; STUDENT#2 moves only that attempt
    STUDENT ignored          leave it out; also STUDENT#2, or the path of a whole download
    STUDENT attempt N        which attempt counts
    STUDENT late DAYS        how late it counts as
    STUDENT extension DATE   their own due date
    STUDENT excused
    STUDENT team ID,ID       who shares its mark, or none
    STUDENT accepted         the automatic result, draft or team's mark stands as it is
    STUDENT kept             their earlier marks stand
    STUDENT score POINTS     one score for a whole submission
    STUDENT comment TEXT
    QUESTION dropped         it counts for nobody
    QUESTION credited        everybody gets its points
    QUESTION rescaled        scale its marks to its new points; or: kept
    """
    from autograder.commands import output
    from autograder.errors import UserError
    from autograder.pipeline.deciding import CHANGE_WHAT_COUNTS, decision_entries
    from autograder.pipeline.export import graded_earlier
    from autograder.pipeline.grade import grade_class
    from autograder.pipeline.update import Watcher, update_class

    found, folder = graded_earlier(id, out, course)
    results = update_class(found, folder, Watcher())
    if subject and not kind:
        raise UserError(f"Say what you decide about {subject}. `autograder decide --help` lists the choices.")
    if subject and kind:
        before = output.scores_shown(results)
        folder.journal.add(decision_entries(results.book, subject, kind, value, undo))
        if kind in CHANGE_WHAT_COUNTS:
            results = grade_class(found, id, [], folder.root, Watcher())
        else:
            results = update_class(found, folder, Watcher())
        output.print_changes(before, results)
    print(*(results.warnings or ["Nothing needs a decision."]), sep="\n")
