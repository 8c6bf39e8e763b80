"""Starting points for an instructor to change: a copy of the bundled course, or a small working assignment."""

import json
import re
import shutil
import tomllib
from pathlib import Path

from autograder.course.course import Course
from autograder.course.discovery import bundled_root
from autograder.course.settings import ID_PATTERN, PLAY
from autograder.errors import UserError
from autograder.files import decode_text, suits_windows, write_whole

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
    require_free(course, id)
    title, files = id.replace("_", " ").capitalize(), {}
    for name in ("checks.py", "hidden.py", "answers.toml", "notebook.ipynb"):
        content = (TEMPLATE / name).read_text(encoding="utf-8").replace("NEW_ID", id).replace("NEW_TITLE", title)
        files[name.replace("notebook", id)] = content.encode()
    return add_assignment(course, id, title, files, {})


def require_free(course: Course, id: str) -> None:
    if not re.fullmatch(ID_PATTERN, id) or id == PLAY:
        raise UserError(
            f"'{id}' cannot be an assignment's id. Use lower-case letters, digits and underscores, as in dice_2."
        )
    if not suits_windows(id):
        raise UserError(f"Windows cannot have a folder called '{id}'. Choose another id.")
    if id in course.ids or (course.root / "solutions" / id).exists():
        raise UserError(f"{course.root} already has an assignment '{id}'. Choose another id.")


def add_assignment(course: Course, id: str, title: str, files: dict[str, bytes], limits: dict[str, int]) -> Path:
    """Writes an assignment's folder and lists it in course.toml, which is made if need be. Returns the folder."""
    folder, settings = course.root / "solutions" / id, course.root / "course.toml"
    fresh = f"format = 1\ntitle = {_quoted(course.root.name)}"
    start = decode_text(settings.read_bytes()) if settings.is_file() else fresh
    text = f"{start.rstrip()}\n\n[assignments.{id}]\ntitle = {_quoted(title)}\n"
    text += f"limits = {{ {', '.join(f'{key} = {value}' for key, value in limits.items())} }}\n" if limits else ""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise UserError(f"{settings} lists its assignments inline. Give each an [assignments.ID] table.") from None
    for name, content in files.items():
        write_whole(folder / name, content)
    write_whole(settings, text)
    return folder


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
