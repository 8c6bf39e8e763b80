"""Under a course's own rules, nothing that a player sees shows the default ones."""

import io
import re

import pytest

from autograder.games.rules import PRESETS, Rules
from autograder.games.terminal import play_in_terminal
from autograder.games.widgets.app import App
from autograder.games.widgets.how_to_play import how_to_play
from autograder.games.widgets.own_game import show_own_game
from autograder.games.widgets.page import Move
from tests.games.moves import guess, move, text_of

FIVE = Rules("0123456789", 5, limit=8, letters="HNM")
ODD = Rules("13579", 3, limit=5, letters="GYB")
CYRILLIC = Rules("123456", 4, limit=6, letters="БКМ")


def pegs_of(html):
    return set(re.findall('bc-peg bc-(.)">(.)', html))


@pytest.mark.parametrize("rules", [FIVE, ODD, CYRILLIC])
def test_every_peg_has_the_courses_letter(rules):
    app = App(rules)
    guess(app, rules.example[1])
    move(app, "break", "answer", bulls="1", cows="1")
    assert pegs_of(app.page.mail.value) == set(zip("BCX", rules.letters, strict=True))


@pytest.mark.parametrize("preset", ["classic", "own"])
def test_typed_rules_keep_the_courses_letters(preset):
    app = App(FIVE)
    move(app, "app", "preset", value=preset)
    move(app, "app", "rules", symbols="1-7", length="3", limit="0")
    assert app.board.round.rules.letters == "HNM"


def test_the_course_preset_leads_back_to_the_courses_rules():
    app = App(FIVE)
    move(app, "app", "preset", value="mastermind")
    move(app, "app", "preset", value="course")
    assert app.board.round.rules == FIVE


def test_how_to_play_works_an_example_of_the_rules():
    assert text_of(how_to_play(ODD)).startswith(
        "How to playCrack my secret code. Say that it is 153, and you guess 751:=1531751GYB"
        "G A bull is right, and in its place: the 5.Y A cow is right, but in another place: the 1."
        "B A miss is not in the secret: the 7."
    )


@pytest.mark.parametrize(
    "rules", [*PRESETS.values(), Rules("789", 3), Rules("78", 2), Rules("78", 1), Rules("AB", 5, repeats=True)]
)
def test_the_example_is_a_legal_wrong_guess(rules):
    secret, wrong = rules.example
    assert rules.read(secret) != rules.read(wrong)


def test_the_review_uses_the_courses_letters():
    app = App(ODD)
    app.board.round.secret = "153"
    guess(app, "751", "751", "153")
    assert "would have got GGG. But it got GYB." in app.board.html()


def test_a_correction_uses_the_courses_letters():
    app = App(ODD)
    move(app, "break", "answer", bulls="0", cows="0")
    move(app, "break", "submit", text="153")
    assert "should have had GYY, not BBB." in app.breaker.html()


@pytest.mark.parametrize(("limit", "labels"), [(5, "2 3 4 5"), (8, "2 3 4 5 6 7 8"), (99, "2 3 ⋮ 99"), (0, "")])
def test_the_empty_rows_run_to_the_limit(limit, labels):
    html = App(Rules("13579", 3, limit=limit)).board.html()
    assert re.findall('bc-empty"><small>(.*?)<', html) == labels.split()


def own_board(rules, answer):
    """A student's board, whose `response` always returns this answer."""
    return show_own_game({"_course_call": lambda name, first, second: (answer, "")}, rules)


def test_the_own_board_reads_the_courses_letters():
    board = own_board(ODD, "GBB")
    board.round.secret = "135"
    board.act(Move("guess", "submit", {"text": "179"}))
    assert "179 has 1 bull and 0 cows." in board.html()


def test_the_own_board_refuses_the_default_letters():
    board = own_board(FIVE, "BBBCX")
    assert "gave 'BBBCX', which can't be the feedback" in text_of(board.html())


def test_the_terminal_shows_only_the_courses_game(monkeypatch, capsys):
    monkeypatch.setattr(Rules, "draw", lambda rules, dice: "01234")
    monkeypatch.setattr("sys.stdin", io.StringIO("02189\n"))
    play_in_terminal(FIVE)
    assert capsys.readouterr().out.splitlines()[1:4] == [
        "H is right and in place, N is right but elsewhere, M is a miss. You can also type hint or quit.",
        "The letters don't line up with your guess: for the secret 02189, the guess 32089 gets HHHNM.",
        "Guess 1 of 8:   HNNMM",
    ]


def test_the_terminal_declines_a_hint_among_too_many_codes(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\n"))
    play_in_terminal(Rules("0123456789", 9))
    assert "3,628,800 codes are too many" in capsys.readouterr().out
