"""The commands that grade a class: demo, grade, mark, decide, review and export."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from autograder.commands.options import CourseOption, Id, Out, UsedCourse
from autograder.errors import UserError
from autograder.files import write_whole


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for results.")] = Path("grading/demo"),
    course: CourseOption = None,
) -> None:
    """Make up a small class, grade it, and say what to open."""
    from autograder.commands import output
    from autograder.course.answers import make_class
    from autograder.course.discovery import bundled_root, find_course
    from autograder.pipeline.grade import grade_class

    found = find_course(course)
    if not found.own_ids:  # Only our own format lists answers to make a class from.
        found = find_course(bundled_root())
    graded = []
    for id in found.own_ids:
        make_class(found, id, out / "download" / id)
        graded.append(grade_class(found, id, [out / "download" / id], out, output.Printer(table=True)))
    output.what_to_open(graded)


def grade(
    id: Id,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Files, folders or zips. Default: an nbgrader course's submitted/, else what was graded before.",
        ),
    ] = None,
    out: Out = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The platform's gradebook export, or a list.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    student: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Grade only this student. It can be given several times.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade again even what has not changed.")] = False,
    use_source: Annotated[
        bool, typer.Option("--use-source", help="In an nbgrader course, change to the tests that are in source/ now.")
    ] = False,
    new_rules: Annotated[
        bool, typer.Option("--new-rules", help="Grade by today's `rules` even those who were graded by others.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Print results.json instead of a table.")] = False,
    course: CourseOption = None,
) -> None:
    """Grade submissions, and write feedback and the gradebook."""
    from autograder.sandbox.interpreters import start_early

    if paths and len(paths) == 1 and paths[0].is_file():
        start_early()

    from autograder.commands import output
    from autograder.course.discovery import find_course
    from autograder.pipeline.grade import Scope, grade_class
    from autograder.platforms import read_roster
    from autograder.sheets import read_sheet

    people = read_roster(read_sheet(roster)) if roster else None
    found, scope = find_course(course, [id]), Scope(student or (), force, use_source, new_rules)
    try:
        with redirect_stdout(sys.stderr if json else sys.stdout):  # A check may print.
            results = grade_class(found, id, paths or None, out, output.Printer(not json), people, scheduler, scope)
    except KeyboardInterrupt:
        typer.echo("\nStopped. What was graded is kept, and the same command goes on from here.", err=True)
        raise
    if json:
        output.print_json(results)
    else:
        output.print_places(results)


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
    from autograder.commands import output
    from autograder.marking.server import serve
    from autograder.pipeline.review import graded_assignments

    serve(graded_assignments(out, course), host, port, not no_browser, output.ChangePrinter())


class DecideCommand(TyperCommand):
    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        """Ends --help with the table of decisions, which is imported only now."""
        from autograder.pipeline.decisions import DECISIONS, About

        with formatter.section("Decisions"):
            for each in DECISIONS:
                subject = "QUESTION" if each.about is About.QUESTION else "STUDENT"
                value = each.argument.metavar if each.argument else "[COMMENT]" if each.takes_comment else ""
                usage = f"{subject} {each.verb} {value}"
                formatter.write_dl([(usage.ljust(32), each.help)], col_max=32)


def decide(
    id: Id,
    subject: Annotated[str | None, typer.Argument(metavar="[WHO]", help="A student, or a question.")] = None,
    verb: Annotated[str | None, typer.Argument(metavar="[WHAT]")] = None,
    value: Annotated[str | None, typer.Argument(metavar="[VALUE]")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take such a decision back.")] = False,
    trust: Annotated[
        Literal["journal", "gradebook"] | None, typer.Option(help="Which file wins, when the two disagree.")
    ] = None,
    out: Out = None,
    course: UsedCourse = None,
) -> None:
    """Settle what only you can. With no WHO, list what is open."""
    from autograder.commands import output
    from autograder.gradebook.nbgrader.reconciler import Store
    from autograder.pipeline.export import graded_earlier
    from autograder.pipeline.grade import record_decision
    from autograder.pipeline.update import open_book, update_book

    if subject and not verb:
        raise UserError(f"Say what you decide about {subject}. `autograder decide --help` lists the choices.")
    found, folder = graded_earlier(id, out, course)
    printer = output.ChangePrinter()
    with open_book(found, folder, printer, trusted=Store(trust) if trust else None) as book:
        if subject and verb:
            results = record_decision(book, subject, verb, value, undo, printer)
            print("Taken back." if undo else "Recorded.")
        else:
            results = update_book(book, printer)
    print(*(output.current_warnings(results) or ["Nothing needs a decision."]), sep="\n")


def review(out: Out = None, course: UsedCourse = None) -> None:
    """Open nbgrader's formgrader, if you prefer it to `autograder mark`."""
    from autograder.commands import output
    from autograder.pipeline.review import review_in_formgrader

    review_in_formgrader(out, course, output.Printer(table=True))


def export(
    id: Id,
    out: Out = None,
    gradebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The gradebook as the platform exported it.")
    ] = None,
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Where the filled-in copy goes.")] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADING", help="Default: the assignment's title.")] = None,
    feedback: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Pack the feedback pages.")] = None,
    allow_pending: Annotated[bool, typer.Option("--allow-pending", help="Export scores that are not final.")] = False,
    out_of: Annotated[
        float | None,
        typer.Option(metavar="POINTS", min=0.01, max=10**6, help="The column's maximum, if the file has none."),
    ] = None,
    course: UsedCourse = None,
) -> None:
    """Fill this assignment's column in your platform's gradebook, ready to upload."""
    from autograder.commands import output
    from autograder.pipeline.export import Wanted, export_grades, graded_earlier
    from autograder.sheets import read_sheet

    if bool(gradebook) != bool(to) or not (to or feedback):
        raise UserError("Give --gradebook FILE with --to FILE, or --feedback FILE.zip, or all three.")
    if gradebook and to and to.resolve() == gradebook.resolve():
        raise UserError(f"{to} is the gradebook that you exported. Keep it, and give --to another name.")
    found, folder = graded_earlier(id, out, course)
    wanted = Wanted(read_sheet(gradebook) if gradebook else None, bool(feedback), allow_pending, column, out_of)
    made = export_grades(found, folder, wanted, output.Printer(table=False))
    for line in made.left_out:
        print(line)
    for path, upload in ((to, made.gradebook), (feedback, made.feedback)):
        if path and upload:
            write_whole(path, upload.content)
            print(*upload.notes, f"Wrote {path}: {upload.summary}.", sep="\n")
