"""Finds each of an nbgrader assignment's notebooks among a student's files, whatever they are called."""

import re
from dataclasses import dataclass, field

from autograder.course.assignment import SourceNotebook
from autograder.intake.platforms import own_names
from autograder.notebooks.alignment import RestoredNotebook, restore
from autograder.notebooks.cells import Cell

_MOST_CANDIDATES = 20
_ENOUGH_FOUND = 0.3


@dataclass
class Choice:
    """`doubts` are reasons for the instructor to look."""

    file: str
    notebook: RestoredNotebook
    repairs: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def choose(notebooks: list[SourceNotebook], documents: dict[str, list[Cell]]) -> dict[str, Choice]:
    """By the instructor's name for the notebook. As in nbgrader, a file of that very name comes first."""
    chosen: dict[str, Choice] = {}
    for source in notebooks:
        for file in sorted((file for file in documents if _is_named(file, source)), key=lambda file: file.count("/")):
            restored = restore(documents[file], source.cells)
            if source.name not in chosen and not _fits_another(restored, documents[file], notebooks):
                chosen[source.name] = Choice(file, restored)
    taken = {choice.file for choice in chosen.values()}
    spare = sorted((file for file in documents if file not in taken), key=lambda file: file.endswith(".py"))
    by_notebook: dict[str, list[Choice]] = {source.name: [] for source in notebooks}
    for file in spare[:_MOST_CANDIDATES]:
        fits = [(source, restore(documents[file], source.cells)) for source in notebooks]
        source, restored = max(fits, key=lambda fit: (fit[1].share_found, _letters(fit[0].name) in _letters(file)))
        if restored.share_found >= _ENOUGH_FOUND or (len(notebooks) == len(documents) == 1):
            by_notebook[source.name].append(Choice(file, restored))
    for name, others in by_notebook.items():
        if name in chosen:
            _mention(chosen[name], others)
        elif others:
            chosen[name] = _best(name, others)
    return chosen


def _is_named(file: str, source: SourceNotebook) -> bool:
    return f"{source.name}.ipynb" in own_names(file.rpartition("/")[2])


def _fits_another(restored: RestoredNotebook, document: list[Cell], notebooks: list[SourceNotebook]) -> bool:
    """Two notebooks may have been saved under each other's names."""
    if restored.share_found >= 0.7:
        return False
    return any(restore(document, other.cells).share_found > restored.share_found + 0.25 for other in notebooks)


def _best(name: str, candidates: list[Choice]) -> Choice:
    best = max(candidates, key=lambda each: (not each.notebook.is_foreign, each.notebook.answered))
    best.repairs.append(f"No file is called {name}.ipynb. {best.file} holds its cells, and was graded in its place.")
    _mention(best, [each for each in candidates if each is not best])
    return best


def _mention(choice: Choice, others: list[Choice]) -> None:
    for other in others[:5]:
        if other.notebook.answered > choice.notebook.answered:
            choice.doubts.append(f"{choice.file} was graded, but its copy {other.file} has more answers.")
        elif other.notebook.answered:
            choice.repairs.append(f"{choice.file} was graded, and not its copy {other.file}.")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
