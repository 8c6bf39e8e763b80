"""The question cell, as an instructor edits it."""

import pytest

from autograder.course.question_cells import QuestionCellError, question_text, read_question

CELL = """# question: mean
# Points: 1,5
# Examples
mean([1, 2]) == 1.5
mean([])  # raises ValueError
# Hidden cases
assert mean([4]) == 4
# Made up (delete any)
mean([0, 0])
# Hints
# Examples are your friend.
"""


def test_each_line_is_read_by_its_section():
    trials = [(t.source, t.stated, t.raises, t.is_hidden, t.is_made_up) for t in read_question(CELL).trials]
    assert trials == [
        ("mean([1, 2])", "1.5", "", False, False),
        ("mean([])", "", "ValueError", False, False),
        ("mean([4])", "4", "", True, False),
        ("mean([0, 0])", "", "", True, True),
    ]


def test_the_settings_and_hints_are_read():
    spec = read_question(CELL)
    assert (spec.name, spec.points, spec.hints) == ("mean", 1.5, ["Examples are your friend."])


@pytest.mark.parametrize("heading", ["# Hidden tests", "## hiden cases:", "# Hidden: mine"])
def test_a_heading_in_other_words_still_hides_its_cases(heading):
    spec = read_question(CELL.replace("# Hidden cases", heading))
    assert spec == read_question(CELL)


def test_a_hint_may_start_like_a_heading():
    spec = read_question(f"{CELL}# Hint: multiply.\n# Example: 2 * 3")
    assert spec.hints[1:] == ["Hint: multiply.", "Example: 2 * 3"]


def test_a_call_of_a_method_prepares_the_lines_below_it():
    cell = "# Question: Card\ncard = Card()\ncard.add(2)\ncard.total == 2\ncard = Card()\ncard.total == 0"
    setups = [trial.setup for trial in read_question(cell).trials]
    assert setups == ["card = Card()", "card = Card()\ncard.add(2)", "card = Card()"]


@pytest.mark.parametrize("cell", [CELL, "# Question: Card\ncard = Card()\ncard.add(2)\ncard.total == 2"])
def test_a_cell_that_is_written_again_says_the_same(cell):
    spec = read_question(cell)
    assert read_question(question_text(spec)) == spec


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Points: 1,5", "Pionts: 2", "Did you mean 'Points'"),
        ("question: mean", "Question: mean temp", "a name without spaces"),
        ("1,5", "two", "line 2 needs a number"),
        ("# Examples are your friend.", "Look at the examples.", "line 11 is not Python"),
        ("# Examples are your friend.", "mean([3])", "among the hints"),
    ],
)
def test_a_slip_is_named_with_its_line(old, new, words):
    with pytest.raises(QuestionCellError, match=words):
        read_question(CELL.replace(old, new))
