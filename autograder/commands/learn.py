"""`autograder learn`"""

from pathlib import Path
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
