"""Over a slow connection, on ipywidgets 7.7.1 and 8, what is scored is what the player saw in the box."""

import shutil
import sys

import pytest
from playwright.sync_api import expect

from autograder.games.rules import PRESETS
from autograder.games.widgets.hunt_board import Hunt
from autograder.games.widgets.shared_board import secret_of
from tests.browser.players import SLOW_CONNECTION, Player, free_port
from tests.kernels import python_for
from tests.servers import serving
from tests.support import ROOT, code_cell, labelled, released, solution_cells, write_files

pytestmark = pytest.mark.slow
SECRET = secret_of("game 7", PRESETS["course"])
WRONG = next(code for code in ("1234", "4321") if code != SECRET)


@pytest.fixture(scope="module", params=["newest", "colab"])
def address(request, browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("voila")
    shutil.copy(ROOT / "assignments" / "play" / "play.ipynb", folder)
    sources = [labelled(released(), "setup")["source"], *solution_cells()[:5], labelled(released(), "board")["source"]]
    write_files(folder, {"own.ipynb": released() | {"nbformat_minor": 4, "cells": list(map(code_cell, sources))}})
    options = ["voila", "--no-browser", "--Voila.ip=127.0.0.1", f"--port={free_port()}"]
    python = sys.executable if request.param == "newest" else python_for("colab")
    with serving(options, folder, request.param, python) as address:
        yield f"{address}voila/render/"


def arrive(page, address):
    page.add_init_script(SLOW_CONNECTION)
    page.goto(address)
    player = Player(page)
    player.box.click()
    return player


@pytest.mark.parametrize("notebook", ["play.ipynb", "own.ipynb"])
def test_quick_typing_tapping_and_double_clicks(page, address, notebook):
    player = arrive(page, address + notebook)
    player.type("123")
    page.wait_for_timeout(500)
    player.type("45\n")
    expect(player.message).to_contain_text("12345 cost no guess")
    player.button("1").dblclick()
    expect(player.box).to_have_value("11")
    player.press("Undo", "Undo", "6")
    player.type("1")
    player.press("1", "Undo", "Undo", "Undo")
    player.type("1123\n1223\n")
    expect(player.message).to_contain_text("1223 cost no guess")
    player.press("6", "5")
    player.type("4")
    player.press("3")
    player.button("Guess").dblclick()
    player.settle()
    player.expect_guesses("6543")


def test_the_end_of_a_game_stays_and_so_does_a_game_in_progress(page, address):
    player = arrive(page, address + "play.ipynb")
    player.card.get_by_text("Play together").click()
    for finish in (lambda: player.type("\n\n"), player.button("Guess").dblclick):
        player.card.get_by_label("Game number").fill("7")
        player.type("\n")
        player.type(f"{WRONG}\n" * 5 + WRONG)
        finish()
        player.settle()
        player.expect_guesses(*[WRONG] * 6)
        expect(player.message).to_contain_text(f"The secret was {SECRET}")
    expect(player.board).to_contain_text(f"Guess 2, {WRONG}, could not have been the secret. If it were, row 1")
    player.card.get_by_label("Game number").fill("7")
    player.press("Play it")
    player.type(f"{WRONG}\n")
    player.press("Computer guesses")
    player.card.get_by_label("Rules", exact=True).select_option("Letters")
    expect(player.board).to_contain_text("letters from A to H")
    player.press("You guess")
    player.expect_guesses(WRONG)
    player.press("Give up")
    expect(player.message).to_contain_text(SECRET)
    player.type("\n")
    expect(player.board).to_contain_text("letters from A to H")


def fits(secret, chips):
    hunt = Hunt(secret)
    for number, _ in chips:
        hunt.guess(number)
    return [hint for _, hint in hunt.history] == [hint for _, hint in chips]


def test_advice_that_is_asked_for_early_is_for_the_new_turn(page, address):
    player = arrive(page, address + "play.ipynb")
    player.card.get_by_text("Play together").click()
    player.card.get_by_label("Game number").fill("7")
    player.type("\n")
    player.card.get_by_label("Coach").check()
    player.press("Suggest a guess")
    player.settle()
    player.type("\n")
    player.button("Suggest a guess").press("Enter")
    player.settle()
    assert player.box.input_value() != "1234" and player.box.input_value() in player.message.text_content()


def test_one_answer_for_the_computer_and_no_hunt_behind(page, address):
    player = arrive(page, address + "play.ipynb")
    player.press("Computer guesses")
    player.board.get_by_role("group", name="Cows").get_by_label("3").check()
    player.button("Answer").dblclick()
    player.settle()
    expect(player.rows).to_have_count(1)
    player.press("Warmer or Colder", "4")
    player.type("2\n")
    expect(player.message).to_contain_text("42")
    player.settle()
    numbers = range(1, 101)
    while "You win" not in player.message.text_content():
        chips = [chip.split() for chip in player.board.locator(".bc-chip").all_text_contents()]
        numbers = [number for number in numbers if fits(number, chips)]
        player.type(f"{numbers.pop(len(numbers) // 2)}\n")
        player.settle()
    expect(player.message).to_contain_text("You win")
    player.type("50\n75\n20\n")
    player.settle()
    chips = player.board.locator(".bc-chip b").all_text_contents()
    assert chips == ["50", "75", "20"][: len(chips)] and (len(chips) == 3 or "You win" in player.message.text_content())
