"""The board on which a person cracks the computer's code."""

import random
from collections.abc import Callable

import ipywidgets as widgets

from autograder.games.rounds import Round, Scorer, Tally, guesses
from autograder.games.rules import Rules, RulesError, score, tidy
from autograder.games.widgets import look
from autograder.games.widgets.controls import Keypad, button, show
from autograder.text import counted

_MOST_EMPTY_ROWS = 6
_PRAISE = {1: "Unbelievable!", 2: "Brilliant!", 3: "Sharp work!", 4: "Well cracked!"}


class Board:
    """`watch` is called with the round after each change."""

    def __init__(self, rules: Rules, scorer: Scorer = score, watch: Callable[[Round], None] = lambda _: None) -> None:
        self._scorer, self._watch, self._dice = scorer, watch, random.Random()
        self.tally = Tally()
        self._heading, self._rows, self._message, self._footer = (widgets.HTML() for _ in range(4))
        self.keypad = Keypad("Guess", self._guess, self._draw_rows)
        self._new = button("New game", lambda: self.start(self.round.rules), "quiet")
        self._give_up = button("Give up", self._concede, "quiet")
        actions = widgets.HBox([self._new, self._give_up])
        self.widget = widgets.VBox(
            [self._heading, self._rows, self._message, self.keypad.widget, actions, self._footer]
        )
        self.start(rules)

    def start(self, rules: Rules) -> None:
        self.round = Round(rules, rules.draw(self._dice), self._scorer)
        self.keypad.reset(rules.symbols, rules.length)
        self.tell("I have a secret code. Make your first guess!")
        self._draw()

    def tell(self, text: str, tone: str = "plain") -> None:
        self._message.value = look.say(text, tone)

    def _guess(self, text: str) -> bool:
        game = self.round
        if game.over:  # Enter starts the next game, so that the keyboard is enough.
            self.start(game.rules)
            return True
        try:
            feedback = game.guess(text)
        except RulesError as refusal:
            self.tell(f"{refusal} That cost no guess.", "bad")
            return False
        count = len(game.history)
        if game.won:
            praise = "Phew, just in time!" if game.guesses_left == 0 and count > 1 else _PRAISE.get(count, "Got it!")
            self.tell(f"{praise} You win in {guesses(count)}.", "good")
        elif game.over:
            self.tell(f"Out of guesses. The secret was {game.secret}.")
        else:
            bulls, cows = feedback.bulls, feedback.cows
            self.tell(f"{game.history[-1][0]} has {counted(bulls, 'bull')} and {counted(cows, 'cow')}.")
        self._moved()
        return True

    def _concede(self) -> None:
        if not self.round.over:
            self.round.given_up = True
            self.tell(f"Next time! The secret was {self.round.secret}.")
            self._moved()

    def _moved(self) -> None:
        if self.round.over:
            self.tally.add(self.round.won, len(self.round.history))
        self._draw()

    def _draw(self) -> None:
        game, left = self.round, self.round.guesses_left
        self._heading.value = look.heading(str(game.rules), "No limit" if left is None else f"{guesses(left)} left")
        self._footer.value = look.LEGEND + look.soft(self.tally)
        show(self._give_up, bool(game.history) and not game.over)
        (self._new.remove_class if game.over else self._new.add_class)("bc-quiet")
        (self._new.add_class if game.over else self._new.remove_class)("bc-main")
        (self.keypad.widget.add_class if game.over else self.keypad.widget.remove_class)("bc-resting")
        self._draw_rows()
        self._watch(game)

    def _draw_rows(self) -> None:
        game, length = self.round, self.round.rules.length
        rows = [look.row(turn, code, length, feedback) for turn, (code, feedback) in enumerate(game.history, 1)]
        if not game.over:
            rows.append(look.row(len(rows) + 1, tidy(self.keypad.text.value), length, kind="now"))
            empty = range(len(rows) + 1, min(game.rules.limit, _MOST_EMPTY_ROWS) + 1)
            rows += [look.row(turn, "", length, kind="empty") for turn in empty]
        elif not game.won:
            rows.append(look.row("=", game.secret, length, kind="won"))
        self._rows.value = look.panel(rows)
