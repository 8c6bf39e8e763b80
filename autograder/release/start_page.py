"""The page that tells students where to begin."""

from autograder.course.own_format import NOTEBOOK_METADATA
from autograder.course.settings import PLAY, CourseSettings
from autograder.release.prepared_notebook import colab_link, to_text

START = "start.ipynb"


def start_page(settings: CourseSettings, ids: list[str], has_play: bool) -> str:
    rows = ["| | Notebook | It teaches | Allow about |", "|---|---|---|---|"]
    for number, id in enumerate(ids, 1):
        entry = settings.assignments[id]
        time = f"{entry.minutes} minutes" if entry.minutes else ""
        rows.append(f"| {number} | {_links(entry.title or id, id, settings)} | {entry.teaches} | {time} |")
    intro = (
        "Take these in order. Each is one file with nothing to install: open it in Colab "
        "(**File ▸ Upload notebook**) or in Jupyter, and follow it from the top."
    )
    paragraphs = [f"# {settings.title}", intro, "\n".join(rows)]
    if has_play:
        paragraphs.append(f"To see what you are building, {_links('play the finished games', PLAY, settings)}.")
    return "\n\n".join(paragraphs) + "\n"


def _links(title: str, id: str, settings: CourseSettings) -> str:
    colab = colab_link(id, settings)
    return f"[{title}]({id}/{id}.ipynb)" + (f" ([open in Colab]({colab}))" if colab else "")


def start_notebook(page: str) -> str:
    """The same page for JupyterLab, which opens a Markdown file as raw text."""
    cell = {"cell_type": "markdown", "id": "start", "metadata": {}, "source": page.splitlines(keepends=True)}
    return to_text({"cells": [cell], "metadata": NOTEBOOK_METADATA, "nbformat": 4, "nbformat_minor": 5})
