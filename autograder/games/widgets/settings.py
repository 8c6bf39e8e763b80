"""Choosing the rules: a preset, or one's own."""

from collections.abc import Callable

import ipywidgets as widgets

from autograder.games.rules import PRESETS, Rules, RulesError, tidy
from autograder.games.widgets import look
from autograder.games.widgets.controls import button, show

_NAMES = {"course": "Course game", "classic": "Classic", "mastermind": "Mastermind", "letters": "Letters"}


class Settings:
    def __init__(self, changed: Callable[[Rules], None]) -> None:
        self._changed = changed
        self.preset = widgets.Dropdown(options=[*((name, key) for key, name in _NAMES.items()), ("Your own rules", "")])
        self.preset.observe(lambda _: self._choose(), "value")
        self._symbols = widgets.Text(description="Symbols")
        self._length = widgets.IntText(description="Length")
        self._limit = widgets.IntText(description="Guesses")
        self._repeats = widgets.Checkbox(description="Symbols may repeat", indent=False)
        self._message = widgets.HTML()
        self._own = widgets.VBox([widgets.HBox([field]) for field in (self._symbols, self._limit, self._repeats)])
        start = button("Use these rules", self._apply)
        self.widget = widgets.VBox([self._own, widgets.HBox([self._length, start]), self._message])
        self._fill(PRESETS["course"])

    def _fill(self, rules: Rules) -> None:
        self._symbols.value, self._length.value = rules.symbols, rules.length
        self._limit.value, self._repeats.value = rules.limit, rules.repeats
        show(self.widget, self.preset.value in ("", "classic"))
        show(self._own, not self.preset.value)
        self._message.value = look.soft("Any length from 2 to 9." if self.preset.value else "0 guesses means no limit.")

    def _choose(self) -> None:
        if self.preset.value:
            self._fill(PRESETS[self.preset.value])
            self._changed(PRESETS[self.preset.value])
        else:
            show(self.widget, True)
            show(self._own, True)
            self._message.value = look.soft("0 guesses means no limit.")

    def _apply(self) -> None:
        try:
            if self.preset.value == "classic" and not 2 <= self._length.value <= 9:
                raise RulesError("The classic game has a length from 2 to 9.")
            rules = Rules(tidy(self._symbols.value), self._length.value, self._repeats.value, self._limit.value)
        except RulesError as problem:
            self._message.value = look.say(str(problem), "bad")
            return
        self._fill(rules)
        self._changed(rules)
