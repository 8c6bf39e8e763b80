"""`autograder mark`"""

from typing import Annotated

import typer

from autograder.commands.options import Out, UsedCourse


def mark(
    out: Out = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="Default: 8877, or a free one.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="To share it. Read docs/marking.md first.")
    ] = "127.0.0.1",
    course: UsedCourse = None,
) -> None:
    """Mark written answers question by question, settle what is doubtful, and download the grades."""
    from autograder.marking.server import serve
    from autograder.pipeline.review import graded_assignments

    serve(graded_assignments(out, course), host, port, opens_browser=not no_browser)
