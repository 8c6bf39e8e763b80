"""The app's state after a player's moves."""

import pytest

from autograder.games.rules import PRESETS
from autograder.games.widgets.app import App
from autograder.games.widgets.shared_board import secret_of
from tests.games.moves import guess, move, text_of


@pytest.fixture
def app():
    """The app in game 7, whose secret is 6321."""
    app = App()
    move(app, "guess", "numbered", number="7")
    return app


def test_a_preset_keeps_the_game_number(app):
    move(app, "app", "preset", value="letters")
    assert app.board.round.secret == secret_of("game 7", PRESETS["letters"])


def test_own_rules_keep_the_code_of_the_day(app):
    move(app, "guess", "daily", today="2026-01-01")
    move(app, "app", "preset", value="own")
    move(app, "app", "rules", symbols="1-9", length="3", limit="0")
    assert app.board.name == "the code of 2026-01-01"


def test_a_preset_that_waits_for_a_new_game_keeps_the_game_number(app):
    guess(app, "1234")
    move(app, "app", "preset", value="letters")
    move(app, "guess", "new")
    assert app.board.round.secret == secret_of("game 7", PRESETS["letters"])


def test_a_preset_keeps_a_drawn_number_that_friends_may_have_been_told():
    app = App()
    name = app.board.name
    move(app, "app", "preset", value="letters")
    assert app.board.name == name


def test_a_new_game_by_the_same_rules_leaves_the_game_number(app):
    move(app, "guess", "new")
    assert app.board.name != "game 7"


def test_a_known_secret_under_another_limit_counts_as_played_again(app):
    guess(app, "6321")
    move(app, "app", "preset", value="own")
    move(app, "app", "rules", symbols="1-6", length="4", limit="9")
    guess(app, "6321")
    assert "game 7, played again: 1/9" in text_of(app.board.html())


@pytest.mark.parametrize("extra", ["1256", "99"])
def test_a_guess_too_many_leaves_the_ending(app, extra):
    guess(app, *["1234"] * 6, extra)
    assert "The secret was 6321. This game is over." in text_of(app.board.html())


def test_enter_after_the_ending_starts_another_game(app):
    guess(app, "6321", "")
    assert not app.board.round.over


def win_the_hunt(app):
    app.hunt.game.secret = 42
    move(app, "hunt", "submit", text="42")


def test_an_illegal_number_leaves_the_hunt_won(app):
    win_the_hunt(app)
    move(app, "hunt", "submit", text="420")
    assert app.hunt.game.over


def test_a_number_that_opens_the_next_hunt_repeats_the_ending(app, monkeypatch):
    win_the_hunt(app)
    monkeypatch.setattr("random.Random.choice", lambda dice, numbers: 99)
    move(app, "hunt", "submit", text="7")
    assert "It was 42. You win in 1 guess. New game: 7 is cold!" in text_of(app.hunt.html())


def test_a_long_review_counts_and_folds_the_rest(app):
    move(app, "app", "preset", value="mastermind")
    guess(app, *["1111"] * 10)
    folded = text_of(app.board.html()).partition("4 more that could not have been the secret")[2]
    assert folded.count("1111, could not have been") == 4


def coach(app, value):
    move(app, "app", "coach", value=value)


def is_coach_credited(app):
    guess(app, app.board.round.secret)
    return "with the coach" in app.board.html()


def test_a_coach_that_was_switched_off_before_the_first_guess_gets_no_credit(app):
    coach(app, "on")
    move(app, "guess", "new")
    coach(app, "")
    credited = is_coach_credited(app)
    assert not credited


def test_a_coach_that_had_too_many_codes_gets_no_credit(app):
    coach(app, "on")
    move(app, "app", "preset", value="classic")
    move(app, "app", "rules", length="7", limit="")
    credited = is_coach_credited(app)
    assert not credited


def test_a_coach_that_suggested_the_first_guess_gets_credit(app):
    coach(app, "on")
    move(app, "guess", "suggest")
    coach(app, "")
    credited = is_coach_credited(app)
    assert credited


def test_a_coach_that_was_glanced_at_between_guesses_gets_credit(app):
    guess(app, "1234")
    coach(app, "on")
    coach(app, "")
    credited = is_coach_credited(app)
    assert credited
