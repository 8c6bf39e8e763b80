import random

import pytest

from autograder.games.rounds import Round
from autograder.games.rules import PRESETS, Rules, RulesError
from autograder.games.widgets.hunt_board import Hunt
from tests.support import cli


@pytest.mark.parametrize(
    ("settings", "reason"),
    [(("123", 4), "can't fill 4 places"), (("1123", 2), "only once"), (("1", 1), "from 2 to"), (("123", 0), "length")],
)
def test_impossible_settings_are_explained(settings, reason):
    with pytest.raises(RulesError, match=reason):
        Rules(*settings)


@pytest.mark.parametrize(("text", "reason"), [("123", "that has 3"), ("1237", "7 is not in"), ("1231", "1 is there")])
def test_an_illegal_guess_is_refused_with_its_reason_at_no_cost(text, reason):
    game = Round(PRESETS["course"], "1326")
    with pytest.raises(RulesError, match=reason):
        game.guess(text)
    assert game.guesses_left == 6


def test_a_round_is_won_or_lost_on_the_last_guess():
    for last, won in (("1, 3, 2, 6", True), ("4316", False)):
        game = Round(PRESETS["course"], "1326")
        feedback = [str(game.guess("4316")) for _ in range(5)]
        assert feedback == ["BBCX"] * 5
        assert not game.over
        game.guess(last)
        assert game.over
        assert game.won == won


@pytest.mark.parametrize("rules", PRESETS.values())
def test_a_drawn_secret_is_legal_in_any_case(rules):
    secret = rules.draw(random.Random(1))
    assert rules.read(secret.lower()) == secret


def test_the_hunt_gives_each_hint():
    game = Hunt(42)
    for text in ("52", "60", "24", "41", "42"):
        game.guess(text)
    assert [hint for _, hint in game.history] == ["Warm", "Colder", "Same", "Warmer", "Found"]


def test_the_hunt_refuses_a_number_out_of_bounds():
    with pytest.raises(RulesError, match="Out of bounds"):
        Hunt(42).guess("101")


def test_the_terminal_game_refuses_hints_and_ends_with_its_input():
    said = cli("play", "--text", input="12\nhint\n").stdout
    assert "that has 2" in said
    assert "still fit: 360" in said
    assert "The secret was" in said
