import pytest

from autograder.games.rounds import Round
from autograder.games.rules import PRESETS, RulesError, listed_symbols
from autograder.games.solver import ruled_out
from autograder.games.widgets.page import Move
from autograder.games.widgets.shared_board import SharedBoard, result_to_paste, secret_of


def played(secret, *codes):
    game = Round(PRESETS["course"], secret)
    for code in codes:
        game.guess(code)
    return game


def test_a_number_always_gives_the_same_legal_secret_and_all_can_come_up():
    assert secret_of("game 7", PRESETS["course"]) == "6321"
    for rules in PRESETS.values():
        assert all(rules.read(secret_of(f"game {number}", rules)) for number in range(50))
    assert len({secret_of(f"game {number}", PRESETS["course"]) for number in range(5000)}) == 360


def test_the_result_to_paste_holds_no_guess():
    text = result_to_paste("game 7", played("1326", "4316", "1326"), was_coached=False)
    assert text == "Bulls and Cows, game 7: 2/6\n4 different digits from 1 to 6\n🟢🟢🟨⚫\n🟢🟢🟢🟢"


def test_the_review_names_the_guess_and_the_row_that_ruled_it_out():
    sentences = ruled_out(PRESETS["course"], played("1326", "4316", "1234", "1326").history)
    assert sentences == [
        "Guess 2, 1234, could not have been the secret. If it were, row 1, 4316, would have got CCCX. But it got BBCX."
    ]


@pytest.mark.parametrize(
    ("typed", "symbols"),
    [
        ("1-6", "123456"),
        ("a–c, 0 - 2", "ABC012"),
        ("+-*", "+-*"),
        ("0-2a-c", "012ABC"),
        ("а-в", "АБВ"),
        ("123 456", "123456"),
    ],
)
def test_symbols_may_be_ranges(typed, symbols):
    assert listed_symbols(typed) == symbols


def test_a_backward_range_is_refused():
    with pytest.raises(RulesError, match="no range"):
        listed_symbols("6-1")


@pytest.mark.parametrize("typed", ["1-10", "1 to 12", "10-15", "a-c, 1..10", "2, 4, 6, 8, 10"])
def test_a_number_of_two_digits_is_refused_as_a_symbol(typed):
    with pytest.raises(RulesError, match="a symbol is one character"):
        listed_symbols(typed)


def test_a_named_game_is_not_restarted_by_accident_and_a_replay_says_so():
    board, daily = SharedBoard(PRESETS["course"]), Move("guess", "daily", {"today": "2026-01-01"})
    board.act(daily)
    secret = board.round.secret
    for move in (Move("guess", "submit", {"text": secret[::-1]}), daily):
        board.act(move)
    assert len(board.round.history) == 1
    for move in (Move("guess", "give-up"), daily, Move("guess", "submit", {"text": secret})):
        board.act(move)
    assert "the code of 2026-01-01, played again: 1/6" in board.html()
