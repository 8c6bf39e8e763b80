import pytest

from autograder.checks import reading


@pytest.mark.parametrize(
    "text",
    [
        "1 bull, 2 cows",
        "Cows: 2, Bulls: 1",
        "BULLS = 1\nCOWS = 2",
        "2 cow(s)\n1 bull(s)",
        "Guess 3 bulls 1 cows 2",
        "5032 has one bull and two cows, 7 tries so far",
        "{'bulls': 1, 'cows': 2}",
    ],
)
def test_counts_are_read_in_any_order(text):
    assert reading.counts(text, "bull", "cow") == (1, 2)


def test_one_count_alone_is_not_a_report():
    assert reading.counts("2 cows, and bulls too", "bull", "cow") is None


def test_numbers_are_read_from_ordinals_and_words():
    assert reading.numbers("On your 3th go, the 21st; First try, TWO left") == [3, 21, 1, 2]


def test_words_are_whole_and_caseless():
    assert reading.words("WARMER!! luke-warm") == ["warmer", "luke", "warm"]


def test_news_ignores_changing_numbers():
    assert reading.news("Guess 4\nYou win", ["Guess 3"]) == ["You win"]
