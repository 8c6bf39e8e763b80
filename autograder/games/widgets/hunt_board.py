"""The board for Warmer or Colder."""

import random

import ipywidgets as widgets

from autograder.games.hunt import NUMBERS, WARM_WITHIN, Hunt
from autograder.games.rounds import Tally, guesses
from autograder.games.rules import RulesError
from autograder.games.widgets import look
from autograder.games.widgets.controls import Keypad, button

_MEANINGS = {
    "Warm": f"Warm! You are within {WARM_WITHIN}.",
    "Cold": f"Cold! You are more than {WARM_WITHIN} away.",
    "Warmer": "Warmer! That is closer than your last guess.",
    "Colder": "Colder! That is farther than your last guess.",
    "Same": "Just as far as your last guess.",
}


class HuntBoard:
    def __init__(self) -> None:
        self._dice, self.tally = random.Random(), Tally()
        self._trail, self._message, self._footer = (widgets.HTML() for _ in range(3))
        self.keypad = Keypad("Guess", self._guess)
        actions = widgets.HBox([button("New game", self.start, "quiet")])
        self.widget = widgets.VBox([self._trail, self._message, self.keypad.widget, actions, self._footer])
        self.start()

    def start(self) -> None:
        self.game = Hunt(self._dice.choice(NUMBERS))
        self.keypad.reset("1234567890", 3)
        self._message.value = look.say("I am hiding a number from 1 to 100. Find it!")
        self._draw()

    def _guess(self, text: str) -> bool:
        if self.game.over:
            self.start()
            return True
        try:
            self.game.guess(text)
        except RulesError as refusal:
            self._message.value = look.say(f"{refusal} That cost no guess.", "bad")
            return False
        count = len(self.game.history)
        if self.game.over:
            self.tally.add(True, count)
            self._message.value = look.say(f"It was {self.game.secret}. You win in {guesses(count)}.", "good")
        else:
            self._message.value = look.say(_MEANINGS[self.game.history[-1][1]])
        self._draw()
        return True

    def _draw(self) -> None:
        history = self.game.history
        dots = "".join(
            f'<b class="bc-Same bc-{hint}" style="left:{number}%" title="{number}"></b>' for number, hint in history
        )
        chips = "".join(f'<span class="bc-chip bc-{hint}"><b>{number}</b> {hint}</span>' for number, hint in history)
        ends = '<div class="bc-top bc-soft"><span>1</span><span>100</span></div>'
        self._trail.value = look.panel(
            [f'<div class="bc-line">{dots}</div>', ends, f'<div class="bc-chips">{chips}</div>']
        )
        self._footer.value = look.soft(self.tally)
