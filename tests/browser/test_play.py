"""Whole games in Chromium, by mouse and by keyboard."""

import re
import shutil
import socket

import pytest
from playwright.sync_api import expect

from autograder.games.rules import PRESETS, Feedback
from autograder.games.solver import full_field
from tests.servers import jupyterlab, serving
from tests.support import ROOT, filled, write_files

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def voila(browser, tmp_path_factory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with serving(["autograder", "play", "--port", port], tmp_path_factory.mktemp("voila")) as address:
        yield lambda page: page.goto(address)


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    folder = write_files(
        tmp_path_factory.mktemp("lab"), {"work.ipynb": filled(edit={"get_guess": ["123456", "1234567"]})}
    )
    shutil.copy(ROOT / "assignments" / "play" / "play.ipynb", folder)
    with jupyterlab(folder) as open_and_run:
        yield lambda page, name="play.ipynb": open_and_run(page, name)


class Player:
    def __init__(self, page, hand):
        self.card, self.hand = page.locator(".bc"), hand
        self.box = self.card.get_by_placeholder("Or type").locator("visible=true")
        self.message = self.card.get_by_role("status").first
        self.pegs = self.card.locator(".bc-pegs:visible")

    def press(self, *labels):
        for label in labels:
            self.card.get_by_role("button", name=label, exact=True).first.click()

    def enter(self, text):
        if self.hand == "mouse":
            self.press(*text, "Guess")
        else:
            self.box.press_sequentially(text)
            self.box.press("Enter")

    def guess(self, text):
        count = self.pegs.count()
        self.enter(text)
        expect(self.pegs).to_have_count(count + 1)
        expect(self.box).to_have_value("")
        return Feedback(*map(self.pegs.last.text_content().count, "BCX"))

    def new_game(self):
        self.press("New game") if self.hand == "mouse" else self.box.press("Enter")
        expect(self.pegs).to_have_count(0)

    def win(self):
        field = full_field(PRESETS["course"])
        while (feedback := self.guess(guess := field.best_guess())).bulls < 4:
            field = field.after(guess, feedback)
        expect(self.message).to_contain_text("You win")

    def lose(self):
        while self.guess("1234").bulls == 4:
            self.new_game()
        for _ in range(5):
            self.guess("1234")
        expect(self.message).to_contain_text(re.compile(r"The secret was [1-6]{4}"))

    def be_refused(self):
        self.enter("1123")
        expect(self.message).to_contain_text("1 is there more than once")
        expect(self.card).to_contain_text("6 guesses left")
        for _ in range(4):
            self.press("Undo") if self.hand == "mouse" else self.box.press("Backspace")
        expect(self.card.locator(".bc-now:visible .bc-code")).to_have_text("")


@pytest.mark.parametrize("server", ["voila", "lab"])
def test_an_illegal_guess_a_win_and_a_loss(page, server, request):
    request.getfixturevalue(server)(page)
    for hand in ("mouse", "keyboard"):
        player = Player(page, hand)
        player.be_refused()
        player.win()
        player.new_game()
        player.lose()
        player.new_game()
    expect(player.card).to_contain_text(re.compile(r"Played [4-9]"))


def test_the_coach_the_codebreaker_and_the_hunt_at_phone_width(page, voila):
    page.set_viewport_size({"width": 360, "height": 740})
    voila(page)
    player = Player(page, "mouse")
    player.card.get_by_label("Coach").check()
    expect(player.card).to_contain_text("360 codes still fit")
    player.press("Suggest a guess")
    expect(player.box).to_have_value("1234")
    assert player.card.evaluate(
        "card => card.scrollWidth <= card.clientWidth && card.getBoundingClientRect().right <= 360"
    )
    player.press("Computer guesses", "Answer")
    expect(player.message).to_contain_text("contradict")
    player.press(*"5612", "Reveal")
    expect(player.message).to_contain_text("Guess 1 should have had CCXX, not XXXX")
    player.press("Warmer or Colder")
    expect(player.message).to_contain_text("hiding a number")
    player.enter("101")
    expect(player.message).to_contain_text("Out of bounds")
    player.hand = "keyboard"
    player.box.fill("")
    player.enter("57")
    expect(player.card.locator(".bc-chip b")).to_have_text(["57"])


def test_checks_and_the_own_board_in_the_student_notebook(page, lab):
    lab(page, "work.ipynb")
    expect(page.locator(".ag", has_text="steps passed")).to_contain_text("has a digit outside 1 to 6")
    expect(page.locator(".ag-passed", has_text="count_bulls").first).to_contain_text("Well done")
    Player(page, "keyboard").win()
