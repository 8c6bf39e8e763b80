"""Which answers are marked as one."""

import pytest

from autograder.gradebook.likeness import likeness_of
from autograder.notebooks.cells import Cell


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
