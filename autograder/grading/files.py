"""A submission's files: the notebooks among them, and the others as a notebook should find them."""

import re
from collections.abc import Mapping

from autograder.errors import Unreadable
from autograder.intake.platforms import own_names
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import read_document

Files = Mapping[str, bytes | Unreadable]  # By name: each file's content, or why it could not be had.


def read_documents(files: Files) -> tuple[dict[str, list[Cell]], dict[str, str]]:
    """The files that hold cells, and what is wrong with each of the others."""
    documents, problems = {}, {}
    for name, content in files.items():
        try:
            if isinstance(content, Unreadable):
                raise content
            documents[name] = read_document(name, content)
        except Unreadable as problem:
            problems[name] = f"{name} {problem}"
    return documents, problems


def should_hold_work(name: str) -> bool:
    return bool(re.search(r"\.(ipynb|py|zip)\b", name.lower()))


def files_beside(notebook: str, files: Files) -> dict[str, bytes]:
    """The student's other files, by their paths from this one, and without what a platform added to their names."""
    folder, beside = notebook.split("/")[:-1], dict[str, bytes]()
    for name, content in files.items():
        parts = name.split("/")
        if name != notebook and isinstance(content, bytes) and not name.endswith(".ipynb"):
            # A file from elsewhere, such as a zip that was handed in with the notebook, keeps its path in there.
            inner = parts[len(folder) :] if parts[: len(folder)] == folder else parts[-1:]
            inner = inner[1:] if len(inner) > 1 and inner[0].lower().endswith(".zip") else inner
            for first in own_names(inner[0]):
                beside.setdefault("/".join([first, *inner[1:]]), content)
    return beside
