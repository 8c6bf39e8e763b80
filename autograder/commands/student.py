"""The commands for students and players: learn and play."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from autograder.text import counted


def learn(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where your notebooks are kept.")],
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print JupyterLab's link.")] = False,
) -> None:
    """Take the course: copy out the students' notebooks, never over your work, and open JupyterLab."""
    from autograder.course.discovery import find_course
    from autograder.release.student_copy import copy_out, open_in_jupyterlab

    copied, kept = copy_out(find_course(), folder)
    left = f", and left {counted(len(kept), 'file')} as you had them" if kept else ""
    print(f"Copied {counted(len(copied), 'file')} to {folder}{left}.")
    print("Opening JupyterLab. When you have finished, save your notebook, and press Ctrl-C here.", flush=True)
    open_in_jupyterlab(folder, opens_browser=not no_browser)


def play(
    text: Annotated[bool, typer.Option("--text", help="Play in the terminal.")] = False,
    rules: Annotated[
        str, typer.Option(metavar="NAME", help="For --text: course, classic, mastermind or letters.")
    ] = "course",
    port: Annotated[int, typer.Option(min=1, max=65535, help="For the web app.")] = 8866,
) -> None:
    """Play the finished game, as a web app on this computer."""
    if text:
        _play_in_terminal(rules)
    else:
        _play_in_browser(port)


def _play_in_terminal(rules: str) -> None:
    from autograder.course.discovery import find_course
    from autograder.course.settings import nearest
    from autograder.errors import CourseError, UserError
    from autograder.games.custom_rules import read_rules
    from autograder.games.rules import PRESETS, RulesError
    from autograder.games.terminal import play_in_terminal

    if rules not in PRESETS:
        raise UserError(f"There are no rules called '{rules}'. {nearest(rules, list(PRESETS))}")
    try:
        course_game = read_rules(find_course().settings.custom_rules.get("bulls_cows", {}))
    except RulesError as error:
        raise CourseError(f"course.toml: assignments.bulls_cows.rules: {error}") from None
    play_in_terminal(course_game if rules == "course" else PRESETS[rules])


def _play_in_browser(port: int) -> None:
    from autograder.course.discovery import bundled_root, find_course
    from autograder.games.server import serve
    from autograder.release.notebooks import build_play, has_play

    print("Starting the game. Press Ctrl-C to stop it.", flush=True)
    course = find_course()
    with TemporaryDirectory() as folder:
        notebook = bundled_root() / "assignments" / "play" / "play.ipynb"
        if course.settings.custom_rules and has_play(course):  # Built afresh, since the release may be older.
            (notebook := Path(folder, "play.ipynb")).write_bytes(build_play(course))
        serve(notebook, port)
