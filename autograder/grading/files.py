"""A submission's files: chooses the ones to grade, and names the others as a notebook expects to find them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from autograder.course.assignment import Assignment, SourceNotebook
from autograder.errors import Unreadable
from autograder.notebooks.alignment import RestoredNotebook, StudentNotebook, align, restore
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import read_document
from autograder.platforms import own_names
from autograder.text import without_blank_lines

Files = Mapping[str, bytes | Unreadable]  # By name: each file's content, or why it could not be had.
_MOST_FILES_GRADED = 4
_MOST_CANDIDATES = 20
_ENOUGH_FOUND = 0.3


@dataclass
class ChosenFile:
    """A student's file, taken as their copy of the `source` notebook. `doubts` ask the instructor to look."""

    name: str
    document: list[Cell]
    source: SourceNotebook
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    rivals: list[str] = field(default_factory=list)  # Copies with as many answers, but other ones.

    @cached_property
    def aligned(self) -> StudentNotebook:
        return align(self.document, self.source.cells)

    @cached_property
    def restored(self) -> RestoredNotebook:
        return restore(self.document, self.source.cells)


Selection = dict[str, ChosenFile]  # By the name of the source notebook, in the assignment's order.


@dataclass
class FileChoice:
    """The `selections` are alternatives, the likeliest first: each is graded, and the best result counts."""

    selections: list[Selection]
    readable: list[str]
    problems: dict[str, str]  # Why each of the other files could not be read.

    @property
    def damaged(self) -> dict[str, str]:
        """The problems of the files whose names promise work."""
        return {name: problem for name, problem in self.problems.items() if should_hold_work(name)}


def choose_files(assignment: Assignment, files: Files) -> FileChoice:
    """Finds the assignment's notebooks among a student's files, by its format's `file_rule`."""
    if assignment.format.file_rule == "best score":
        documents, problems = read_documents(files)
        return FileChoice(_likeliest(assignment, documents), list(documents), problems)
    documents, problems = read_documents(_without_modules(files))
    selection = _by_name(assignment.notebooks, documents)
    return FileChoice([selection] if selection else [], list(documents), problems)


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
            inner = parts[len(folder) :] if parts[:-1][: len(folder)] == folder else parts[-1:]
            inner = inner[1:] if len(inner) > 1 and inner[0].lower().endswith(".zip") else inner
            for first in own_names(inner[0]):
                beside.setdefault("/".join([first, *inner[1:]]), content)
    return beside


def _likeliest(assignment: Assignment, documents: dict[str, list[Cell]]) -> list[Selection]:
    """The few files whose own cells use the most of the assignment's words and labels."""
    words = {*assignment.points, *assignment.spec.title.lower().split(), "input("}

    def likeness(file: ChosenFile) -> int:
        text = "\n".join(cell.source for cell in file.aligned.own_cells).lower()
        return sum(word in text for word in words) + sum(bool(cell.grade_id) for cell in file.aligned.own_cells)

    files = [ChosenFile(name, document, assignment.notebooks[0]) for name, document in documents.items()]
    return [{file.source.name: file} for file in sorted(files, key=likeness, reverse=True)[:_MOST_FILES_GRADED]]


def _without_modules(files: Files) -> Files:
    """Beside notebooks, a .py file is a module. Without any, it may hold the answers."""
    if not any(name.lower().endswith(".ipynb") for name in files):
        return files
    return {
        name: content
        for name, content in files.items()
        if ".ipynb" in name.lower() or name.lower().endswith(".zip") or "." not in name.rpartition("/")[2]
    }


def _by_name(notebooks: list[SourceNotebook], documents: dict[str, list[Cell]]) -> Selection:
    """For each notebook, the file of that name as in nbgrader, or else the best of those that hold its cells."""
    fits = {name: [ChosenFile(name, document, each) for each in notebooks] for name, document in documents.items()}
    chosen: Selection = {}
    for name in sorted(fits, key=lambda name: name.count("/")):
        for file in fits[name]:
            is_named = f"{file.source.name}.ipynb" in own_names(name.rpartition("/")[2])
            if is_named and file.source.name not in chosen and not _fits_another(file, fits[name]):
                chosen[file.source.name] = file
    taken = {file.name for file in chosen.values()}
    spare = sorted((name for name in fits if name not in taken), key=lambda name: name.endswith(".py"))
    copies = [max(fits[name], key=_fit) for name in spare[:_MOST_CANDIDATES]]
    if not len(notebooks) == len(documents) == 1:
        copies = [file for file in copies if file.restored.share_found >= _ENOUGH_FOUND]
    for source in notebooks:
        others = [file for file in copies if file.source is source]
        if others and source.name not in chosen:
            best = chosen[source.name] = max(others, key=lambda f: (not f.restored.is_foreign, f.restored.answered))
            best.notes.append(
                f"No file is called {source.name}.ipynb. {best.name} holds its cells, and was graded in its place."
            )
        if source.name in chosen:
            _note_copies(chosen[source.name], [file for file in others if file is not chosen[source.name]])
    return {source.name: chosen[source.name] for source in notebooks if source.name in chosen}


def _fits_another(file: ChosenFile, fits: list[ChosenFile]) -> bool:
    """Whether a file holds clearly more of another notebook, as when two were saved under each other's names."""
    share = file.restored.share_found
    return share < 0.7 and any(other.restored.share_found > share + 0.25 for other in fits)


def _fit(file: ChosenFile) -> tuple[float, bool]:
    notebook, name = (re.sub(r"[\W_]", "", text.casefold()) for text in (file.source.name, file.name))
    return file.restored.share_found, notebook in name


def _answers(file: ChosenFile) -> list[str]:
    return [without_blank_lines(cell.source) for cell in file.restored.cells if cell.is_answer]


def _note_copies(file: ChosenFile, copies: list[ChosenFile]) -> None:
    for copy in copies[:5]:
        if copy.restored.answered > file.restored.answered:
            file.doubts.append(f"{file.name} was graded, but its copy {copy.name} has more answers.")
        elif copy.restored.answered:
            file.notes.append(f"{file.name} was graded, and not its copy {copy.name}.")
            if copy.restored.answered == file.restored.answered and _answers(copy) != _answers(file):
                file.rivals.append(copy.name)
