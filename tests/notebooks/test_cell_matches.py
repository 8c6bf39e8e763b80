"""Which of a student's cells is which of the instructor's."""

from dataclasses import replace

import pytest

from autograder.notebooks.alignment import align, restore
from autograder.notebooks.cell_matches import CellMatches
from autograder.notebooks.cells import Cell

QUESTION = Cell("Double it.", "markdown", id="question", released="Double it.")
ANSWER = Cell("def double(n): ...", id="answer", label={"grade_id": "double", "solution": True}, released="pass")
TEST = Cell("assert double(1)", id="test", label={"grade_id": "t", "grade": True}, released="assert double(1)")
ORIGINALS = [QUESTION, ANSWER, TEST]
STRIPPED = [Cell("Double it.", "markdown"), Cell("def double(n): return 2 * n"), Cell("assert double(1)")]


def test_a_label_comes_before_an_id():
    matches = CellMatches([Cell("", id="test", label={"grade_id": "double"}), Cell("", id="question")], ORIGINALS)
    assert matches.found == {0: (1, "label"), 1: (0, "id")}


def test_a_stripped_answer_is_found_anywhere_by_its_definition():
    matches = CellMatches([STRIPPED[1], STRIPPED[0]], ORIGINALS)
    matches.search_by_content()
    assert matches.found == {0: (1, "definition"), 1: (0, "text")}


def test_a_stripped_answer_is_found_between_its_neighbours():
    matches = CellMatches(STRIPPED, ORIGINALS)
    matches.search_by_order()
    assert matches.found == {0: (0, "text"), 1: (1, "position"), 2: (2, "text")}


def test_an_untouched_copy_does_not_hide_an_answer():
    matches = CellMatches([ANSWER, replace(ANSWER, source="pass")], ORIGINALS)
    matches.search_by_order()
    assert matches.places == {1: 0}


@pytest.mark.parametrize("view", [align, restore])
@pytest.mark.parametrize(("labels", "is_foreign"), [(["x"], False), (["x", "y"], True), (["x", "double"], False)])
def test_both_views_agree_on_a_foreign_notebook(view, labels, is_foreign):
    notebook = view([Cell("", label={"grade_id": label}) for label in labels], ORIGINALS)
    assert notebook.is_foreign == is_foreign
