"""Whole games in Chromium, by mouse and by keyboard, and the page that `autograder play` serves."""

import os
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.players import Player, free_port
from tests.servers import jupyterlab, serving
from tests.support import ROOT, filled, write_files

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def voila(browser, tmp_path_factory):
    with serving(["autograder", "play", "--port", free_port()], tmp_path_factory.mktemp("voila")) as address:
        yield lambda page: page.goto(address)


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    folder = write_files(
        tmp_path_factory.mktemp("lab"), {"work.ipynb": filled(edit={"get_guess": ["123456", "1234567"]})}
    )
    shutil.copy(ROOT / "assignments" / "play" / "play.ipynb", folder)
    with jupyterlab(folder) as open_and_run:
        yield lambda page, name="play.ipynb": open_and_run(page, name)


def tab_to(page, control):
    for _ in range(40):
        if control.evaluate("control => control == document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("the keyboard cannot reach it")


@pytest.mark.parametrize("server", ["voila", "lab"])
def test_an_illegal_guess_and_a_win_by_either_hand(page, server, request):
    request.getfixturevalue(server)(page)
    for hand in ("mouse", "keyboard"):
        player = Player(page, hand)
        player.enter("1123")
        expect(player.message).to_contain_text("1 is there more than once")
        expect(player.board).to_contain_text("6 guesses left")
        player.win()
        expect(player.board.get_by_label("Your result")).to_contain_text("🟢🟢🟢🟢")
        player.press("New game")
        expect(player.rows).to_have_count(0)
    expect(player.card).to_contain_text("Played 2 · Won 2")


@pytest.mark.parametrize("server", ["voila", "lab"])
def test_all_of_it_by_keyboard_with_results_in_a_live_region(page, server, request):
    request.getfixturevalue(server)(page)
    player = Player(page)
    player.button("You guess").focus()
    region = player.message.element_handle()
    tab_to(page, player.card.get_by_label("Coach"))
    player.type(" ")
    tab_to(page, player.button("Suggest a guess"))
    player.type("\n\n")
    player.expect_guesses("1234")
    assert "1234" in region.text_content()  # The very same element, or a screen reader would say nothing.
    player.button("You guess").focus()
    tab_to(page, player.button("Computer guesses"))
    player.type("\n")
    tab_to(page, player.board.get_by_role("radio").first)
    page.keyboard.press("ArrowDown")
    player.type("0")
    page.keyboard.press("Tab")
    player.type("1\n")
    expect(player.message).to_contain_text("contradict")
    player.type("5612\n")
    expect(player.message).to_contain_text("Guess 1 should have had CCXX, not CXXX")


def test_own_rules_and_crossing_out_on_a_small_dark_phone(page, voila):
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")
    voila(page)
    player = Player(page, "mouse")
    expect(player.board).to_contain_text("don't line up")
    expect(page).to_have_title("Bulls and Cows")
    expect(page.locator("body")).to_have_css("background-color", "rgb(11, 28, 23)")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/phone.png", full_page=True)
    player.card.get_by_label("Rules", exact=True).select_option("Your own rules")
    player.card.get_by_label("Symbols", exact=True).fill("a-z")
    player.card.get_by_label("Length").fill("3")
    player.type("\n")
    expect(player.board).to_contain_text("3 different letters from A to Z")
    player.board.get_by_text("Cross out letters").click()
    player.board.get_by_role("checkbox", name="Q").check()
    player.guess("ABC")
    expect(player.button("Q")).to_have_class("bc-out")
    for tab in ("You guess", "Computer guesses", "Warmer or Colder"):
        player.press(tab)
        assert player.card.evaluate("""card => [...card.querySelectorAll('button, .bc-pick')].every(each => {
            const {width, right} = each.getBoundingClientRect();
            return !width || (width >= 40 && right <= 320 && each.scrollWidth <= each.clientWidth);
        })""")


def test_a_reloaded_page_ends_its_kernel_and_a_stopped_server_is_announced(page, tmp_path):
    kernel = "JSON.parse(document.getElementById('jupyter-config-data').textContent).kernelId"
    with serving(["autograder", "play", "--port", free_port()], tmp_path) as address:
        page.set_viewport_size({"width": 800, "height": 500})
        page.goto(address)
        Player(page).guess("1234")
        first = page.evaluate(kernel)
        page.reload()
        Player(page).guess("1234")
        assert page.request.get(f"{address}api/kernels/{first}").status == 404
    expect(page.get_by_role("alert").filter(has_text="The game has stopped")).to_be_in_viewport()


def test_checks_and_the_own_board_in_the_student_notebook(page, lab):
    lab(page, "work.ipynb")
    expect(page.locator(".ag", has_text="steps passed")).to_contain_text("has a digit outside 1 to 6")
    expect(page.locator(".ag-passed", has_text="count_bulls").first).to_contain_text("Well done")
    Player(page).win()


def test_a_second_click_misses_whatever_has_moved_under_it(page, voila):
    voila(page)
    player = Player(page, "mouse")
    player.press("Computer guesses")
    player.board.get_by_role("group", name="Cows").get_by_label("3").check()
    player.button("Answer").dblclick(delay=90)
    player.settle()
    assert [radio.input_value() for radio in player.board.locator(":checked").all()] == ["0", "0"]


def test_the_first_feedback_is_in_sight_on_a_laptop(page, lab):
    page.set_viewport_size({"width": 1280, "height": 720})
    lab(page)
    player = Player(page)
    player.box.click()
    player.guess("1234")
    for part in (player.rows, player.message):
        expect(part).to_be_in_viewport(ratio=0.99)
