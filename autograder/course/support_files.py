"""Decides which of the files beside a source notebook are data and modules, and which of those students get.

A file counts only if the notebook names it, so that notes and old solutions are never handed out by accident.
"""

import re
from pathlib import Path, PurePosixPath

from autograder.course.edition import RULES_FILE
from autograder.files import OFFICE_LOCK
from autograder.notebooks.cells import Cell
from autograder.notebooks.regions import Delimiters

_COURSE_FILES = ("checks.py", "hidden.py", "answers.toml", "rubric.toml", "settings.json", RULES_FILE)
_PATTERN = re.compile(r"""["']([\w./-]*(?:(?:\*|\{[^}"']*\})[\w./-]*)+)["']""")


def read_folder(folder: Path) -> dict[str, bytes]:
    paths = sorted(folder.rglob("*"), key=lambda path: path.parts)  # Paths themselves ignore case on Windows.
    names = (path.relative_to(folder) for path in paths if path.is_file())
    kept = (
        name
        for name in names
        if not any(part.startswith((".", OFFICE_LOCK)) or part == "__pycache__" for part in name.parts)
    )
    return {name.as_posix(): (folder / name).read_bytes() for name in kept}


def candidates(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files that may be data or modules: all but notebooks, the checks and the modules that the checks import."""
    checks = "\n".join(_text(content) for name, content in files.items() if name.endswith(".py") and "/" not in name)
    return {
        name: content
        for name, content in files.items()
        if name not in _COURSE_FILES and not name.endswith(".ipynb") and not _is_part_of_checks(name, checks)
    }


def used_files(files: dict[str, bytes], cells: list[Cell]) -> dict[str, bytes]:
    """The files that grading needs: those that the notebook or the checks name."""
    text = "\n".join([*(cell.source for cell in cells), *(_text(files.get(name, b"")) for name in _COURSE_FILES[:2])])
    return named_in(text, candidates(files))


def released_files(files: dict[str, bytes], cells: list[Cell], delimiters: Delimiters) -> dict[str, bytes]:
    """The files that students get: those named outside the hidden tests. A comment counts only if it is released."""
    public = [_without_comments(_text(files.get("checks.py", b""))), *(cell.released for cell in cells)]
    public += [_without_comments(cell.source) for cell in cells if cell.is_answer and cell.kind == "code"]
    hidden = [region for cell in cells if not cell.is_answer for region in delimiters.secret_regions(cell)]
    text, secret = "\n".join(public), "\n".join([_text(files.get("hidden.py", b"")), *hidden])
    # A folder that is named in the open may still hold a file that only the hidden tests name.
    open_files = {
        name: each for name, each in candidates(files).items() if _names(text, name) or not _names(secret, name)
    }
    return named_in(text, open_files)


def _without_comments(code: str) -> str:
    return re.sub(r"(?m)(^|\s)#.*$", "", code)


def named_in(text: str, files: dict[str, bytes]) -> dict[str, bytes]:
    """Returns the files that a text names or imports, and those that these modules name in turn."""
    found = {name: content for name, content in files.items() if _names(text, name) or _names_folder(text, name)}
    modules = "\n".join(_without_comments(_text(content)) for name, content in found.items() if name.endswith(".py"))
    if modules:
        found |= named_in(modules, {name: content for name, content in files.items() if name not in found})
    return found


def _names(text: str, name: str) -> bool:
    """Whether the text refers to a file by its name, or by a pattern such as "data/*.csv" or f"day_{n}.txt"."""
    path = PurePosixPath(name)
    is_imported = path.suffix == ".py" and _imports(text, path.stem)
    if is_imported or re.search(rf"(?<![\w.-]){re.escape(path.name)}(?![\w-])", text):
        return True
    patterns = (re.sub(r"\{[^}]*\}", "*", each) for each in _PATTERN.findall(text))
    return any(path.match(each) for each in patterns if re.search(r"\w", each) and not each.startswith("/"))


def _names_folder(text: str, name: str) -> bool:
    """Whether the text names a folder that holds the file, and not just another file in there."""
    folders = [str(parent) for parent in PurePosixPath(name).parents][:-1]
    is_quoted = any(re.search(rf"""["'`](\./)?{re.escape(folder)}/?["'`]""", text) for folder in folders)
    return is_quoted or (bool(folders) and _imports(text, folders[-1]))


def _imports(text: str, module: str) -> bool:
    return bool(re.search(rf"(?m)^\s*(from|import|import [\w., ]+,) +{re.escape(module)}\b", text))


def _is_part_of_checks(name: str, checks: str) -> bool:
    stem = re.escape(name.removesuffix(".py"))
    return name.endswith(".py") and bool(re.search(rf"from \.{stem}\b|from \. import [\w, ]*\b{stem}\b", checks))


def _text(content: bytes) -> str:
    return content.decode(errors="replace")
