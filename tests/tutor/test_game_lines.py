"""Checked lines for dialogues and top-level code, in grading and in `check()`."""

import pytest

from tests.support import assignment, filled, solution_cells

FAULTS = [
    ("bulls_cows", "get_guess", "len(set(text)) != 4", "len(set(text)) < 3", "get_guess", 13),
    ("bulls_cows", "bulls_cows", "range(6)", "range(5)", "bulls_cows", 4),
    ("bulls_cows", "bulls_cows", "guess == secret", "guess != secret", "bulls_cows", 6),
    ("warmer_colder", "game", "guess == secret", "guess != secret", "win", 8),
    ("warmer_colder", "game", "len(guesses) == 1", "len(guesses) != 1", "first_hint", 11),
    ("warmer_colder", "game", "[-2]", "[-1]", "later_hints", 16),
    ("warmer_colder", "game", "guess == secret", "guess != secret", "first_hint", 8),
]


@pytest.mark.parametrize(("id", "cell", "old", "new", "step", "line"), FAULTS)
def test_grading_names_the_faulty_line_and_no_other(grade, id, cell, old, new, step, line):
    result = grade(filled(id, edit={cell: [old, new]}), id).steps[step]

    assert result.repair.line == line
    assert "One small change" in result.message
    assert grade(filled(id, cells={cell: result.repair.source}), id).steps[step].status == "passed"


@pytest.mark.parametrize(("id", "cell", "old", "new", "step", "line"), FAULTS[1::2])
def test_check_names_and_quotes_that_line(notebook, id, cell, old, new, step, line):
    book = notebook(*assignment(id).steps.values())
    book.user_ns["input"] = None  # The game stops at its first prompt.
    for source in ["import random", *solution_cells(id, edit={cell: [old, new]})]:
        book.run(source)
    del book.user_ns["input"]

    said = book.check(step)

    assert f"One small change on line {line} " in said
    assert new in said.partition(f"Line {line} is ")[2]
