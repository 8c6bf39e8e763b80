"""The commands and their options."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from autograder import __version__
from autograder.errors import UserError

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)

Id = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="The assignment's id in course.toml.")]
Ids = Annotated[list[str] | None, typer.Argument(metavar="[ASSIGNMENT]...", help="Default: all of them.")]
CourseOption = Annotated[
    Path | None,
    typer.Option("--course", metavar="DIR", help="Default: the nearest course.toml upwards, else the bundled course."),
]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder for results, feedback and the gradebook.")]
UsedCourse = Annotated[
    Path | None, typer.Option("--course", metavar="DIR", help="Default: the course that was graded with.")
]
GRADING = Path("grading")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"autograder {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Release, grade and play a Jupyter course of guessing games. New here? Try `autograder demo`."""


@app.command()
def demo(out: Out = Path("grading/demo"), course: CourseOption = None) -> None:
    """Make up a small class, grade it, and say what to open."""
    from autograder.commands import printing as output
    from autograder.course.course import find_course
    from autograder.course.demo_class import make_class
    from autograder.pipeline.grade import grade_class

    found = find_course(course)
    graded = []
    for id in found.settings.assignments:
        make_class(found, id, out / "download" / id)
        graded.append(grade_class(found, id, [out / "download" / id], out, output.watcher(table=True)))
    output.what_to_open(graded)


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the course goes.")]) -> None:
    """Copy the bundled course into a folder of your own."""
    from autograder.course.new_course import init_course

    init_course(folder)
    print(f"The course is in {folder}. Keep it private: solutions/ holds the answers.")


@app.command()
def new(
    id: Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="The new assignment's id, such as dice.")],
    course: CourseOption = None,
) -> None:
    """Add a small working assignment to your course, to change into your own."""
    from autograder.commands.printing import short
    from autograder.course.course import own_course
    from autograder.course.new_assignment import new_assignment

    folder = new_assignment(own_course(course), id)
    print(f"Wrote {short(folder)}. Edit it, then run `autograder release {id}` and `autograder audit {id}`.")


@app.command()
def release(
    ids: Ids = None,
    to: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a students-only folder to publish.")] = None,
    course: CourseOption = None,
) -> None:
    """Build the students' notebooks from solutions/."""
    from autograder.commands.printing import short
    from autograder.course.course import find_course, own_course
    from autograder.release import notebooks

    for path in notebooks.release((find_course if to else own_course)(course), ids or [], to):
        print(f"Wrote {short(path)}")


@app.command()
def audit(ids: Ids = None, course: CourseOption = None) -> None:
    """Prove that assignments are fit to hand out."""
    from autograder.audit import audit
    from autograder.commands.printing import print_audit
    from autograder.course.course import find_course

    found = find_course(course)
    titles = {id: found.entry(id).title for id in ids or found.settings.assignments}
    passed = [print_audit(title, audit.audit(found, id)) for id, title in titles.items()]
    raise typer.Exit(0 if all(passed) else 1)


@app.command()
def grade(
    id: Id,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zips.")],
    out: Out = GRADING,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The platform's gradebook export, or a list.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print results.json instead of a table.")] = False,
    course: CourseOption = None,
) -> None:
    """Grade submissions, and write feedback and the gradebook."""
    from autograder.sandbox.starting import start_early

    if len(paths) == 1 and paths[0].is_file():
        start_early()

    from autograder.commands import printing as output
    from autograder.course.course import find_course
    from autograder.pipeline.grade import grade_class
    from autograder.roster.people import read_roster
    from autograder.roster.sheets import read_sheet

    people = read_roster(read_sheet(roster)) if roster else None
    results = grade_class(find_course(course), id, paths, out, output.watcher(table=not json), people, scheduler)
    (output.print_json if json else output.print_places)(results)


@app.command()
def review(out: Out = GRADING, course: UsedCourse = None) -> None:
    """Mark written answers and override scores, in nbgrader's formgrader."""
    from autograder.commands import printing as output
    from autograder.pipeline import review

    review.review(out, course, output.watcher(table=True))


@app.command()
def export(
    id: Id,
    out: Out = GRADING,
    gradebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The gradebook as the platform exported it.")
    ] = None,
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Where the filled-in copy goes.")] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADING", help="Default: the assignment's title.")] = None,
    feedback: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Pack the feedback pages.")] = None,
    allow_pending: Annotated[bool, typer.Option("--allow-pending", help="Export scores that are not final.")] = False,
    course: UsedCourse = None,
) -> None:
    """Fill this assignment's column in your platform's gradebook, ready to upload."""
    from autograder.commands import printing as output
    from autograder.gradebook.folder import OutputFolder
    from autograder.pipeline import export

    wanted = export.Wanted(gradebook, to, column, feedback, allow_pending)
    print(*export.export(OutputFolder(out.resolve(), id), course, wanted, output.watcher(table=False)), sep="\n")


@app.command()
def gradescope(
    id: Id,
    to: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Default: ASSIGNMENT-gradescope.zip.")] = None,
    course: CourseOption = None,
) -> None:
    """Build the autograder zip for Gradescope."""
    from autograder.course.course import find_course
    from autograder.gradescope.pack import pack

    to = to or Path(f"{id}-gradescope.zip")
    pack(find_course(course), id, to)
    print(f"Wrote {to}. It holds the answers, so upload it to Gradescope only.")


@app.command()
def play(
    text: Annotated[bool, typer.Option("--text", help="Play in the terminal.")] = False,
    rules: Annotated[
        str, typer.Option(metavar="NAME", help="For --text: course, classic, mastermind or letters.")
    ] = "course",
    port: Annotated[int, typer.Option(min=1, max=65535, help="For the web app.")] = 8866,
) -> None:
    """Play the finished game, as a web app on this computer."""
    from autograder.commands import play as playing

    if text:
        playing.in_terminal(rules)
    else:
        playing.in_browser(port)


def main() -> None:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # Looking for them reads every installed package.
    gc.set_threshold(20_000)  # Importing and grading make many objects and few cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="autograder")
    except UserError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _fail(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)
