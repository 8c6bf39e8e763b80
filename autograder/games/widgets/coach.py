"""The coach: how many codes still fit, a suggestion, and a chart after the game."""

from collections.abc import Callable

import ipywidgets as widgets

from autograder.games.rounds import Round
from autograder.games.solver import MAX_CODES, can_solve, narrowing
from autograder.games.widgets import look
from autograder.games.widgets.controls import button, show


class Coach:
    """`offer` is given each suggested guess."""

    def __init__(self, offer: Callable[[str], None]) -> None:
        self._offer = offer
        self.switch = widgets.Checkbox(description="Coach", indent=False)
        self.switch.observe(lambda _: self.watch(self._round), "value")
        self._text = widgets.HTML()
        self._suggest = button("Suggest a guess", self._make_suggestion, "quiet")
        self.widget = widgets.VBox([self._text, widgets.HBox([self._suggest])])

    def watch(self, game: Round) -> None:
        self._round = game
        show(self.widget, self.switch.value)
        show(self._suggest, can_solve(game.rules) and not game.over)
        if not self.switch.value:
            return
        if not can_solve(game.rules):
            self._text.value = look.say(
                f"The coach is off: {game.rules.size:,} codes are too many. It manages {MAX_CODES:,}."
            )
            return
        self._fields = narrowing(game.rules, game.history)
        sizes = list(map(len, self._fields))
        if game.over:
            self._text.value = look.chart(["Start", *(code for code, _ in game.history)], sizes)
        else:
            self._text.value = look.say(
                "Only 1 code still fits." if sizes[-1] == 1 else f"{sizes[-1]:,} codes still fit."
            )

    def _make_suggestion(self) -> None:
        field = self._fields[-1]
        guess = field.best_guess()
        why = (
            "It could be the secret." if guess in field.codes else "It can't be the secret, but it tells you the most."
        )
        self._text.value = look.say(f"Try {guess}. {why} Codes that still fit: {len(field):,}.")
        self._offer(guess)
