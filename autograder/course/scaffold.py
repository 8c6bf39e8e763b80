"""Starting points for an instructor to change: a copy of the bundled course, or a small working assignment."""

import re
import shutil
import tomllib
from pathlib import Path

from autograder.course.course import Course
from autograder.course.discovery import bundled_root
from autograder.course.settings import ID_PATTERN, PLAY
from autograder.errors import UserError
from autograder.files import decode_text, write_whole

_PARTS = ("course.toml", "solutions", "assignments")
TEMPLATE = Path(__file__).parent / "template"


def init_course(target: Path) -> None:
    if taken := next((target / part for part in _PARTS if (target / part).exists()), None):
        raise UserError(f"{taken} already exists. Choose a folder without a course in it.")
    target.mkdir(parents=True, exist_ok=True)
    for part in _PARTS:
        source = bundled_root() / part
        if source.is_dir():
            shutil.copytree(source, target / part, ignore=shutil.ignore_patterns("__pycache__", ".*"))
        else:
            shutil.copyfile(source, target / part)
    if not (target / ".gitignore").exists():
        write_whole(target / ".gitignore", "grading/\n.ipynb_checkpoints/\n")


def new_assignment(course: Course, id: str) -> Path:
    folder, settings = course.root / "solutions" / id, course.root / "course.toml"
    if not re.fullmatch(ID_PATTERN, id) or id == PLAY:
        raise UserError(
            f"'{id}' cannot be an assignment's id. Use lower-case letters, digits and underscores, as in dice_2."
        )
    if not settings.is_file():
        raise UserError(f"{course.root} has no course.toml. Add an assignment to an nbgrader course as nbgrader does.")
    if id in course.ids or folder.exists():
        raise UserError(f"{course.root} already has an assignment '{id}'.")
    title = id.replace("_", " ").capitalize()
    text = f'{decode_text(settings.read_bytes()).rstrip()}\n\n[assignments.{id}]\ntitle = "{title}"\n'
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise UserError(f"{settings} lists its assignments inline. Give each an [assignments.ID] table.") from None
    for name in ("checks.py", "hidden.py", "answers.toml", "notebook.ipynb"):
        content = (TEMPLATE / name).read_text(encoding="utf-8").replace("NEW_ID", id).replace("NEW_TITLE", title)
        write_whole(folder / name.replace("notebook", id), content)
    write_whole(settings, text)
    return folder
