"""Claims about a guess, against the game's own rules."""

from itertools import product

from autograder.games.claims import fits, what_is_off
from autograder.games.codes import codes_from
from autograder.games.rules import score


def test_only_the_true_counts_fit():
    for code in codes_from("123456"):
        feedback = score(code, "4316")
        true = [claim for claim in product(range(5), repeat=2) if fits(code, "4316", *claim)]
        assert true == [(feedback.bulls, feedback.cows)]


def test_wrong_counts_are_put_into_words():
    assert what_is_off("1326", "4316", 2, 2) == "too many cows"
    assert what_is_off("1326", "4316", 1, 2) == "too few bulls and too many cows"
