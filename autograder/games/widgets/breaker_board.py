"""The board on which the computer cracks a person's code."""

from functools import partial

import ipywidgets as widgets

from autograder.games.breaker import Breaker
from autograder.games.rounds import guesses
from autograder.games.rules import Feedback, Rules, RulesError
from autograder.games.solver import MAX_CODES, can_solve
from autograder.games.widgets import look
from autograder.games.widgets.controls import Keypad, button, show, styled


class BreakerBoard:
    def __init__(self) -> None:
        self._heading, self._rows, self._message = (widgets.HTML() for _ in range(3))
        self._counts = {"Bulls": 0, "Cows": 0}
        self._pickers = {name: styled(widgets.HBox(), "picker") for name in self._counts}
        self._answering = widgets.VBox(
            [*self._pickers.values(), widgets.HBox([button("Answer", self._answer, "main")])]
        )
        self._keypad = Keypad("Reveal", self._reveal)
        self._undo = button("Undo answer", self._take_back, "quiet")
        actions = widgets.HBox([button("New game", lambda: self.start(self._rules), "quiet"), self._undo])
        self._table = widgets.VBox([self._answering, self._keypad.widget, actions, widgets.HTML(look.LEGEND)])
        self.widget = widgets.VBox([self._heading, self._rows, self._message, self._table])

    def start(self, rules: Rules) -> None:
        self._rules = rules
        show(self._table, can_solve(rules))
        if not can_solve(rules):
            self._heading.value = self._rows.value = ""
            self._message.value = look.say(f"{rules.size:,} codes are too many for me. I manage {MAX_CODES:,}.", "bad")
            return
        self.game = Breaker(rules)
        self._keypad.reset(rules.symbols, rules.length)
        for name, picker in self._pickers.items():
            choices = [button(str(count), partial(self._pick, name, count)) for count in range(rules.length + 1)]
            picker.children = [widgets.HTML(f"<b>{name}</b>", layout={"width": "48px", "flex": "none"}), *choices]
        self._draw({})

    def _pick(self, name: str, count: int) -> None:
        self._counts[name] = count
        for number, choice in enumerate(self._pickers[name].children[1:]):
            (choice.add_class if number == count else choice.remove_class)("bc-on")

    def _answer(self) -> None:
        if not self.game.guess:
            return
        try:
            self.game.answer(self._counts["Bulls"], self._counts["Cows"])
        except RulesError as refusal:
            self._message.value = look.say(str(refusal), "bad")
            return
        self._draw({})

    def _take_back(self) -> None:
        if self.game.history:
            self.game.undo()
            self._draw({})

    def _reveal(self, secret: str) -> bool:
        try:
            corrections = self.game.corrections(secret)
        except RulesError as refusal:
            self._message.value = look.say(str(refusal), "bad")
            return False
        self._draw(corrections)
        slips = (
            f"Guess {turn + 1} should have had {right}, not {self.game.history[turn][1]}."
            for turn, right in corrections.items()
        )
        self._message.value = look.say(" ".join(slips))
        return True

    def _draw(self, corrections: dict[int, Feedback]) -> None:
        game, length = self.game, self._rules.length
        rows = []
        for turn, (code, said) in enumerate(game.history):
            rows.append(look.row(turn + 1, code, length, said))
            rows += [look.row("⚠", code, length, corrections[turn], "now")] if turn in corrections else []
        rows += [look.row(len(game.history) + 1, game.guess, length, kind="now")] if game.guess else []
        self._rows.value = look.panel(rows)
        self._heading.value = look.heading(str(self._rules), f"Codes left: {len(game.fields[-1]):,}")
        if game.won:
            self._message.value = look.say(f"I cracked it in {guesses(len(game.history))}!", "good")
        elif game.contradicted:
            text = (
                "Your answers contradict each other: no code fits them all. Reveal your secret, and I'll find the slip."
            )
            self._message.value = look.say(text, "bad")
        else:
            opening = "" if game.history else "Think of a code. "
            self._message.value = look.say(f"{opening}Is it {game.guess}? Count the bulls and cows.")
        show(self._answering, bool(game.guess))
        show(self._keypad.widget, game.contradicted)
        show(self._undo, bool(game.history))
        for name in self._counts:
            self._pick(name, 0)
