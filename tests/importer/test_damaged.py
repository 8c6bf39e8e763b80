"""A damaged notebook is refused in a sentence."""

import json

import pytest

from autograder.course.discovery import course_to_add_to
from autograder.course.source import read_source
from autograder.errors import UserError
from autograder.importer.importer import import_notebook

CELL = {"cell_type": "code", "source": "x = 1", "metadata": {}}
WORDY_POINTS = CELL | {"metadata": {"nbgrader": {"grade": True, "grade_id": "one", "points": "two"}}}


def written(folder, cell, metadata):
    path = folder / "model.ipynb"
    path.write_text(json.dumps({"cells": [cell], "metadata": metadata}), "utf-8")
    return path


@pytest.mark.parametrize(
    ("cell", "metadata", "words"),
    [
        (CELL, {"kernelspec": None}, "is damaged"),
        (None, {}, "is damaged"),
        (CELL | {"source": None}, {}, "is damaged"),
        (WORDY_POINTS, {}, "the cell 'one' has \"two\" as its points"),
    ],
)
def test_it_is_not_imported(tmp_path, cell, metadata, words):
    path = written(tmp_path, cell, metadata)
    with pytest.raises(UserError, match=f"model.ipynb:? {words}"):
        import_notebook(course_to_add_to(tmp_path), "hw", path)


def test_a_source_notebooks_points_must_be_numbers(tmp_path):
    path = written(tmp_path, WORDY_POINTS, {})
    with pytest.raises(UserError, match="Give a number"):
        read_source(path)
