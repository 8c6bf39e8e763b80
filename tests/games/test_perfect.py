import pytest

from autograder.games import perfect
from autograder.games.rules import PRESETS, Rules, score
from autograder.games.solver import full_field


def game_lengths(field, first=None):
    guess = first or perfect.advised_guess(field)
    for feedback in field.answers(guess):
        after = field.after(guess, feedback)
        yield from [len(after.history)] if feedback.bulls == 4 else game_lengths(after)


@pytest.mark.parametrize("first", [None, "6142"])
def test_the_advice_cracks_all_codes_in_the_fewest_guesses_whatever_the_first(first):
    lengths = list(game_lengths(full_field(PRESETS["course"]), first))
    assert (len(lengths), sum(lengths), max(lengths)) == (360, 1446, 5)


def test_play_stays_perfect_with_other_letters_and_another_limit():
    lengths = game_lengths(full_field(Rules("123456", 4, limit=8, letters="HNM")))
    assert sum(lengths) == 1446


@pytest.mark.slow
def test_the_search_finds_the_stored_second_guesses():
    assert perfect.second_guesses() == perfect.SECOND


def test_a_player_who_has_wasted_turns_still_gets_advice():
    field = full_field(PRESETS["course"])
    for guess in ["1234"] * 4 + ["1245"] * 3:
        field = field.after(guess, score("5132", guess))
    assert perfect.advised_guess(field) in full_field(PRESETS["course"]).codes


def test_the_last_guess_is_one_that_could_win():
    field = full_field(PRESETS["course"])
    for guess in ("6512", "3624", "1256", "4623", "3642"):
        field = field.after(guess, score("6321", guess))
    assert perfect.advised_guess(field) in field.codes
