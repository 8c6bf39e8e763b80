"""Which answers are marked as one."""

import pytest

from autograder.gradebook.likeness import likeness_of
from autograder.gradebook.own_calls import find_own_calls
from autograder.notebooks.cells import Cell
from tests.support import assignment


def group_of(text):
    return likeness_of([Cell(text, "markdown")]).group


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"$\Sigma$", r"$\sigma$"),
        (r"\Sigma", r"\sigma"),
        ("$X$", "$x$"),
        ("X is the mean.", "x is the mean."),
        ("About 5 mW.", "About 5 MW."),
        ("Co forms.", "CO forms."),
        ("Var = 2", "var = 2"),
        ("1. 5", "1.5"),
        ("    if a:\n      b\n      c", "    if a:\n      b\n    c"),
        ("```\nif a:\n  b\n  c\n```", "```\nif a:\n  b\nc\n```"),
    ],
)
def test_answers_that_may_mean_different_things_are_marked_apart(one, other):
    groups = {group_of(one), group_of(other)}
    assert len(groups) == 2


@pytest.mark.parametrize(("one", "other"), [("Yes. The mean.", "yes.  the mean ."), ("$x+y$", "$x + y$")])
def test_spacing_and_a_sentences_capital_do_not_part_answers(one, other):
    groups = {group_of(one), group_of(other)}
    assert len(groups) == 1


def test_a_literal_that_cannot_be_worked_out_is_only_an_unread_argument():
    huge = "1" + "0" * 310 + " + 1j"
    own = find_own_calls(assignment(), [Cell(f"x = {huge}\ncount_bulls(x, [1])\ncount_bulls({huge}, [1])")])
    assert own.calls["count_bulls"] == [None, None]
