"""Starts the finished game."""

from autograder.course.course import bundled_root
from autograder.course.settings import nearest
from autograder.errors import UserError
from autograder.games.rules import PRESETS
from autograder.games.terminal import play_in_terminal


def in_terminal(rules: str) -> None:
    if rules not in PRESETS:
        raise UserError(f"There are no rules called '{rules}'. {nearest(rules, list(PRESETS))}")
    play_in_terminal(PRESETS[rules])


def in_browser(port: int) -> None:
    from voila.app import Voila

    print("Starting the game. Press Ctrl-C to stop it.", flush=True)
    notebook = bundled_root() / "assignments" / "play" / "play.ipynb"
    Voila.launch_instance([str(notebook), "--Voila.ip=127.0.0.1", f"--port={port}"])
