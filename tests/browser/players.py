"""A player at the board, and a slow connection to its kernel."""

import socket

from playwright.sync_api import expect

from autograder.games.rules import PRESETS, Feedback
from autograder.games.solver import full_field

# 150 ms each way, and nothing out of order.
SLOW_CONNECTION = """
window.WebSocket = class extends WebSocket {
  send(data) { setTimeout(() => super.send(data), 150); }
  set onmessage(handler) { super.onmessage = event => setTimeout(() => handler(event), 150); }
};
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Player:
    def __init__(self, page, hand="keyboard"):
        self.page, self.card, self.hand = page, page.locator(".bc"), hand
        self.board = self.card.locator("[data-board]:visible")
        self.box = self.board.get_by_placeholder("Or type")
        self.message = self.board.get_by_role("status")
        self.rows = self.board.locator("> .bc-rows .bc-row:has(.bc-pegs)")

    def button(self, label):
        return self.card.get_by_role("button", name=label, exact=True)

    def press(self, *labels):
        for label in labels:
            self.button(label).click()

    def type(self, text):
        """A line break is Enter. The keys go to whatever has the focus."""
        self.page.keyboard.type(text)

    def enter(self, text):
        if self.hand == "mouse":
            self.press(*text, "Guess")
            self.page.wait_for_timeout(500)  # A quicker click on the same spot would be half of a double click.
        else:
            self.box.focus()
            self.type(f"{text}\n")

    def guess(self, text):
        count = self.rows.count()
        self.enter(text)
        expect(self.rows).to_have_count(count + 1)
        return Feedback(*map(self.rows.last.locator(".bc-pegs").text_content().count, "BCX"))

    def expect_guesses(self, *codes):
        expect(self.rows.locator(".bc-code")).to_have_text(list(codes))

    def settle(self):
        """Wait until the board shows the outcome of every move so far."""
        self.page.wait_for_function("""() => {
            const {player, moves} = JSON.parse(document.querySelector('.bc-outbox input').value);
            return JSON.parse(document.querySelector('.bc-mail template').dataset.heard)[player] == moves.at(-1).number;
        }""")

    def win(self):
        field = full_field(PRESETS["course"])
        while (feedback := self.guess(guess := field.best_guess())).bulls < 4:
            field = field.after(guess, feedback)
        expect(self.message).to_contain_text("You win")
