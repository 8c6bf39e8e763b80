"""Makes up a small class from the answers that the course lists."""

import json
from pathlib import Path

from autograder.course.answers import fill_in, read_answers
from autograder.course.course import Course
from autograder.errors import UserError
from autograder.files import write_whole


def make_class(course: Course, id: str, folder: Path) -> None:
    """Each answer with a `demo` name becomes a student. One more hands in nothing new, and one a cut-off file."""
    assignment, path = course.assignment(id), course.root / "assignments" / id / f"{id}.ipynb"
    if not path.is_file():
        raise UserError(f"{path} is missing. Run `autograder release` first.")
    released = path.read_bytes()
    for answer in read_answers(assignment).answer:
        if answer.demo:
            write_whole(folder / f"{answer.demo}.ipynb", fill_in(json.loads(released), assignment, answer))
    write_whole(folder / "yusuf.ipynb", released)
    write_whole(folder / "zoe.ipynb", released[:700])
