"""All the games in one card."""

from functools import partial

import ipywidgets as widgets
from IPython.display import display

from autograder.games.rules import PRESETS, Rules
from autograder.games.widgets.board import Board
from autograder.games.widgets.breaker_board import BreakerBoard
from autograder.games.widgets.coach import Coach
from autograder.games.widgets.controls import button, card, show
from autograder.games.widgets.hunt_board import HuntBoard
from autograder.games.widgets.settings import Settings

GUESS, BREAK, HUNT = "You guess", "Computer guesses", "Warmer or Colder"


class App:
    def __init__(self) -> None:
        self._rules = PRESETS["course"]
        self._breaker_rules: Rules | None = None
        self.coach = Coach(self._offer)
        self.board = Board(self._rules, watch=self.coach.watch)
        self.breaker, self.hunt, self.settings = BreakerBoard(), HuntBoard(), Settings(self._use)
        self._views = {
            GUESS: widgets.VBox([self.board.widget, self.coach.widget]),
            BREAK: self.breaker.widget,
            HUNT: self.hunt.widget,
        }
        self._tabs = {name: button(name, partial(self._open, name), "quiet") for name in self._views}
        self._options = widgets.VBox([widgets.HBox([self.settings.preset, self.coach.switch]), self.settings.widget])
        self.widget = card(
            "🐂 Bulls and Cows 🐄", widgets.HBox(list(self._tabs.values())), self._options, *self._views.values()
        )
        self._open(GUESS)

    def _offer(self, guess: str) -> None:
        self.board.keypad.text.value = guess

    def _use(self, rules: Rules) -> None:
        self._rules = rules
        self.board.start(rules)
        self._open(self._view)

    def _open(self, view: str) -> None:
        self._view = view
        if view == BREAK and self._breaker_rules != self._rules:
            self._breaker_rules = self._rules
            self.breaker.start(self._rules)
        for name, tab in self._tabs.items():
            (tab.add_class if name == view else tab.remove_class)("bc-on")
            show(self._views[name], name == view)
        show(self._options, view != HUNT)
        show(self.coach.switch, view == GUESS)


def show_app() -> App:
    app = App()
    display(app.widget)  # type: ignore[no-untyped-call]
    return app
