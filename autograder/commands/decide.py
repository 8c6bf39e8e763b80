"""`autograder decide`"""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from autograder.commands.options import Id, Out, UsedCourse


class DecideCommand(TyperCommand):
    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        """Ends --help with the table of decisions, which is imported only now."""
        from autograder.pipeline.decisions import DECISIONS, About

        with formatter.section("Decisions"):
            for each in DECISIONS:
                subject = "QUESTION" if each.about is About.QUESTION else "STUDENT"
                usage = f"{subject} {each.verb} {each.argument.metavar if each.argument else ''}"
                formatter.write_dl([(usage.ljust(32), each.help)], col_max=32)


def decide(
    id: Id,
    subject: Annotated[str | None, typer.Argument(metavar="[WHO]", help="A student, or a question.")] = None,
    verb: Annotated[str | None, typer.Argument(metavar="[WHAT]")] = None,
    value: Annotated[str | None, typer.Argument(metavar="[VALUE]")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take such a decision back.")] = False,
    out: Out = None,
    course: UsedCourse = None,
) -> None:
    """Settle what only you can. With no WHO, list what is open."""
    from autograder.commands import output
    from autograder.errors import UserError
    from autograder.pipeline.decisions import Stale, decision_events, stale_after
    from autograder.pipeline.export import graded_earlier
    from autograder.pipeline.grade import grade_class
    from autograder.pipeline.update import Watcher, update_class

    found, folder = graded_earlier(id, out, course)
    results = update_class(found, folder, Watcher())
    if subject and not verb:
        raise UserError(f"Say what you decide about {subject}. `autograder decide --help` lists the choices.")
    if subject and verb:
        before = output.scores_shown(results)
        events = decision_events(results.book, subject, verb, value, undo)
        folder.journal.add(events)
        if stale_after(events) is Stale.RESULTS:
            results = grade_class(found, id, [], folder.root, Watcher())
        else:
            results = update_class(found, folder, Watcher())
        output.print_changes(before, results)
    print(*(results.warnings or ["Nothing needs a decision."]), sep="\n")
