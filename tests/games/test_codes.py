"""What the bundled checks know about codes, against the game's own rules."""

import random
from itertools import permutations

import pytest

from autograder.games.codes import by_weight, codes_from, counts_in, line_up, weight
from autograder.games.rules import score

CODES = sorted(codes_from("123456"))


@pytest.mark.parametrize("digits", ["123456", "123456000"])
def test_codes_use_each_digit_as_often_as_it_is_given(digits):
    assert codes_from(digits) == set(map("".join, permutations(digits, 4)))


def test_a_weight_holds_the_bulls_and_the_cows():
    for code in CODES:
        feedback = score(code, "4316")
        assert divmod(weight(code, "4316"), 10) == (feedback.bulls, feedback.cows)


def test_piles_keep_the_order_of_the_codes():
    assert by_weight(["2134", "5612", "1243"], "1234") == {22: ["2134", "1243"], 2: ["5612"]}


@pytest.mark.parametrize(("text", "counts"), [("2 cows, 1 bull", (1, 2)), ("1B 2C", (1, 2)), ("1 bull", None)])
def test_counts_are_read_in_words_or_letters(text, counts):
    assert counts_in(text) == counts


def test_lining_up_adds_bulls_but_no_repeats():
    bulls = set()
    for seed in range(50):
        second = list("2345")
        line_up(list("1234"), second, 2, random.Random(seed))
        assert len(set(second)) == 4
        bulls.add(score("1234", "".join(second)).bulls)
    assert bulls == {0, 1, 2}
