"""`autograder init`"""

from pathlib import Path
from typing import Annotated

import typer


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the course goes.")]) -> None:
    """Copy the bundled course into a folder of your own."""
    from autograder.course.scaffold import init_course

    init_course(folder)
    print(f"The course is in {folder}. Keep it private: solutions/ holds the answers.")
