"""The `autograder` program: its list of commands, and how errors reach the terminal."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from autograder import __version__
from autograder.commands import authoring, classwork, student
from autograder.errors import UserError

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)

_COMMANDS: list[Callable[..., None]] = [
    *(classwork.demo, authoring.init, authoring.new, authoring.release, authoring.site, authoring.audit),
    *(classwork.grade, classwork.mark, classwork.decide, classwork.review, classwork.export),
    *(authoring.gradescope, student.learn, student.play),
]
for command in _COMMANDS:
    app.command(cls=classwork.DecideCommand if command is classwork.decide else None)(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"autograder {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Release, grade and play a Jupyter course of guessing games. New here? Try `autograder demo`."""


def main() -> None:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # Looking for them reads every installed package.
    gc.set_threshold(20_000, 100)  # Importing makes many objects and few cycles.
    if sys.argv[1:2] in (["decide"], ["export"], ["grade"]):
        gc.disable()  # So does loading a class. The pool's processes, which grade it, turn this back on.
    atexit.register(gc.freeze)  # Nor need they be searched for cycles at the end.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        # On Windows, Typer expands *, ~ and $NAME even within quotes. That suits files, and not a comment.
        app(prog_name="autograder", windows_expand_args=sys.argv[1:2] != ["decide"])
    except UserError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _fail(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)
